"""Pictures that callers send: measured by their headers before any pixel is decoded."""

import io
import warnings

import cv2
from PIL import Image, UnidentifiedImageError

from roadsight.api.server.refusals import too_large
from roadsight.api.server.settings import ServerSettings
from roadsight.errors import InputError
from roadsight.files import decode_jpeg
from roadsight.records import Array

_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF")
_DAMAGED = "the picture is damaged or cut off; send it again, or save it anew"

# The limit here is lower than the one at which Pillow warns.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def check_picture(content: bytes, limits: ServerSettings) -> None:
    if len(content) > limits.max_upload_bytes:
        raise too_large(f"the picture is over {limits.max_upload_mb:g} MB, the limit")
    too_many = too_large(
        f"the picture has over {limits.max_megapixels:g} megapixels, the limit"
    )
    try:
        width, height = Image.open(io.BytesIO(content), formats=_FORMATS).size
    except Image.DecompressionBombError:
        raise too_many from None
    except UnidentifiedImageError:
        raise InputError(
            "the file is no picture; send JPEG, PNG, WebP, BMP or TIFF"
        ) from None
    except OSError, ValueError:
        raise InputError(_DAMAGED) from None
    if width * height > limits.max_megapixels * 1e6:
        raise too_many


def pixels_from(content: bytes, limits: ServerSettings) -> Array:
    """Upright, as its EXIF tag says."""
    check_picture(content, limits)
    try:
        return decode_jpeg(content)
    except InputError, cv2.error:
        raise InputError(_DAMAGED) from None
