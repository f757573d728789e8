"""Paths in; what they mean on the road out: crossings of lines, and coverage."""
