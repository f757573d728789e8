"""The accurate preset's attributes and words, with SigLIP from the hub."""

import numpy as np
import pytest

import roadsight
from roadsight.attributes.siglip import SiglipWords
from roadsight.attributes.word_vectors import word_vectors
from roadsight.errors import UsageError
from roadsight.simulation import film, make_scene, make_vehicle, scripted

KINDS = [("hatchback", "red"), ("rigid_truck", "white"), ("bus", "yellow")]


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("street")
    trips = [
        scripted.drive_past(make_vehicle(number + 1, *kind), 3 * number - 1, 50)
        for number, kind in enumerate(KINDS)
    ]
    scene = make_scene(trips, "kerbside", width=768, height=432)
    made = film(folder, [scene], duration_s=9.5, fps=5)
    roadsight.analyze(out=folder / "out", config=made.site_file)
    roadsight.reindex(folder / "out", preset="accurate")
    return folder / "out"


@pytest.mark.parametrize(
    ("words", "colour"), [("white box truck", "white"), ("small red car", "red")]
)
def test_words_find_their_vehicle_first(store, words, colour):
    best, *_ = roadsight.search(store, text=words).matches
    assert best.passage.attributes["colour"].value == colour
    assert best.match_probability is None


def test_filters_hold_for_words_too(store):
    matches = roadsight.search(store, text="white box truck", colour="red").matches
    assert [each.passage.attributes["colour"].value for each in matches] == ["red"]


def test_words_that_cannot_be_read_are_refused(store):
    with pytest.raises(UsageError, match="too long"):
        roadsight.search(store, text="red car " * 50)


def test_bundled_vectors_are_those_of_the_model():
    text = "a photo of a Ford Focus."
    assert np.dot(word_vectors([text])[0], SiglipWords().embed(text)) > 0.99
