"""`packets` in, `detections` out; and the vehicles in one picture, on request."""
