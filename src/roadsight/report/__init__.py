"""A store in, things to look at out: the report, video, MOT and JSON Lines."""
