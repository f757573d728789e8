"""Labelled points in, a keypoint net out; and the Horse-10 protocol around that."""
