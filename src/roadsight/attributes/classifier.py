"""A user's own net for one attribute, as `train attributes` makes it."""

import numpy as np
from pydantic import TypeAdapter, ValidationError

from roadsight.errors import ModelError
from roadsight.inference import Model
from roadsight.inference.stretching import input_size, stretched
from roadsight.records import Array
from roadsight.settings import Name

PROBABILITIES = "probabilities"
VALUES_KEY = "values"
"""In the model's metadata: a JSON list, in the order of the probabilities."""


class Classifier:
    """May be called from many threads."""

    def __init__(self, model: Model) -> None:
        self.id = model.id
        self._model = model
        try:
            listed = model.session.metadata.get(VALUES_KEY, "")
            self.values = TypeAdapter(tuple[Name, ...]).validate_json(listed)
        except ValidationError as error:
            raise ModelError(
                f"{model.id}: not an attribute's model, whose metadata lists its "
                f"`{VALUES_KEY}`; `roadsight train attributes` makes one"
            ) from error
        self._width, self._height = input_size(model)
        blank = model(np.zeros((self._height, self._width, 3), np.uint8))
        if np.shape(blank.get(PROBABILITIES, 0)) != (len(self.values),):
            raise ModelError(
                f"{model.id}: it must give `{PROBABILITIES}`, one for each of its "
                f"{len(self.values)} values"
            )

    def __call__(self, picture: Array) -> Array:
        """The chance of each value, for a picture of one vehicle."""
        return self._model(stretched(picture, self._width, self._height))[PROBABILITIES]
