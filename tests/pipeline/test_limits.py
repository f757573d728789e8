import pytest

from roadsight import InputError
from roadsight.files import read_rows, read_text, read_yaml

ALIASES = "a0: &a0 [x, x]\n" + "".join(
    f"a{level + 1}: &a{level + 1} [*a{level}, *a{level}]\n" for level in range(40)
)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (ALIASES, "line 17: over 500,000 values"),
        ("a: " + "[" * 100 + "]" * 100, "line 1: nested over 50 deep"),
        ("a: &a [*a]", "line 1: .*recursive"),
        ("[a]: b", "line 1: .*key"),
    ],
    ids=["aliases", "nesting", "cycle", "list as key"],
)
def test_yaml_past_a_limit_is_refused(tmp_path, text, problem):
    (path := tmp_path / "a.yaml").write_text(text)
    with pytest.raises(InputError, match=problem):
        read_yaml(path)


def test_alias_stands_for_what_it_names(tmp_path):
    (path := tmp_path / "a.yaml").write_text("a: &same [1, no]\nb: *same")
    assert read_yaml(path) == {"a": ["1", "no"], "b": ["1", "no"]}


@pytest.mark.parametrize(
    ("read", "megabytes"), [(read_yaml, 5), (read_rows, 100), (read_text, 500)]
)
def test_file_past_its_limit_is_refused_unread(tmp_path, read, megabytes):
    with (path := tmp_path / "large").open("wb") as file:
        file.truncate(megabytes * 10**6 + 1)
    with pytest.raises(InputError, match=f"larger than {megabytes} MB"):
        read(path)
