from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from roadsight.traffic.coverage import GapLog, covered

GAPS = st.tuples(
    st.integers(0, 99), st.integers(1, 30), st.sampled_from(["frozen", "moved"])
)


@given(st.lists(GAPS, max_size=12))
def test_spans_tile_the_recording_and_leave_out_exactly_the_gaps(gaps):
    log, lost = GapLog(), set()
    for start, length, reason in gaps:
        log.add(start, start + length, reason)
        lost |= set(range(start, min(start + length, 100)))
    spans = covered(log.gaps, 100, needs_aim=True)
    assert (spans[0].start_s, spans[-1].end_s) == (0, 100)
    assert all(first.end_s == second.start_s for first, second in pairwise(spans))
    in_gaps = (range(int(each.start_s), int(each.end_s)) for each in spans if each.gap)
    assert {second for each in in_gaps for second in each} == lost
