"""Scores the exported net on the vehicles that were held out."""

from collections.abc import Sequence

import numpy as np

from roadsight.attributes import CropNet, describe
from roadsight.attributes.description import COARSE_BODY_TYPES
from roadsight.evaluation.crops import score_answers, score_matches
from roadsight.records import BODY_TYPES, COLOURS
from roadsight.training.crops.vehicles import Vehicle

_UNMEASURED = "-"


def validation_table(
    net: CropNet, sets: Sequence[tuple[str, Sequence[Vehicle]]]
) -> list[str]:
    """The lines of a Markdown table, with a row for each named set."""
    lines = [
        "| Held out | Body type within its label | Colour as labelled | Matching |",
        "|---|---|---|---|",
    ]
    for name, held_out in sets:
        vehicles = [vehicle for vehicle in held_out if vehicle.allowed_types.any()]
        if vehicles:
            cells = (score(net, vehicles) for score in (_body_type, _colour, _matching))
            lines.append(f"| {name} | {' | '.join(cells)} |")
    return lines


def _answer(net: CropNet, vehicle: Vehicle, attribute: str) -> str | None:
    view = vehicle.views[0]
    return describe([net(view.crop())], None, view.monochrome)[attribute].value


def _body_type(net: CropNet, vehicles: Sequence[Vehicle]) -> str:
    labelled = [vehicle for vehicle in vehicles if not vehicle.allowed_types.all()]
    right = []
    for vehicle in labelled:
        if answer := _answer(net, vehicle, "body_type"):
            meant = np.isin(BODY_TYPES, COARSE_BODY_TYPES.get(answer, (answer,)))
            right.append(vehicle.allowed_types[meant].any())
    if not right:
        return _UNMEASURED
    return _cell(float(np.mean(right)), len(right) / len(labelled), len(labelled))


def _colour(net: CropNet, vehicles: Sequence[Vehicle]) -> str:
    answers, labels = [], []
    for vehicle in vehicles:
        if "colour" in vehicle.taught and not vehicle.views[0].ill_lit:
            answers.append(_answer(net, vehicle, "colour"))
            labels.append(COLOURS[vehicle.taught["colour"].argmax()])
    if not labels:
        return _UNMEASURED
    scores = score_answers(answers, labels)
    return _cell(scores.accuracy_of_answers or 0, scores.answer_rate, scores.count)


def _cell(accuracy_of_answers: float, answer_rate: float, count: int) -> str:
    return (
        f"{accuracy_of_answers:.0%} of answers; {answer_rate:.0%} of {count} answered"
    )


def _matching(net: CropNet, vehicles: Sequence[Vehicle]) -> str:
    """Each vehicle's largest view is sought among the smallest of all."""
    followed = [vehicle for vehicle in vehicles if len(vehicle.views) > 1]
    if len(followed) < 2:
        return _UNMEASURED
    largest, smallest = (
        np.array([net(vehicle.views[end].crop()).descriptor for vehicle in followed])
        for end in (0, -1)
    )
    scores = score_matches(largest @ smallest.T, np.eye(len(followed), dtype=bool))
    return f"rank-1 {scores.rank_1:.0%} among {len(followed)}"
