"""A plot of the score that is kept under each corruption."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from roadsight.report.figures import save_figure


def plot_robustness(
    title: str, kept: Mapping[str, Mapping[int, float]], path: Path
) -> None:
    """`kept` holds each corruption's share of the clean score, by severity."""
    figure = Figure((8, 1.8 + 0.3 * len(kept)), layout="constrained")
    axes = figure.subplots()
    places = range(len(kept))
    least = [min(each.values()) for each in kept.values()]
    most = [max(each.values()) for each in kept.values()]
    axes.hlines(places, least, most, color="0.75", zorder=1)
    for severity in next(iter(kept.values())):
        shares = [each[severity] for each in kept.values()]
        colour = colormaps["viridis"](1.1 - 0.22 * severity)
        axes.scatter(shares, places, color=colour, label=f"Severity {severity}")
    axes.axvline(1, color="0.3", linewidth=1)
    axes.set_yticks(places, [name.replace("_", " ") for name in kept])
    axes.set(xlabel="Share of the clean score kept", ylim=(len(kept) - 0.5, -0.5))
    axes.set_xlim(-0.02, max(1.05, axes.get_xlim()[1]))
    axes.set_title(title, parse_math=False)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)
    figure.legend(loc="outside lower center", ncols=5, frameon=False)
    save_figure(figure, path)
