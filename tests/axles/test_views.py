from roadsight.axles import AxleSettings, counting, views, with_axles
from roadsight.passages import Axles, Bestshot
from roadsight.records import Attribute
from tests.axles.rows import SEMI_TRAILER, row, seen
from tests.passages import JPEG, passage, recording

WHOLE, AT_EDGE, SQUARE = (100, 0, 700, 200), (0, 0, 600, 200), (100, 0, 300, 200)


def counted(*sights, boxes=(WHOLE,) * 3, viewpoint="side"):
    """The net sees `sights` in turn, and fails if it is asked for more."""
    attributes = {"viewpoint": Attribute(viewpoint, 0.9)}
    shots = tuple(Bestshot(0, box, 0.7, attributes, jpeg=JPEG) for box in boxes)
    truck = passage(recording(), 1, body_type="articulated_truck", bestshots=shots)
    waiting = list(sights)
    return with_axles(truck, (1280, 720), lambda _: waiting.pop(0), AxleSettings())


def test_one_clear_view_among_hidden_ones_gives_the_count():
    hidden = seen(row(SEMI_TRAILER[:3]), hidden=0.9)
    truck = counted(hidden, seen(row()), hidden)
    assert (truck.axles.count, truck.axles.fhwa_classes) == (6, (10, 12))
    assert [shot.evidence.axles.count for shot in truck.bestshots] == [None, 6, None]


def test_views_that_agree_are_surer_than_one():
    sight = seen(row(), hidden=0.25)
    one = counted(sight, boxes=[WHOLE]).axles
    assert counted(sight, sight, sight).axles.confidence > one.confidence + 0.2


def test_doubtful_views_give_no_count_however_well_they_agree():
    sight = seen(row(), beyond=(0.4, 0))
    assert counted(sight, sight, sight).axles == Axles(reason=views.DOUBTFUL)


def test_third_view_is_spared_where_two_sure_ones_agree():
    assert counted(seen(row()), seen(row())).axles.count == 6


def test_count_below_what_a_partial_view_shows_is_not_given():
    few, partial = seen(row(SEMI_TRAILER[:3]), hidden=0.2), seen(row(), hidden=0.9)
    assert counted(few, partial, partial).axles == Axles(reason=views.DISAGREE)


def test_whole_view_outweighs_those_in_which_a_trailer_is_outside_the_frame():
    part = seen(row(SEMI_TRAILER[:3]))
    truck = counted(part, part, seen(row()), boxes=[AT_EDGE, AT_EDGE, WHOLE])
    assert truck.axles.count == 6


def test_vehicle_that_is_never_whole_has_no_count_and_says_so():
    cut = seen(row(), beyond=(0.9, 0))
    truck = counted(cut, boxes=[SQUARE, AT_EDGE, SQUARE], viewpoint=None)
    assert truck.axles == Axles(reason=counting.CUT_OFF)


def test_views_at_the_edge_of_the_frame_alone_give_no_count():
    part, near_edge = seen(row(SEMI_TRAILER[:3]), hidden=0.2), (20, 0, 620, 200)
    cut_off = Axles(reason=counting.CUT_OFF)
    assert counted(part, part, part, boxes=[AT_EDGE] * 3).axles == cut_off
    assert counted(part, part, boxes=[near_edge, AT_EDGE]).axles == cut_off


def test_net_is_not_run_where_no_bestshot_is_side_on():
    truck = counted(boxes=[SQUARE] * 3, viewpoint="front")
    assert truck.axles == Axles(reason=counting.NOT_SIDE_ON)
