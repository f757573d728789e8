import pytest

from roadsight.errors import InputError
from roadsight.evaluation.attributes import (
    attribute_named_by,
    calibration_error,
    is_right,
    read_values,
    score_labels,
)
from roadsight.records import COLOURS, Attribute


@pytest.mark.parametrize(
    ("answer", "label", "mark"),
    [
        ("suv", "car", True),
        ("suv", "sedan", False),
        ("car", "sedan", None),
        ("van", "van", True),
        ("minibus", "van", True),
        ("truck", "rigid_truck", None),
        ("grey", "silver", True),
        ("brown", "beige", True),
        (None, "car", None),
    ],
)
def test_answer_is_judged_as_finely_as_its_label(answer, label, mark):
    assert is_right(answer, label) is mark


def test_calibration_error_is_the_gap_in_each_bin_by_its_share():
    assert calibration_error([0.75] * 4, [True] * 3 + [False]) == 0
    assert calibration_error([1, 1, 0.5, 0.5], [True, False, True, True]) == 0.5


def test_no_answer_is_wrong_but_has_no_part_in_calibration():
    scores = score_labels([Attribute("red", 0.9), Attribute()], ["red", "red"])
    assert (scores.accuracy, scores.accuracy_of_answers) == (0.5, 1)
    assert scores.calibration_error == pytest.approx(0.1)


def folder_of(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    return root


def test_folders_are_values_however_people_spell_and_nest_them(tmp_path):
    names = ["Gray/a.JPG", "grey/may/b.png", "Teal/c.jpg", "Teal/Thumbs.db"]
    litter = ["Teal/._c.jpg", "__MACOSX/Teal/c.jpg", ".ipynb_checkpoints/c.jpg"]
    found = read_values(folder_of(tmp_path, *names, *litter), COLOURS)
    assert {value: len(paths) for value, paths in found.items()} == {
        "grey": 2,
        "Teal": 1,
    }


def test_parts_of_a_set_are_never_taken_for_values(tmp_path):
    folder_of(tmp_path, "train/red/a.jpg", "test/red/b.jpg")
    with pytest.raises(InputError, match=r"parts of a set.*train"):
        read_values(tmp_path)


@pytest.mark.parametrize(
    ("folder", "name"), [("Body type/train", "body_type"), ("color", "colour")]
)
def test_folder_names_its_attribute(tmp_path, folder, name):
    assert attribute_named_by(tmp_path / folder) == name
