"""Looks at a passage's side-on bestshots, and joins their counts."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from roadsight.axles.counting import (
    CUT_OFF,
    NOT_SIDE_ON,
    TOO_SMALL,
    AxleSettings,
    evidence_of,
)
from roadsight.axles.fhwa import classified
from roadsight.axles.wheel_net import WheelNet
from roadsight.files import decode_jpeg
from roadsight.passages import AxleEvidence, Axles, Bestshot, Passage
from roadsight.records import Attribute

DISAGREE = "its pictures disagree"
DOUBTFUL = "no picture shows all of it clearly"
SETTLED = "not looked at: two pictures already agree"
_SETTLED_TRUST = 0.85
_MIN_ASPECTS = {"side": 0.6, "front": 1.7, "rear": 1.7, "above": 1.7}
"""Length over height of a box that is worth a look, by viewpoint. A very long one is
side-on whatever the crop net says."""
_SLANTED_ASPECT = 1.45
_MIN_WHEELS_LONG = 3.5
"""The length of a motorcycle, in diameters of its wheels."""
_EDGE_SHARE, _NEAR_EDGE_SHARE = 0.004, 0.03
_NEAR_EDGE_TRUST = 0.6
_WRONG_COUNTS = 3
"""The number of counts among which a picture's doubt is shared."""
_EXTRA_WHEEL_ODDS = 0.05
_CEILING = 0.995


def with_axles(
    passage: Passage, size: tuple[int, int], net: WheelNet, settings: AxleSettings
) -> Passage:
    """The bestshots must still hold their pictures. `size` is that of the frames."""
    # A user's picture, which has no path, is often cut close round its vehicle.
    framed = not len(passage.path)
    body_type = passage.attributes.get("body_type", Attribute()).value
    shots: list[Bestshot] = []
    for shot in passage.bestshots:
        evidence = (
            AxleEvidence(Axles(reason=SETTLED))
            if _are_settled(shots, size[0])
            else _looked_at(shot, net, settings)
        )
        # A whole trailer may be outside the frame, with no sign of it inside.
        if not framed and evidence.axles.count and _room(shot, size[0]) < _EDGE_SHARE:
            evidence = replace(evidence, axles=Axles(reason=CUT_OFF))
        axles = classified(evidence.axles, body_type, passage.vehicle_class)
        shots.append(replace(shot, evidence=replace(evidence, axles=axles)))
    axles = _joined(shots, size[0], settings)
    return replace(
        passage,
        bestshots=tuple(shots),
        axles=classified(axles, body_type, passage.vehicle_class),
    )


def _are_settled(shots: Sequence[Bestshot], width: int) -> bool:
    sure = sum(_trust(shot, width) >= _SETTLED_TRUST for shot in shots)
    return sure >= 2 and len(set(map(_count, shots))) == 1


def _is_worth_a_look(xyxy: Sequence[float], viewpoint: str | None) -> bool:
    left, top, right, bottom = xyxy
    least = _MIN_ASPECTS.get(viewpoint or "", _SLANTED_ASPECT)
    return right - left >= least * (bottom - top)


def _looked_at(shot: Bestshot, net: WheelNet, settings: AxleSettings) -> AxleEvidence:
    viewpoint = shot.attributes.get("viewpoint", Attribute()).value
    if shot.jpeg is None or not _is_worth_a_look(shot.xyxy, viewpoint):
        return AxleEvidence(Axles(reason=NOT_SIDE_ON))
    if shot.xyxy[2] - shot.xyxy[0] < _MIN_WHEELS_LONG * settings.min_wheel_px:
        return AxleEvidence(Axles(reason=TOO_SMALL))
    return evidence_of(net(decode_jpeg(shot.jpeg)), settings)


def _joined(shots: Sequence[Bestshot], width: int, settings: AxleSettings) -> Axles:
    seen = [shot.evidence.axles for shot in shots]
    answers = [each for each in seen if each.count]
    if not answers:
        reasons = Counter(each.reason for each in seen if each.reason != NOT_SIDE_ON)
        return Axles(reason=reasons.most_common(1)[0][0] if reasons else NOT_SIDE_ON)
    if len(shots) == 1:
        return answers[0]

    def likelihood(count: int | None) -> float:
        return math.prod(_likelihood(shot, count, width) for shot in shots)

    odds = {each.count: likelihood(each.count) for each in answers}
    rest = max(1 + _WRONG_COUNTS - len(odds), 1) * likelihood(None)
    count = max(odds, key=odds.__getitem__)
    confidence = min(odds[count] / (sum(odds.values()) + rest), _CEILING)
    if confidence < settings.min_confidence:
        at_edges = all(
            _room(shot, width) < _NEAR_EDGE_SHARE for shot in shots if _count(shot)
        )
        return Axles(reason=CUT_OFF if at_edges else DISAGREE)
    surest = max(_trust(shot, width) for shot in shots if _count(shot) == count)
    if surest < settings.min_best_confidence:
        return Axles(reason=DOUBTFUL)
    raised = sorted(each.raised for each in answers if each.count == count)
    return Axles(count, round(confidence, 3), None, raised=raised[len(raised) // 2])


def _room(shot: Bestshot, width: int) -> float:
    """From the box to the nearer side of the frame, as a share of the frame."""
    return min(shot.xyxy[0], width - shot.xyxy[2]) / width


def _count(shot: Bestshot) -> int | None:
    return shot.evidence.axles.count


def _trust(shot: Bestshot, width: int) -> float:
    """A detector's box often stops short of a vehicle that leaves the frame."""
    near_edge = _room(shot, width) < _NEAR_EDGE_SHARE
    confidence = shot.evidence.axles.confidence or 0
    return confidence * (_NEAR_EDGE_TRUST if near_edge else 1)


def _likelihood(shot: Bestshot, count: int | None, width: int) -> float:
    """Of what a picture shows, given the true count. None is one that none gave."""
    axles = shot.evidence.axles
    # Even a part of a vehicle shows how many axles it has at least.
    least = sum(not wheel.rejected for wheel in shot.evidence.wheels)
    if axles.confidence is None:
        return _EXTRA_WHEEL_ODDS if count and count < least else 1
    trust = _trust(shot, width)
    if count == axles.count:
        return trust
    # Wheels are missed more often than they are imagined.
    return (1 - trust) / _WRONG_COUNTS * (0.3 if count and count < least else 1)
