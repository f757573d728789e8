"""`tracks` in, `described` out; and the attributes of one picture, on request."""
