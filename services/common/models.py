"""A service's models, and the pictures that callers send for them."""

from functools import partial

import cv2

from roadsight.errors import InputError
from roadsight.files import decode_jpeg
from roadsight.pipeline.models import Models, load_models
from roadsight.pipeline.site import Site
from roadsight.records import Array

from .service import Service
from .triton import TRITON, triton_loader


def models_of(service: Service, site: Site) -> tuple[Models, Models]:
    """For messages, which wait out a missing Triton; and for calls, which cannot."""
    # Every core has a partition's work, and OpenCV's threads would spin against it.
    cv2.setNumThreads(1)
    address = service.settings.triton
    if address is None:
        models = load_models(site.models)
        return models, models
    patient = load_models(site.models, triton_loader(address, service.waiting))
    prompt = partial(load_models, site.models, triton_loader(address, None))
    return patient, service.waiting.until(TRITON, prompt)


def pixels_from(picture: bytes) -> Array:
    try:
        return decode_jpeg(picture)
    except (InputError, cv2.error) as error:
        raise InputError("`picture` is no picture, or a damaged or huge one") from error
