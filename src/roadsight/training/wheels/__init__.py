"""Trains the wheel net: from labelled wheels, a teacher's and the simulator's."""
