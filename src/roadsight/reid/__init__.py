"""Pictures of vehicles in, descriptors out; then descriptors, attributes and times in,
the probability of a match and journeys out.

Import from the modules: this one stays empty, so that each loads only what it needs.
"""
