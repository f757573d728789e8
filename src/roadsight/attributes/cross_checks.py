"""A table of rules that keeps a passage's attributes and axle count consistent."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from roadsight.attributes.description import COARSER, Values
from roadsight.attributes.settings import Chance
from roadsight.files import read_settings
from roadsight.passages import Change
from roadsight.records import Attribute
from roadsight.settings import Name, Settings

AXLES = "axles"
GIVEN = ("camera", "vehicle_class")
"""A rule may ask about these, and cannot change them."""
_COUNTS = re.compile(r"([0-9]{1,2})(\+?)")


def refuse_unfit_name(attribute: str) -> None:
    """An attribute's name is also a key in rules, a filter and a column."""
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", attribute):
        raise ValueError(
            f"{attribute!r:.60} cannot name an attribute: use up to 40 lower-case "
            "letters, digits and underscores, such as roof_box"
        )
    if attribute in (AXLES, *GIVEN):
        raise ValueError(f"{attribute!r} cannot name an attribute: it is taken")


def _listed(values: object) -> object:
    several = values if isinstance(values, list | tuple) else [values]
    return [str(each) if isinstance(each, int) else each for each in several]


Choices = Annotated[list[Name], BeforeValidator(_listed), Field(min_length=1)]


class CrossCheck(Settings):
    name: Name
    when: dict[str, Choices] = Field(
        {}, description="Each must have one of its values."
    )
    min_confidence: Chance = Field(0.8, description="Of everything in `when`.")
    allow: dict[str, Choices] = Field({}, description="Withdraws all others.")
    forbid: dict[str, Choices] = Field({}, description="Withdraws these.")
    imply: dict[str, Name] = Field({}, description="Sets these.")
    enabled: bool = True

    @model_validator(mode="after")
    def _can_act(self) -> Self:
        targets = {*self.allow, *self.forbid, *self.imply}
        if self.enabled and not (self.when and targets):
            raise ValueError("a rule needs `when`, and `allow`, `forbid` or `imply`")
        if fixed := targets.intersection(GIVEN):
            raise ValueError(f"a rule cannot change {min(fixed)}")
        if AXLES in self.imply:
            raise ValueError("axles are counted, never implied")
        for table in (self.when, self.allow, self.forbid):
            if not all(map(_COUNTS.fullmatch, table.get(AXLES, ()))):
                raise ValueError("axles are numbers, such as 2, or 4+ for four or more")
        return self

    def refuse_unknown(self, values: Values) -> None:
        """`values` lists every attribute; one with no values may have any."""
        implied = {name: [value] for name, value in self.imply.items()}
        for table in (self.when, self.allow, self.forbid, implied):
            for name, choices in table.items():
                if name not in values and name not in (AXLES, *GIVEN):
                    known = ", ".join(dict.fromkeys([*values, AXLES, *GIVEN]))
                    raise ValueError(f"{self.name}: {name!r} is not one of {known}")
                for choice in choices if values.get(name) else ():
                    if not any(_is(name, each, choice) for each in values[name]):
                        known = ", ".join(values[name])
                        raise ValueError(
                            f"{self.name}: {choice!r} is no {name}: {known:.300}"
                        )


class _Table(Settings):
    cross_checks: list[CrossCheck]


@cache
def _ours() -> list[CrossCheck]:
    return read_settings(Path(__file__).with_suffix(".yaml"), _Table).cross_checks


def table_of(
    own: Sequence[CrossCheck], derived: Sequence[CrossCheck] = ()
) -> list[CrossCheck]:
    """The bundled and `derived` rules, then a site's `own`, which displace any of
    their names."""
    names = {rule.name for rule in own}
    kept = [rule for rule in (*_ours(), *derived) if rule.name not in names]
    return [rule for rule in (*kept, *own) if rule.enabled]


def cross_checked(
    facts: Mapping[str, Attribute], rules: Iterable[CrossCheck]
) -> tuple[dict[str, Attribute], tuple[Change, ...]]:
    """Applies each rule once, in order. `facts` holds the attributes, `axles` and
    those GIVEN."""
    checked, changes = dict(facts), []
    for rule in rules:
        confidence = _confidence(rule, checked)
        if confidence is None or confidence < rule.min_confidence:
            continue
        for name in {**rule.allow, **rule.forbid, **rule.imply}:
            before = checked.get(name, Attribute()).value
            if name in rule.imply and not _among(name, before, [rule.imply[name]]):
                checked[name] = Attribute(rule.imply[name], confidence)
            elif before is not None and _is_ruled_out(rule, name, before):
                checked[name] = Attribute()
            else:
                continue
            changes.append(Change(rule.name, name, before, checked[name].value))
    return checked, tuple(changes)


def _confidence(rule: CrossCheck, facts: Mapping[str, Attribute]) -> float | None:
    """That of the least sure condition, or None where one does not hold."""
    confidences = []
    for name, choices in rule.when.items():
        if name not in facts or not _among(name, facts[name].value, choices):
            return None
        confidences.append(facts[name].confidence or 0)
    return min(confidences)


def _is_ruled_out(rule: CrossCheck, name: str, value: str) -> bool:
    if _among(name, value, rule.forbid.get(name, ())):
        return True
    # A `car` may well be the sedan that a rule allows.
    return name in rule.allow and not any(
        _is(name, value, choice) or _is(name, choice, value)
        for choice in rule.allow[name]
    )


def _among(name: str, value: str | None, choices: Sequence[str]) -> bool:
    return value is not None and any(_is(name, value, choice) for choice in choices)


def _is(name: str, value: str, choice: str) -> bool:
    if name == AXLES and choice.endswith("+"):
        return int(value.rstrip("+")) >= int(choice[:-1])
    value, choice = value.casefold(), choice.casefold()
    return value == choice or (name == "body_type" and COARSER.get(value) == choice)
