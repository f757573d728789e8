"""The stages joined in one process: a site's footage goes in, a store's passages out.

`sources` finds each camera's footage and `revisits` says what of it is new. For each
recording, `sampling` decodes and detects on other threads, `observing` watches the view
and cuts crops, and `following` makes passages of the tracks.
"""
