"""Cameras and files in, `packets` out. It decodes no video."""
