"""A crop of one vehicle in, its descriptor and the probabilities of its attributes out;
then the outputs of a track's bestshots in, its body type and colour out."""

from roadsight.attributes.crop_net import CropNet, CropOutputs
from roadsight.attributes.description import (
    AttributeSettings,
    describe,
    likeliest_class,
)
from roadsight.attributes.monochrome import is_monochrome

__all__ = [
    "AttributeSettings",
    "CropNet",
    "CropOutputs",
    "describe",
    "is_monochrome",
    "likeliest_class",
]
