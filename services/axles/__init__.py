"""`described` in, `finished` out; and the axles in one picture, on request."""
