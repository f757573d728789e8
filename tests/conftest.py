from dataclasses import replace

import pytest
from hypothesis import HealthCheck, settings

from roadsight.detection.detector import ModelSettings
from roadsight.pipeline.models import load_models
from tests.footage import PaintDetector

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture
def paint_detector(monkeypatch):
    """Makes `analyze` find painted boxes, so that a test is of the logic alone."""
    models = replace(load_models(ModelSettings()), detector=PaintDetector())
    monkeypatch.setattr("roadsight.api.analysis.load_models", lambda _: models)
    return models.detector
