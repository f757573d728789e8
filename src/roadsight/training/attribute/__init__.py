"""A folder of pictures for each value in; a calibrated net for that attribute out."""

from roadsight.training.attribute.plan import Plan
from roadsight.training.attribute.train import train_attribute

__all__ = ["Plan", "train_attribute"]
