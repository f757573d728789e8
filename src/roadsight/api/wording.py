"""Turns the words of a search into a vector that a store can rank its passages by."""

import logging
from collections import Counter
from collections.abc import Sequence
from functools import cache

from roadsight.attributes.siglip import SIGLIP_ID, SiglipWords, mean_direction
from roadsight.errors import StoreError, UsageError
from roadsight.inference import Runtime
from roadsight.records import Array
from roadsight.store import Store

log = logging.getLogger(__name__)

MAX_LETTERS = 500
_TEMPLATES = ("{}", "a photo of a {}.")
_REINDEX = "roadsight models reindex --store STORE --preset accurate"
_reader = cache(SiglipWords)


def text_query(
    words: str, store: Store, cameras: Sequence[str] = (), runtime: Runtime = "auto"
) -> tuple[Array, str]:
    """A unit vector and its model's id. Of `cameras`, or else of all, it warns of
    passages that words cannot find."""
    # A terminal in another encoding leaves letters that are not text.
    if not words.strip() or not " ".join(words.split()).isprintable():
        raise UsageError('give the words to search for, such as "white box truck"')
    if len(words) > MAX_LETTERS:
        raise UsageError(f"the words to search for are over {MAX_LETTERS} letters")
    _check_indexed(store, cameras)
    reader = _reader(runtime)
    try:
        vectors = [reader.embed(each.format(words)) for each in _TEMPLATES]
    except ValueError as error:
        raise UsageError(f"{words!r:.60}: {error}") from error
    return mean_direction(vectors), SIGLIP_ID


def _check_indexed(store: Store, cameras: Sequence[str]) -> None:
    with_pictures = Counter[str]()
    for (camera, _), count in store.described().items():
        if not cameras or camera in cameras:
            with_pictures[camera] += count
    indexed = Counter(
        {
            camera: count
            for (camera, model), count in store.described(main_only=False).items()
            if model == SIGLIP_ID and camera in with_pictures
        }
    )
    missing = with_pictures - indexed
    if missing and not indexed:
        raise StoreError(
            "a search by words needs the accurate preset, and these passages were "
            f"analysed with fast. This prepares them, without the footage: {_REINDEX}"
        )
    if missing:
        log.warning(
            "Not searched: %d passages of %s, which were analysed with fast. "
            "To include them: %s",
            missing.total(),
            ", ".join(sorted(missing)),
            _REINDEX,
        )
