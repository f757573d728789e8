"""Outputs and labels in, scores out."""
