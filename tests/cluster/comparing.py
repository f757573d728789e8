"""What a store holds, in a form that two stores can be compared by."""

import hashlib
from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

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


def paired_share(expected, found):
    """Of the longer list: those that have a partner in the other, with the same camera,
    class and crossings, and a path that begins and ends within 0.3 s of their own."""

    def told_by(passage):
        crossings = [(each.line, each.direction) for each in passage.crossings]
        return passage.camera, passage.vehicle_class, crossings

    def are_partners(one, other):
        ends = np.abs(one.path[[0, -1], :5] - other.path[[0, -1], :5])
        return told_by(one) == told_by(other) and (ends <= [0.3, *[0.05] * 4]).all()

    partners = np.array(
        [[are_partners(one, each) for each in found] for one in expected]
    )
    pairs = linear_sum_assignment(partners, maximize=True)
    return partners[pairs].sum() / max(len(expected), len(found))
