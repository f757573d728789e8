"""Plots of keypoint scores: PCK by threshold, by part and by individual."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure

from roadsight.report.figures import save_figure

Scores = Mapping[str, Any]
_ROW_INCHES = 0.2
_MAX_INCHES = 60


@rc_context({"text.parse_math": False})
def plot_keypoint_scores(
    groups: Mapping[tuple[str, str], Sequence[Scores]], path: Path
) -> None:
    """`groups` holds the scores of each split, by training and domain. A training has a
    colour, and within domain is drawn hollow."""
    every = [scores for group in groups.values() for scores in group]
    names = {
        key: list(dict.fromkeys(name for scores in every for name in scores[key]))
        for key in ("parts", "individuals")
    }
    height = 1.5 + _ROW_INCHES * max(14, *map(len, names.values()))
    figure = Figure((14, min(height, _MAX_INCHES)), layout="constrained")
    curves, *tables = figure.subplots(1, 3)
    trainings = list(dict.fromkeys(training for training, _ in groups))
    for (training, domain), group in groups.items():
        colour, within = f"C{trainings.index(training)}", domain == "within_domain"
        style: dict[str, Any] = {"color": colour, "marker": "o", "markersize": 5}
        style["markerfacecolor"] = "none" if within else colour
        curves.plot(
            [float(threshold) for threshold in group[0]["curve"]],
            [fmean(each["curve"][key] for each in group) for key in group[0]["curve"]],
            linestyle="--" if within else "-",
            label=": ".join(filter(None, (training, domain.replace("_", " ")))),
            **style,
        )
        for axes, (key, order) in zip(tables, names.items(), strict=True):
            values = defaultdict(list)
            for scores in group:
                for name, each in scores[key].items():
                    values[order.index(name)].append(each["pck"])
            axes.plot(list(map(fmean, values.values())), list(values), ls="", **style)
    curves.set(xlabel="Threshold, in scales", ylabel="PCK", ylim=(0, 1.02), xlim=(0, 1))
    curves.set_title("By threshold")
    curves.legend(loc="lower right", fontsize="small")
    for axes, (key, order) in zip(tables, names.items(), strict=True):
        axes.set_yticks(range(len(order)), order, fontsize="small")
        axes.set(xlabel="PCK", xlim=(0, 1.02), ylim=(len(order) - 0.5, -0.5))
        axes.set_title(f"By {key[:-1]}")
    for axes in figure.axes:
        axes.grid(alpha=0.3)
    save_figure(figure, path)
