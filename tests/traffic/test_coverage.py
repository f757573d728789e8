from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from roadsight.passages import Span
from roadsight.traffic.coverage import CoverageLog
from roadsight.traffic.flow import bins_over
from tests.passages import START, recording

GAPS = st.tuples(
    st.integers(0, 99), st.integers(1, 30), st.sampled_from(["frozen", "moved"])
)


@given(st.lists(GAPS, max_size=12))
def test_spans_tile_the_recording_and_leave_out_exactly_the_gaps(gaps):
    log, lost = CoverageLog(), set()
    for start, length, reason in gaps:
        log.add_gap(start, start + length, reason)
        lost |= set(range(start, min(start + length, 100)))
    spans = log.spans(100)
    assert (spans[0].start_s, spans[-1].end_s) == (0, 100)
    assert all(first.end_s == second.start_s for first, second in pairwise(spans))
    in_gaps = (range(int(each.start_s), int(each.end_s)) for each in spans if each.gap)
    assert {second for each in in_gaps for second in each} == lost


def test_bin_states_its_coverage_so_that_an_outage_is_no_zero():
    frozen = (Span(0, 900), Span(900, 1350, "frozen"), Span(1350, 1800))
    later = recording(start=START + timedelta(minutes=45), duration_s=900)
    bins = bins_over([recording(coverage=frozen), later], UTC, most=4)
    assert bins.coverage.tolist() == [1, 0.5, 0, 1]


def test_days_follow_the_sites_clock_through_summer_time():
    week = recording(start=datetime(2026, 3, 28, tzinfo=UTC), duration_s=71 * 3600)
    bins = bins_over([week], ZoneInfo("Europe/London"), most=4)
    assert (np.diff(bins.edges_s) / 3600).tolist() == [24, 23, 24]
