"""Group the limits and border controls of one food by hazard."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date

from core.analysis.limits.answer import PESTICIDE_RESIDUES, VETERINARY_RESIDUES, RegulatedHazard
from core.analysis.limits.law import CoveredFood, Law, fitted
from core.models.limits.analytes import Analyte
from core.models.limits.limit import BorderControl, Limit, LimitKind, Market
from core.models.limits.model import Provision
from core.vocabulary.substances import Substances

_GROUPS: dict[LimitKind, tuple[str, str]] = {
    "pesticide": (PESTICIDE_RESIDUES, "pesticide residues"),
    "veterinary": (VETERINARY_RESIDUES, "veterinary drug residues"),
}


def in_force(limit: Limit, until: date | None, on: date, known_by: date | None) -> bool:
    """Whether a limit applies on a day, and is known to have been set by `known_by`."""
    if known_by and min(limit.as_of, limit.valid_from or limit.as_of) > known_by:
        return False
    return (limit.valid_from or on) <= on and (until is None or on < until)


def hazard_named(names: Iterable[str], substances: Substances) -> tuple[str, str]:
    """The id and name of the first of `names` that the vocabulary has, or else of the first."""
    names = list(names)
    if substance := next(filter(None, map(substances.resolve, names)), None):
        return substance.id, substance.name
    return re.sub(r"\W+", "-", names[0].lower()).strip("-"), names[0]


def legal_hazards(
    law: Law, food: CoveredFood, market: Market, on: date, known_by: date | None
) -> dict[str, RegulatedHazard]:
    """The hazards with a legal limit in a food or its raw commodity, by id."""
    by_hazard: dict[str, list[Provision]] = defaultdict(list)
    groups: dict[LimitKind, tuple[bool, date]] = {}
    for scope in sorted(food.direct.keys() | food.as_raw.keys()):
        for provision in law.by_scope.get(scope, ()):
            limit = provision.limit
            if limit.market != market or not in_force(limit, provision.until, on, known_by):
                continue
            if limit.kind not in _GROUPS:
                by_hazard[provision.analyte.hazard].append(provision)
            elif scope in food.direct or limit.kind not in groups:
                groups[limit.kind] = scope in food.direct, limit.as_of
            else:
                break
    hazards = {}
    for name, provisions in by_hazard.items():
        found = (limit for limit, _ in fitted(((each, "same") for each in provisions), food))
        if limits := tuple(sorted(found, key=lambda each: (each.special_use, each.order))):
            members = _members([each.analyte for each in provisions], law.substances)
            hazard_id, shown = hazard_named([name, *members], law.substances)
            usual = [each for each in limits if not each.special_use]
            hazards[hazard_id] = RegulatedHazard(
                hazard_id,
                shown,
                limits[0].kind,
                limits,
                members=members,
                direct=not usual or any(each.fit != "raw commodity" for each in usual),
                general=not usual or all(law.covers_all(each.scope) for each in provisions),
            )
    since = [law.compiled.residue_products.get(each) for each in food.products]
    if market == "EU" and any(day and day <= (known_by or on) for day in since):
        direct = bool(food.profile.product) and food.profile.may_be(food.profile.residue_tag)
        groups["pesticide"] = direct, law.residue(0).as_of
    for kind, (direct, as_of) in groups.items():
        where = "this food" if direct else "its raw commodity"
        note = f"Limits are set for {where}, substance by substance (copy of {as_of})."
        hazards[_GROUPS[kind][0]] = RegulatedHazard(*_GROUPS[kind], kind, direct=direct, note=note)
    return hazards


def _members(analytes: Sequence[Analyte], substances: Substances) -> tuple[str, ...]:
    names = (name for each in dict.fromkeys(analytes) for name in (*each.names, *each.parts))
    return tuple(dict.fromkeys(each.id for each in map(substances.named, names) if each))


def with_controls(
    hazards: dict[str, RegulatedHazard],
    law: Law,
    food: CoveredFood,
    origins: Sequence[str],
    known_by: date | None,
) -> dict[str, RegulatedHazard]:
    """`hazards` and those that the EU checks at its border in this food from these countries."""
    hazards = dict(hazards)
    for entry in law.compiled.controls:
        control = entry.control
        if control.origin not in origins or not (coverage := food.direct.get(entry.scope)):
            continue
        if known_by and control.as_of > known_by:
            continue
        for name in entry.hazards:
            hazard_id, shown = hazard_named([name], law.substances)
            kinds = [each.limit.kind for each, _ in law.provisions.find(name)]
            pesticide = control.hazard == "Pesticide residues"
            kind: LimitKind = "pesticide" if pesticide else kinds[0] if kinds else "contaminant"
            hazard = hazards.get(hazard_id) or RegulatedHazard(hazard_id, shown, kind)
            controls = (*hazard.controls, replace(control, conditions=coverage.condition))
            limits = (*_border_limits(control), *hazard.limits)
            hazards[hazard_id] = replace(
                hazard, limits=limits, controls=controls, direct=True, general=False
            )
    return hazards


def _border_limits(control: BorderControl) -> tuple[Limit, ...]:
    """Annex III sets its own criterion for the consignments that are checked for Salmonella."""
    if control.hazard != "Salmonella":
        return ()
    food = f"{control.applies_to}, from {control.origin}"
    citation = control.law, "Annex III, 1", control.as_of
    return (Limit(control.hazard, None, "25 g", food, *citation, "microbiological"),)


def with_specifications(
    hazards: Iterable[RegulatedHazard], specifications: Iterable[Limit], law: Law
) -> list[RegulatedHazard]:
    """`hazards` with each specification put first under its hazard, which may be a new one."""
    by_id = {each.id: each for each in hazards}
    for limit in specifications:
        own_id, name = hazard_named([limit.substance], law.substances)
        listed = (each for each in by_id.values() if own_id in each.members)
        hazard = by_id.get(own_id) or next(listed, RegulatedHazard(own_id, name, limit.kind))
        by_id[hazard.id] = replace(
            hazard, limits=(limit, *hazard.limits), direct=True, general=False
        )
    return list(by_id.values())
