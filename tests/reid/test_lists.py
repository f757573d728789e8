import pytest
from hypothesis import given
from hypothesis import strategies as st

from roadsight.errors import InputError
from roadsight.reid.lists import read_list
from tests.identities import listed

CLEAN = (["007", "b"], ["cars/1.jpg", "cars/2.jpg"], None)


def read(tmp_path, text):
    (tmp_path / "list.csv").write_bytes(text.encode())
    found = read_list(tmp_path / "list.csv")
    return found.identities, found.paths, found.groups


@pytest.mark.parametrize(
    "text",
    [
        "007,cars/1.jpg\nb,cars/2.jpg",
        "\ufeffidentity,path\r\n007,cars/1.jpg\r\nb,cars/2.jpg\r\n",
        "Nummer;Bild\n007;cars\\1.jpg\nb;cars\\2.jpg\n",
        "sep=;\n007;cars/1.jpg;\n;;\nb;./cars/2.jpg;\n",
        "\n007\tcars/1.jpg\n\n \nb\tcars/2.jpg\n\n",
        '"007", "cars/1.jpg"\n b , cars/2.jpg \n',
        "Our cars, March\n\nFile name,Vehicle ID\ncars/1.jpg,007\ncars/2.jpg,b\n",
        ",pid,fid,notes\n0,007,cars/1.jpg,dent\n1,b,cars/2.jpg,\n",
        "id,path\n007,cars/1.jpg\nid,path\nb,cars/2.jpg\n",
        "cars/1.jpg,007\ncars/2.jpg,b\n",
        ",007,cars/1.jpg\n,b,cars/2.jpg\n",
    ],
)
def test_list_as_people_save_it_reads_as_a_clean_one(tmp_path, text):
    assert read(tmp_path, text) == CLEAN


@pytest.mark.parametrize("header", ["", "identity,path,group\n", "id,file,game\n"])
def test_third_column_is_the_group(tmp_path, header):
    assert read(tmp_path, f"{header}a,1.jpg,x\nb,2.jpg,y\n")[2] == ["x", "y"]


def test_paths_need_not_look_like_pictures(tmp_path):
    assert read(tmp_path, "identity,path\na,one\nb,two\n")[1] == ["one", "two"]
    assert read(tmp_path, "a,one\nb,two\n")[1] == ["one", "two"]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "the list is empty"),
        ("identity,path\n", "the list is empty"),
        ("a,1.jpg\n\nb\n", "row 3: no path"),
        ("a,1.jpg\n,2.jpg\n", "row 2: no identity"),
        ("a,1.jpg,x\nb,2.jpg\n", "row 2: no group"),
        ("1.jpg,0,0,9,9,a,x\n", "row 1: more than identity,path,group"),
    ],
)
def test_broken_list_is_named_with_its_row(tmp_path, text, problem):
    with pytest.raises(InputError, match=problem):
        read(tmp_path, text)


@given(st.text('ab1,;\t\n"\\ .jpg', max_size=30))
def test_any_text_is_read_or_refused(tmp_path_factory, text):
    try:
        identities, paths, _ = read(tmp_path_factory.getbasetemp(), text)
    except InputError:
        return
    assert len(identities) == len(paths) > 0
    assert all(identities) and all(paths)


def test_missing_and_damaged_pictures_are_named_with_their_rows(tmp_path):
    pictures = read_list(listed(tmp_path))
    (tmp_path / "1_c0.jpg").write_text("no picture")
    with pytest.raises(InputError, match=r"row 3: .*1_c0.jpg: not a picture"):
        list(pictures.each_picture(None, len))
    for name in ("0_c1.jpg", "3_c0.jpg"):
        (tmp_path / name).unlink()
    with pytest.raises(InputError, match=r"rows 2, 7: no such picture: .*0_c1.jpg$"):
        pictures.located(None)
    with pytest.raises(InputError, match="check --image_root"):
        pictures.located(tmp_path / "elsewhere")
