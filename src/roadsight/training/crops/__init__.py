"""Labelled pictures and a recipe in, the crop net out."""

from roadsight.training.crops.train import train_crop_net

__all__ = ["train_crop_net"]
