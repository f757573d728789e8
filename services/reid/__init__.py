"""`finished` in, the store and the public `passages` out; searches and journeys."""
