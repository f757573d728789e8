import pytest

from roadsight.attributes.catalogue import read_catalogue
from roadsight.attributes.cross_checks import CrossCheck, cross_checked, table_of
from roadsight.errors import UsageError
from roadsight.passages import Change
from roadsight.pipeline.site import Site, read_site
from roadsight.records import Attribute


def checked(rules=(), derived=(), **facts):
    """Each fact is a value, or a value and its confidence."""
    given = {
        name: Attribute(*(fact if isinstance(fact, tuple) else (fact, 0.95)))
        for name, fact in facts.items()
    }
    table = table_of([CrossCheck(**rule) for rule in rules], derived)
    after, changes = cross_checked(given, table)
    return {name: each.value for name, each in after.items()}, changes


def test_sure_motorcycle_has_no_five_axles_and_the_rule_is_named():
    values, changes = checked(body_type="motorcycle", axles="5")
    assert values == {"body_type": "motorcycle", "axles": None}
    assert changes == (
        Change("a two-wheeler has at most three axles", "axles", "5", None),
    )


@pytest.mark.parametrize(
    ("facts", "withdrawn"),
    [
        ({"body_type": ("motorcycle", 0.6), "axles": "5"}, ["body_type"]),
        ({"body_type": "motorcycle", "axles": "2"}, []),
        ({"body_type": "suv", "axles": "4"}, []),
        ({"body_type": "suv", "axles": "10"}, ["axles"]),
        ({"body_type": "rigid_truck", "service": "taxi"}, ["service"]),
        ({"body_type": ("truck", 0.6), "service": "taxi"}, []),
        ({"body_type": "minibus", "service": "school_bus"}, []),
        ({"body_type": (None, None), "axles": (None, None)}, []),
    ],
)
def test_bundled_rules_withdraw_only_what_cannot_be(facts, withdrawn):
    assert [change.attribute for change in checked(**facts)[1]] == withdrawn


@pytest.mark.parametrize(
    ("model", "make", "expected"),
    [
        ("Fiesta", (None, None), "Ford"),
        ("fiesta", "Toyota", "Ford"),
        ("Astra", (None, None), None),
    ],
)
def test_model_implies_its_make_where_only_one_has_it(model, make, expected):
    values, _ = checked(derived=read_catalogue().rules, model=model, make=make)
    assert values["make"] == expected


@pytest.mark.parametrize(
    ("axles", "expected"), [("5", "rigid_truck"), ("9", "articulated_truck")]
)
def test_truck_of_many_axles_is_articulated(axles, expected):
    assert checked(body_type="rigid_truck", axles=axles)[0]["body_type"] == expected


def test_sure_taxi_of_a_sites_own_attribute_is_no_police_car():
    rule = {"name": "cab", "when": {"cab": "yes"}, "forbid": {"service": "police"}}
    assert checked([rule], cab="Yes", service="police")[0]["service"] is None
    assert checked([rule], cab=("yes", 0.7), service="police")[1] == ()


@pytest.mark.parametrize(
    ("body_type", "kept"), [("sedan", True), ("car", True), ("suv", False)]
)
def test_coarse_value_stays_where_one_of_its_kinds_is_allowed(body_type, kept):
    rule = {"name": "x", "when": {"service": "taxi"}, "allow": {"body_type": "sedan"}}
    assert (checked([rule], service="taxi", body_type=body_type)[1] == ()) == kept


def test_site_turns_a_bundled_rule_off_by_its_name():
    off = {"name": "a truck or bus is no taxi", "enabled": False}
    assert checked([off], body_type="bus", service="taxi")[1] == ()


def test_bundled_rules_name_only_known_attributes_and_values():
    assert len(Site(cross_checks=table_of([])).cross_checks) >= 5


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("cross_checks: [{name: a, when: {service: taxi}}]", "needs `when`, and"),
        (
            "cross_checks: [{name: a, when: {service: cab}, forbid: {axles: 5}}]",
            "'cab' is no service: none, taxi",
        ),
        (
            "cross_checks: [{name: a, when: {color: red}, forbid: {axles: 5}}]",
            "'color' is not one of body_type, colour",
        ),
        (
            "cross_checks: [{name: a, when: {axles: many}, forbid: {colour: red}}]",
            "axles are numbers",
        ),
        (
            "cross_checks: [{name: a, when: {axles: 2}, imply: {vehicle_class: car}}]",
            "cannot change vehicle_class",
        ),
        ("attributes: {aggregation: {color: vote}}", "'color' is not one of"),
        ("attributes: {aggregation: {colour: median}}", "'highest', 'mean' or 'vote'"),
        ("models: {attributes: {Roof Box: a.onnx}}", "such as roof_box"),
        ("models: {attributes: {axles: a.onnx}}", "it is taken"),
    ],
)
def test_mistake_in_a_sites_attributes_is_named(tmp_path, text, reason):
    (tmp_path / "site.yaml").write_text(text)
    with pytest.raises(UsageError, match=reason):
        read_site(tmp_path / "site.yaml")
