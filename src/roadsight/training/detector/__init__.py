"""Trains the centre-heatmap vehicle detector."""
