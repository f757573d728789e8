"""A store in, things to look at out: report.html, annotated video, MOT and JSON Lines."""
