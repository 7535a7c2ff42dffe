"""Pesticide residue levels for one food, from a team's import or else the shipped copy."""

from collections.abc import Iterator
from datetime import date, timedelta

from core.analysis.limits.identity import Relation
from core.analysis.limits.law import CoveredFood, Law
from core.analysis.limits.team import TeamLimits
from core.models.limits.analytes import analyte_of
from core.models.limits.limit import Fit, Limit
from core.sources.limits.entries import NO_LEVEL_REQUIRED, ResidueLevel
from core.sources.tables.dates import today

_OLD_AFTER = timedelta(days=365)  # the law changes some levels every few weeks

_Dated = tuple[ResidueLevel, Relation, date, date | None]  # with its copy's date, and its end


def residue_limits(
    law: Law, team: TeamLimits | None, substance: str, food: CoveredFood
) -> tuple[list[tuple[Limit, date | None]], bool]:
    """The levels of every date, each with the day that it ends, and whether none is required."""
    found = [each for product in food.products for each in _levels(law, team, substance, product)]
    limits = [
        (_limit(law, level, relation, as_of, food), until)
        for level, relation, as_of, until in found
        if level.level != NO_LEVEL_REQUIRED
    ]
    return limits, len(limits) < len(found)


def _levels(law: Law, team: TeamLimits | None, substance: str, product: str) -> Iterator[_Dated]:
    """A level ends when an imported one for the same residue begins."""
    imported = team.levels(substance).get(product, []) if team else []
    starts = [
        (analyte_of(level.definition).hazard, level.valid_from or date.min)
        for level, *_ in imported
    ]
    for (level, relation, source), (residue, start) in zip(imported, starts, strict=True):
        later = (day for other, day in starts if other == residue and day > start)
        yield level, relation, source.as_of, min(later, default=None)
    replaced = min((day for _, day in starts), default=None)
    for position, relation in law.residues.find(substance):
        copy = law.residue(position)
        if product in copy.products:
            at = copy.products.index(product)
            level = ResidueLevel(
                copy.definition, product, copy.levels[at], copy.valid_from[at], copy.law
            )
            yield level, relation, copy.as_of, replaced


def _limit(
    law: Law, level: ResidueLevel, relation: Relation, as_of: date, food: CoveredFood
) -> Limit:
    profile = food.profile
    tag = profile.residue_tag if level.product == profile.product else ""
    perhaps: Fit = "conditional" if tag in profile.possible else "raw commodity"
    return Limit(
        level.definition,
        float(level.level.rstrip("*")),
        "mg/kg",
        law.compiled.product_names.get(level.product, level.product),
        ", as amended by ".join(filter(None, ("Regulation (EC) No 396/2005", level.law))),
        f"product {level.product}",
        as_of,
        "pesticide",
        fit="exact" if tag in profile.sure else perhaps,
        conditions="if fresh or frozen" if tag in profile.possible else "",
        note="Set at the limit of determination." if level.level.endswith("*") else "",
        is_sum=relation == "sum",
        is_part=relation == "part",
        valid_from=level.valid_from,
        old=today() - as_of > _OLD_AFTER,
    )
