"""Paths in; what they mean on the road out: crossings, turns, speeds, counts, coverage.

`measure` takes many paths at once, so the analysis and a recount share it.
"""
