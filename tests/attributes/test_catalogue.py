import numpy as np
import pytest

from roadsight.attributes import word_vectors
from roadsight.attributes.catalogue import Entry, read_catalogue
from roadsight.attributes.zero_shot import ZeroShot, texts_of
from roadsight.errors import UsageError
from roadsight.records import VEHICLE_CLASSES


@pytest.fixture(scope="module")
def zero_shot():
    return ZeroShot(read_catalogue(), word_vectors.word_vectors)


def test_bundled_catalogue_is_large_and_needs_no_text_model(monkeypatch):
    monkeypatch.delattr(word_vectors, "SiglipWords")
    catalogue = read_catalogue()
    assert len(catalogue.makes) >= 100
    assert len(catalogue.entries) >= 1000
    vectors = word_vectors.word_vectors(texts_of(catalogue))
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-4)


def test_vector_between_two_models_of_a_make_names_the_make_more_surely(zero_shot):
    texts = ["a photo of a Ford Fiesta.", "a photo of a Ford Focus."]
    between = 0.2 * word_vectors.word_vectors(texts).mean(axis=0)
    chances = zero_shot.make_and_model(
        between, np.eye(6)[VEHICLE_CLASSES.index("car")], 200
    )
    make, model = (zero_shot.values[name][chances[name].argmax()] for name in chances)
    assert (make, model) in [("Ford", "Fiesta"), ("Ford", "Focus")]
    assert chances["make"].max() > 1.5 * chances["model"].max()


def test_truck_is_seldom_given_a_cars_model(zero_shot):
    truck = np.eye(6)[VEHICLE_CLASSES.index("truck")]
    best = zero_shot.make_and_model(np.zeros(768), truck, 200)["model"].argmax()
    assert zero_shot.catalogue.entries[best].vehicle_class == "truck"


def test_own_catalogue_keeps_numbers_as_names_and_needs_no_classes(tmp_path):
    (tmp_path / "own.yaml").write_text("Lynk: [01, 01]\nDAF: {truck: [XF]}\n")
    assert read_catalogue(tmp_path / "own.yaml").entries == (
        Entry("Lynk", "01", "any"),
        Entry("DAF", "XF", "truck"),
    )


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "from 2 to 20000 models, not 0"),
        ("Ford: {lorry: [Cargo]}", "Ford.lorry"),
        ("make,model\nFord,Focus", "expected each make"),
        ("Ford: [Ka]\nFord: [Focus]", "Ford is given twice"),
    ],
)
def test_wrong_catalogue_is_explained(tmp_path, text, reason):
    (tmp_path / "own.yaml").write_text(text)
    with pytest.raises(UsageError, match=reason):
        read_catalogue(tmp_path / "own.yaml")


def test_new_names_are_read_once_and_then_cached(tmp_path, monkeypatch):
    read = []

    class Words:
        def __init__(self, runtime): ...

        def embed(self, text):
            read.append(text)
            return np.linspace(-1, 1, 768)

    monkeypatch.setattr(word_vectors, "SiglipWords", Words)
    monkeypatch.setattr(word_vectors, "cache_folder", lambda: tmp_path)
    texts = ["a photo of a Ford Focus.", "a photo of a Trabant 601."]
    first, again = (word_vectors.word_vectors(texts) for _ in range(2))
    assert read == texts[1:]
    assert np.array_equal(first, again)
