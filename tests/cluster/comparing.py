"""What a store holds, in a form that two stores can be compared by."""

import hashlib
from dataclasses import replace

from roadsight import Filters, open_store


def contents(location, camera):
    """Its recordings and passages, with each picture's digest for its name."""
    with open_store(location) as store:

        def digest(image):
            return image and hashlib.sha256(store.picture(image)).hexdigest()

        recordings = [
            replace(each, still=digest(each.still)) for each in store.recordings(camera)
        ]
        passages = [
            (
                replace(
                    each,
                    bestshots=[
                        replace(shot, image=digest(shot.image))
                        for shot in each.bestshots
                    ],
                ),
                each.path.tolist(),
            )
            for each in store.passages(Filters(cameras=[camera]))
        ]
    return recordings, passages
