"""`adapt`: a site's unlabelled footage in; models that suit it better out, if any do.

`moments` takes pictures from the analysed footage, `labelling` lets the tracks and the
teachers label them, and `detector` and `descriptor` each train and judge one model.
"""
