"""The dashboards as Grafana's files."""

import json
from pathlib import Path

from .cameras import CAMERAS
from .pipeline import PIPELINE
from .traffic import TRAFFIC

FOLDER = Path(__file__).with_name("dashboards")


def texts() -> dict[str, str]:
    """By the file's name."""
    return {
        f"{each['title'].lower()}.json": json.dumps(each, indent=1) + "\n"
        for each in (TRAFFIC, CAMERAS, PIPELINE)
    }
