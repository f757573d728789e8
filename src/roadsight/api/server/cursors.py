"""Where a list left off, as text that callers hand back without reading it."""

import base64

from pydantic import TypeAdapter

from roadsight.errors import UsageError


def cursor_of[Position](
    kind: TypeAdapter[Position], position: Position | None
) -> str | None:
    if position is None:
        return None
    return base64.urlsafe_b64encode(kind.dump_json(position)).decode().rstrip("=")


def position_of[Position](
    kind: TypeAdapter[Position], cursor: str | None
) -> Position | None:
    if not cursor:
        return None
    try:
        return kind.validate_json(base64.urlsafe_b64decode(f"{cursor}=="))
    except ValueError:
        raise UsageError("the cursor is not one that this request gave") from None
