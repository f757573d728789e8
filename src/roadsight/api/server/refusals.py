"""Why a request is not answered, as an HTTP status. The gateway maps those to gRPC."""

from collections.abc import Mapping
from http import HTTPStatus

from roadsight.errors import (
    InputError,
    ModelError,
    RoadsightError,
    StoreUnavailableError,
    UsageError,
)


class RefusedError(RoadsightError):
    def __init__(
        self, status: HTTPStatus, reason: str, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(reason)
        self.status, self.headers = status, headers


def not_found(kind: str, name: object) -> RefusedError:
    return RefusedError(HTTPStatus.NOT_FOUND, f"there is no {kind} {name!r:.100}")


def too_large(reason: str) -> RefusedError:
    return RefusedError(HTTPStatus(413), reason)


def status_of(error: RoadsightError) -> int:
    if isinstance(error, RefusedError):
        return error.status
    if isinstance(error, InputError | UsageError):
        return 422
    if isinstance(error, StoreUnavailableError | ModelError):
        return HTTPStatus.SERVICE_UNAVAILABLE
    return HTTPStatus.CONFLICT
