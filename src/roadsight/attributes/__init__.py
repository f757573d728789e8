"""A crop of one vehicle in, its descriptor, quality and the probabilities of its
attributes out; then the outputs of a track's bestshots in, its attributes out."""

from roadsight.attributes.crop_net import CropNet, CropOutputs
from roadsight.attributes.description import describe, likeliest_class
from roadsight.attributes.monochrome import is_monochrome
from roadsight.attributes.settings import AttributeSettings

__all__ = [
    "AttributeSettings",
    "CropNet",
    "CropOutputs",
    "describe",
    "is_monochrome",
    "likeliest_class",
]
