"""`detections` in, `tracks` out; and the tracks of given boxes, on request."""
