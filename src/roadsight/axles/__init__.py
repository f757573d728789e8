"""A passage's bestshots in; its count of axles out, with each picture's evidence.

A small net finds the wheels, those on the best line are counted, and the pictures that
show the whole vehicle from the side decide.
"""

from roadsight.axles.counting import AxleSettings, evidence_of
from roadsight.axles.fhwa import classified
from roadsight.axles.views import with_axles
from roadsight.axles.wheel_net import WheelNet, Wheels

__all__ = [
    "AxleSettings",
    "WheelNet",
    "Wheels",
    "classified",
    "evidence_of",
    "with_axles",
]
