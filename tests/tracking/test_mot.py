import numpy as np
import pytest

from roadsight.errors import InputError, UsageError
from roadsight.tracking import read_mot, write_mot
from roadsight.tracking.mot import read_info

ROWS = [[1, -1, 10.5, 20, 30, 40, 0.9], [2, -1, 1100, 21, 30, 40, 0.8]]
FIRST, SECOND = "1,-1,10.5,20,30,40,0.9", "2,-1,1100,21,30,40,0.8"
CLEAN = f"{FIRST}\n{SECOND}\n"
INFO = "[Sequence]\nframeRate=10\nseqLength=20\nimWidth=1280\nimHeight=720\n"

SAVED = {
    "clean": CLEAN,
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "ten columns": CLEAN.replace("\n", ",-1,-1,-1\n"),
    "trailing commas": CLEAN.replace("\n", ",,\n"),
    "spaces": CLEAN.replace(",", "  "),
    "spaces after commas": CLEAN.replace(",", ", "),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
    "quoted": CLEAN.replace("10.5", '"10.5"'),
    "exponents": CLEAN.replace("1100", "1.1e+03").replace("2,-1", "2.0,-1.0"),
    "heading": "frame,id,bb_left,bb_top,bb_width,bb_height,conf\n" + CLEAN,
    "comments and blanks": f"# a, b\n\n{FIRST}\n,,,\n{SECOND}",
    "out of order": f"{SECOND}\n{FIRST}\n",
}


def saved(path, text):
    path.write_bytes(text.encode())
    return path


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_rows_are_the_same_however_they_were_saved(tmp_path, text):
    assert read_mot(saved(tmp_path / "det.txt", text)).tolist() == ROWS


def test_rows_without_scores_are_sure(tmp_path):
    rows = read_mot(saved(tmp_path / "det.txt", "1,-1,10,20,30,40"))
    assert rows.tolist() == [[1, -1, 10, 20, 30, 40, 1]]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("2,-1,10", "expected frame,id,left"),
        ("2,-1,10,20,30,40", "6 columns, but the first row has 7"),
        ("2,-1,1,100.5,21,30,40,0.8", "a number holds a comma"),
        ("2,-1,nan,20,30,40,0.9", "left = 'nan'"),
        ("2,-1,10,,30,40,0.9", "top = ''"),
        ("2,-1,10,20,1e300,40,0.9", "width = '1e300'"),
        ("2,-1,10,20,-30,40,0.9", "a side is negative"),
        ("0,-1,10,20,30,40,0.9", "whole numbers, from 1"),
        ("2.5,-1,10,20,30,40,0.9", "whole numbers, from 1"),
        ("21,-1,10,20,30,40,0.9", "beyond seqLength = 20"),
        ("2,0.5,10,20,30,40,0.9", "id = 0.5"),
    ],
)
def test_bad_row_is_named_with_its_cause(tmp_path, row, cause):
    path = saved(tmp_path / "det.txt", f"{FIRST}\n\n{row}\n")
    with pytest.raises(InputError) as raised:
        read_mot(path, frame_count=20)
    (message,) = str(raised.value).splitlines()
    assert message.startswith(f"{path}, line 3: ")
    assert cause in message


def test_decimal_commas_between_commas_are_refused(tmp_path):
    path = saved(tmp_path / "det.txt", "1,-1,10,5,20,5,30,5,40,5,0,9")
    with pytest.raises(InputError, match="line 1: 12 columns: write decimals"):
        read_mot(path)


def test_rows_are_written_in_ten_columns_and_read_back(tmp_path):
    path = tmp_path / "new" / "tracks.txt"
    write_mot(path, np.array(ROWS))
    assert path.read_text().startswith("1,-1,10.50,20.00,30.00,40.00,0.900,-1,-1,-1\n")
    assert read_mot(path).tolist() == ROWS


def test_unwritable_place_is_named(tmp_path):
    with pytest.raises(UsageError, match=r"tracks\.txt: cannot be written"):
        write_mot(saved(tmp_path / "file", "") / "tracks.txt", np.array(ROWS))


@pytest.mark.parametrize(
    "text",
    [
        INFO,
        "\ufeff" + INFO.replace("\n", "\r\n"),
        INFO.lower(),
        INFO.replace("=", " = ").replace("im", "  im"),
        INFO.replace("=10", '="10.0" ; a second') + "name=100%\n",
    ],
)
def test_info_is_the_same_however_it_was_saved(tmp_path, text):
    saved(tmp_path / "seqinfo.ini", text)
    info = read_info(tmp_path)
    assert (info.frame_rate_hz, info.frame_count) == (10, 20)
    assert (info.width, info.height) == (1280, 720)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no [Sequence] section"),
        (INFO.removeprefix("[Sequence]\n"), "line 1: expected [Sequence]"),
        (INFO + "oops\n", "line 6: expected key=value"),
        (INFO + "frameRate=5\n", "line 6: given twice"),
        (INFO.replace("frameRate=10\n", ""), "frameRate"),
        (INFO.replace("=10", "=0"), "frameRate = '0'"),
        (INFO.replace("=1280", "=wide"), "imWidth = 'wide'"),
    ],
)
def test_bad_info_is_named_with_its_cause(tmp_path, text, cause):
    path = saved(tmp_path / "seqinfo.ini", text)
    with pytest.raises(InputError) as raised:
        read_info(tmp_path)
    (message,) = str(raised.value).splitlines()
    assert message.startswith(str(path))
    assert cause in message
