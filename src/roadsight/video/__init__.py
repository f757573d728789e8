"""Footage in, timed frames out; and pictures back into video."""
