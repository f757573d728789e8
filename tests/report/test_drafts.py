import errno
import gc
import os
import sys
from pathlib import Path

import av
import numpy as np
import pytest

import roadsight
from roadsight import StoreError, UsageError
from roadsight.drafts import discard_drafts, replacing
from roadsight.report import workbook
from roadsight.report.output import video_path
from roadsight.video.writer import VideoWriter
from tests.footage import Car, clip
from tests.junction import drive, fill

FULL_DISK = Path("/dev/full")


def abandoned(path, age_s=0):
    """The draft that a writer leaves when it is killed."""
    with replacing(path) as draft:
        draft.touch()
    draft.touch()
    os.utime(draft, (draft.stat().st_mtime - age_s,) * 2)
    return draft


def test_failed_write_keeps_the_old_file_and_names_it(tmp_path):
    (path := tmp_path / "a.txt").write_text("old")

    def write():
        with replacing(path) as draft:
            draft.write_text("half")
            raise OSError(errno.ENOSPC, "No space")

    with pytest.raises(StoreError, match=r"a\.txt: No space"):
        write()
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_drafts_of_other_files_and_of_living_writers_stay(tmp_path):
    old, new = abandoned(tmp_path / "a", 100), abandoned(tmp_path / "a")
    other = abandoned(tmp_path / "b", 100)
    discard_drafts(tmp_path / "a", idle_s=50)
    assert [each.exists() for each in (old, new, other)] == [False, True, True]


@pytest.mark.parametrize("again", [{"video": True}, {"replace": True}])
def test_next_run_clears_what_a_killed_one_left(tmp_path, paint_detector, again):
    source, out = clip(tmp_path / "a.mp4", [Car(1)], 1), tmp_path / "out"
    roadsight.analyze(source, out=out)
    abandoned(video_path(out, "a"))
    abandoned(out / "passages.jsonl", 3600)
    roadsight.analyze(source, out=out, **again)
    assert not list(out.rglob(".*"))


@pytest.mark.skipif(not FULL_DISK.exists(), reason="Linux alone has such a device")
def test_video_on_a_full_disk_fails_with_that_cause(tmp_path):
    (path := tmp_path / "a.mp4").symlink_to(FULL_DISK)

    def write():
        with VideoWriter(path, 64, 64, 30) as writer:
            for _ in range(200):
                writer.write(np.zeros((64, 64, 3), np.uint8))

    with pytest.raises(av.FFmpegError) as raised:
        write()
    assert raised.value.errno == errno.ENOSPC


def test_workbook_that_fails_leaves_nothing_open(tmp_path, monkeypatch):
    fill(tmp_path, [drive("west", "east", 10)])
    complaints = []
    monkeypatch.setattr(sys, "unraisablehook", complaints.append)
    monkeypatch.setattr(workbook, "MAX_ROWS", 6)
    with pytest.raises(UsageError, match="too many rows"):
        roadsight.export(tmp_path, tmp_path / "a.xlsx")
    gc.collect()
    assert not complaints
