import pytest

from roadsight import InputError
from roadsight.evaluation.axles import read_counts


@pytest.mark.parametrize("text", ["image,axles\na.jpg,7.0", "Image;Axles\na.jpg;7,00"])
def test_whole_number_may_have_decimals(tmp_path, text):
    (tmp_path / "a.jpg").touch()
    (tmp_path / "counts.csv").write_text(text)
    assert read_counts(tmp_path) == [(tmp_path / "a.jpg", 7)]


@pytest.mark.parametrize(
    ("row", "problem"), [("Total,7", "no such picture"), ("a.jpg,7.5", "whole number")]
)
def test_row_that_is_no_count_of_a_picture_is_named(tmp_path, row, problem):
    (tmp_path / "a.jpg").touch()
    (tmp_path / "counts.csv").write_text(f"image,axles\na.jpg,7\n{row}")
    with pytest.raises(InputError, match=f"line 3: .*{problem}"):
        read_counts(tmp_path)
