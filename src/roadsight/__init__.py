"""roadsight turns road cameras into searchable records of vehicles."""
