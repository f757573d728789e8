"""The 13 vehicle classes of the US Federal Highway Administration (FHWA-HRT-13-091)."""

from dataclasses import replace

from roadsight.passages import Axles

_LIGHT = {
    **dict.fromkeys(("sedan", "hatchback", "wagon", "coupe", "suv", "minivan"), (2,)),
    "car": (2,),
    "pickup": (3,),
    "van": (3,),
    "minibus": (3, 4),
    "bus": (4,),
    "motorcycle": (1,),
    "bicycle": (),
}
"""Their class does not depend on their axles, nor on a light trailer's."""
_SINGLE_UNIT = {2: (5,), 3: (6,), 4: (7,), 5: (7,), 6: (7,), 7: (7,)}
_WITH_TRAILERS = {2: (5,), 3: (8,), 4: (8,), 5: (9, 11), 6: (10, 12), 7: (10, 13)}
"""With two axles it is a tractor alone. No body type tells one trailer from two."""
_MOST_OF_RIGID = 4
"""With more, what looks like a rigid truck may well draw a trailer."""


def classified(axles: Axles, body_type: str | None, vehicle_class: str) -> Axles:
    """With every class that the body leaves open. FHWA leaves raised axles out, and a
    picture cannot prove a lift, so the classes of both counts are listed."""
    if axles.count is None:
        return replace(axles, fhwa_classes=())
    classes = {
        each
        for count in range(max(axles.count - axles.raised, 2), axles.count + 1)
        for each in _classes(count, body_type, vehicle_class)
    }
    return replace(axles, fhwa_classes=tuple(sorted(classes)))


def _classes(count: int, body_type: str | None, vehicle_class: str) -> tuple[int, ...]:
    if body_type in _LIGHT:
        return _LIGHT[body_type]
    single, drawn = _SINGLE_UNIT[min(count, 7)], _WITH_TRAILERS[min(count, 7)]
    if body_type == "articulated_truck":
        return drawn
    if body_type == "rigid_truck" and count <= _MOST_OF_RIGID:
        return single
    if body_type or vehicle_class == "truck":
        return single + drawn
    # The class `car` holds pickups too.
    light = (2, 3) if vehicle_class == "car" else _LIGHT[vehicle_class]
    return light if count == 2 else light + single + drawn
