"""The stages joined: a site's footage goes in, a store's passages out.

`sources` finds each camera's footage and `revisits` says what of it is new. For each
recording, `sampling` picks frames, `looking` detects where they have changed,
`observing` watches the view and cuts crops, `accounting` and `following` give coverage
and tracks, and `describing` and `finishing` make passages of those. `recording` runs
these in one process. The services run the same ones apart, with `watching` in the place
of `sampling`'s threads.
"""
