from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roadsight import UsageError
from roadsight.traffic.bins import Timeline, parse_duration_s
from tests.passages import recording

ZONES = ["Europe/London", "America/Santiago", "Asia/Kathmandu", "Australia/Lord_Howe"]


def bins(start, hours, length_s, zone="Europe/London"):
    footage = recording(
        start=datetime.fromisoformat(start), duration_s=3600 * hours, zone=zone
    )
    return Timeline([footage]).bins(length_s)


def test_days_follow_the_sites_clock_through_summer_time():
    assert (np.diff(bins("2026-03-28T00:00Z", 71, 86_400).edges_s) / 3600).tolist() == [
        24,
        23,
        24,
    ]


def test_hour_that_repeats_in_autumn_has_its_own_bins():
    starts = [
        when["start"][11:] for when, _ in bins("2026-10-24T23:30Z", 2, 1800).stamps()
    ]
    assert starts == [
        "00:30:00+01:00",
        "01:00:00+01:00",
        "01:30:00+01:00",
        "01:00:00+00:00",
    ]


def test_hours_start_on_the_hour_of_a_zone_with_an_odd_offset():
    [when, _] = next(bins("2026-01-01T00:00Z", 1, 3600, "Asia/Kathmandu").stamps())
    assert when["start"] == "2026-01-01T05:00:00+05:45"


@given(
    st.sampled_from(
        ["2026-03-28", "2026-04-03", "2026-09-05", "2026-10-03", "2026-10-24"]
    ),
    st.integers(0, 86_400),
    st.sampled_from([420, 900, 3600, 5400, 7200, 86_400, 129_600]),
    st.sampled_from(ZONES),
)
def test_bins_tile_the_footage_exactly(day, offset_s, length_s, zone):
    start = datetime.fromisoformat(day).replace(tzinfo=UTC) + timedelta(
        seconds=offset_s
    )
    made = bins(start.isoformat(), 50, length_s, zone)
    lengths_s = np.diff(made.edges_s)
    assert (lengths_s > 0).all()
    assert (made.coverage > 0).all()
    assert made.coverage @ lengths_s == pytest.approx(50 * 3600)


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("15m", 900),
        (" 15 Min ", 900),
        ("1h30m", 5400),
        ("-90s", -90),
        ("+1.5 hours", 5400),
        ("2d", 172_800),
    ],
)
def test_lengths_of_time(text, seconds):
    assert parse_duration_s(text) == seconds


@pytest.mark.parametrize("text", ["15", "", "1 month", "5ms", "1h 30"])
def test_length_without_a_clear_unit_is_refused(text):
    with pytest.raises(UsageError):
        parse_duration_s(text)
