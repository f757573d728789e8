"""What is heavier than the crop net, and so looks at bestshots alone."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from roadsight.attributes.classifier import Classifier
from roadsight.attributes.crop_net import VALUES, CropOutputs
from roadsight.attributes.description import Values, class_members
from roadsight.attributes.settings import AttributeSettings
from roadsight.attributes.siglip import Siglip
from roadsight.attributes.zero_shot import ZeroShot
from roadsight.records import BODY_TYPES, Array


@dataclass(frozen=True)
class Recogniser:
    classifiers: Mapping[str, Classifier] = field(default_factory=dict)
    """By attribute. Each displaces whatever else gives its attribute."""
    siglip: Siglip | None = None
    zero_shot: ZeroShot | None = None

    @cached_property
    def values(self) -> Values:
        return {
            **VALUES,
            **(self.zero_shot.values if self.zero_shot else {}),
            **{name: each.values for name, each in self.classifiers.items()},
        }

    def __call__(
        self, picture: Array, outputs: CropOutputs, settings: AttributeSettings
    ) -> tuple[CropOutputs, Array | None]:
        """The crop net's `outputs` with all that the others add, by `values`; and
        SigLIP's vector of the picture."""
        chances, embedding = dict(outputs.probabilities), None
        if self.siglip and self.zero_shot:
            embedding = self.siglip.embed(picture)
            chances |= self.zero_shot.blended(embedding, chances)
            if outputs.size_px >= settings.min_make_size_px:
                classes = class_members(BODY_TYPES) @ chances["body_type"]
                chances |= self.zero_shot.make_and_model(
                    embedding, classes, outputs.size_px
                )
        chances |= {name: net(picture) for name, net in self.classifiers.items()}
        return replace(outputs, probabilities=chances), embedding
