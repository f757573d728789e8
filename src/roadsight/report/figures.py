"""Saves a plot. matplotlib comes with the training extra."""

from pathlib import Path

from matplotlib.figure import Figure

from roadsight.drafts import replacing
from roadsight.errors import UsageError


def check_figure_name(path: Path) -> None:
    if path.suffix.lower() not in (".png", ".svg", ".pdf", ".jpg"):
        raise UsageError(f"{path}: a plot's name ends in .png, .svg, .pdf or .jpg")


def save_figure(figure: Figure, path: Path) -> None:
    check_figure_name(path)
    with replacing(path) as draft:
        figure.savefig(draft, dpi=110)
