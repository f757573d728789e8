"""Attributes, axles and cross-checks in words, wherever people read them."""

from collections.abc import Mapping

from roadsight.passages import Axles, Change, Wheel
from roadsight.records import Attribute


def outputs_in_words(attributes: Mapping[str, Attribute], axles: Axles) -> list[str]:
    """A line for each known attribute, and one for the axles."""
    return [
        f"{name}: {each.value} ({each.confidence or 0:.0%})".replace("_", " ")
        for name, each in attributes.items()
        if each.value is not None
    ] + [f"axles: {axles_in_words(axles)}"]


def axles_in_words(axles: Axles) -> str:
    if axles.count is None:
        return f"unknown ({axles.reason})"
    parts = [f"{axles.count} ({axles.confidence or 0:.0%})"]
    if axles.raised:
        parts.append(f"{axles.raised} raised")
    if axles.fhwa_classes:
        parts.append(f"FHWA class {' or '.join(map(str, axles.fhwa_classes))}")
    return ", ".join(parts)


def wheel_in_words(wheel: Wheel) -> str:
    if wheel.rejected:
        return f"rejected: {wheel.rejected}"
    return "counted, raised" if wheel.raised else "counted"


def change_in_words(change: Change) -> str:
    before, after = (each or "unknown" for each in (change.before, change.after))
    return f"{change.attribute} from {before} to {after}, by the rule: {change.rule}"
