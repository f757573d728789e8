from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roadsight.errors import UsageError
from roadsight.passages import Part
from roadsight.video.clock import Clock, Timer
from roadsight.video.files import VideoFile
from roadsight.video.live import redacted
from roadsight.video.timeline import plan
from roadsight.video.times import NamePattern, parse_time

LONDON = ZoneInfo("Europe/London")
PATTERN = "%Y%m%d_%H%M%S"


def timed(stamps):
    timer = Timer(Clock())
    pushed = [each for stamp in stamps for each in timer.push(stamp, None)]
    return [time_s for time_s, _ in (*pushed, *timer.flush())]


@given(st.lists(st.none() | st.floats(-1e6, 1e6), max_size=60))
def test_time_rises_and_no_frame_is_lost_whatever_the_stamps(stamps):
    times_s = timed(stamps)
    assert len(times_s) == len(stamps)
    assert all(first < second for first, second in pairwise(times_s))


STEADY = [index / 10 for index in range(40)]


@pytest.mark.parametrize(
    "stamps",
    [
        pytest.param([*STEADY[:10], 0.9, *STEADY[11:]], id="repeat"),
        pytest.param([*STEADY[:10], 0.2, *STEADY[11:]], id="step back"),
        pytest.param([*STEADY[:10], 5000, *STEADY[11:]], id="spike"),
        pytest.param([*STEADY[:10], None, None, *STEADY[12:]], id="missing"),
        pytest.param([(95_442 + each) % 95_443.7 for each in STEADY], id="wrap"),
    ],
)
def test_faulty_stamps_keep_the_true_pace(stamps):
    assert timed(stamps) == pytest.approx(STEADY, abs=1e-4)


def test_real_pause_is_kept():
    assert timed([0, 0.1, 60, 60.1]) == [0, 0.1, 60, 60.1]


@pytest.mark.parametrize(
    "text",
    [
        "2026-07-01 08:30",
        " 2026-07-01T08:30:00 ",
        "2026-07-01T07:30Z",
        "20260701T0930+02",
    ],
)
def test_typed_time_is_in_the_sites_zone_unless_it_says_otherwise(text):
    assert parse_time(text, LONDON) == datetime(2026, 7, 1, 7, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    "text", ["01/02/2026", "soon", "2026-10-25 01:30", "2026-03-29 01:30"]
)
def test_ambiguous_time_is_refused(text):
    with pytest.raises(UsageError, match=text):
        parse_time(text, LONDON)


@given(
    st.datetimes(datetime(2000, 1, 1), datetime(2090, 1, 1)),
    st.sampled_from(["", "ch01_", "7"]),
)
def test_time_is_found_anywhere_in_a_name(time, prefix):
    time = time.replace(microsecond=0, tzinfo=UTC)
    assert NamePattern(PATTERN, UTC).time_in(f"{prefix}{time:{PATTERN}}_a.mp4") == time


@pytest.mark.parametrize("pattern", ["%H%M", "%Y%m%d%Q", "%Y%m%d_%H%m"])
def test_pattern_that_cannot_date_a_file_is_refused(pattern):
    with pytest.raises(UsageError):
        NamePattern(pattern, UTC)


def files(*names, duration_s=900):
    return [
        VideoFile(Path(name), Part(name, 1, name, name), duration_s, None)
        for name in names
    ]


@pytest.mark.parametrize("duration_s", [900, 899.6, 900.4])
def test_twelve_hours_of_files_are_one_recording(duration_s):
    start = datetime(2026, 3, 14, 7, tzinfo=UTC)
    names = [f"{start + timedelta(minutes=15 * n):{PATTERN}}.mp4" for n in range(48)]
    [recording] = plan(
        files(*names, duration_s=duration_s), None, NamePattern(PATTERN, UTC)
    ).recordings
    assert (recording.start, recording.duration_s) == (
        start,
        pytest.approx(12 * 3600, abs=1.5),
    )


def test_start_is_told_in_the_zone_of_the_site():
    pattern = NamePattern(PATTERN, LONDON)
    [note] = plan(files("20260701_083000.mp4"), None, pattern, zone=LONDON).notes
    assert "starts at 2026-07-01 08:30:00 BST" in note


def test_gaps_split_recordings_and_overlaps_are_trimmed():
    names = "20260314_070000.mp4", "20260314_071455.mp4", "20260314_080000.mp4"
    timeline = plan(files(*names), None, NamePattern(PATTERN, UTC))
    assert [each.duration_s for each in timeline.recordings] == [1795, 900]
    assert "overlap of 5.0 s" in timeline.notes[1]
    assert "gap of 1805.0 s" in timeline.notes[2]


@pytest.mark.parametrize(
    "secret",
    [
        "me:p@ss/w?rd@cam/live",
        "cam/live?password=p@ss",
        "cam/live?t=ss",
        "cam/user=ss_password=s_ss_channel=1.sdp",
    ],
)
def test_address_is_shown_without_its_secrets(secret):
    assert "ss" not in redacted(f"rtsp://{secret}")
