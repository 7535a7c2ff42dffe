"""The law and the team's own limits, read together."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, date, datetime
from functools import cache

from core.analysis.limits.answer import FoodItem, LimitCheck, LimitsFound, RegulatedHazard, Standing
from core.analysis.limits.check import check_result
from core.analysis.limits.law import CoveredFood, fitted, law_of, residue_limit
from core.analysis.limits.regulated import in_force, legal_hazards, with_controls
from core.models.checkpoints import Checkpoints
from core.models.limits.limit import Limit, Market
from core.models.limits.model import LegalLimits
from core.workspace.database import Database

_NOT_HELD = "is not in this copy of the law, which does not mean that there is none."


class LimitBook:
    """Make one for a question or a batch: it reads the team's limits once and caches look-ups.

    Without a database it holds the law alone. With `known_by`, it leaves out whatever is not
    known to have applied on that date, which keeps later law out of a back-test.
    """

    def __init__(
        self, models: Checkpoints, database: Database | None = None, known_by: date | None = None
    ) -> None:
        self._law = law_of(models.model(LegalLimits.load), models.substances)
        self._known_by = known_by
        self._held = cache(self._legal_limits)
        self._hazards = cache(self._legal_hazards)

    def limits(
        self, substance: str, item: FoodItem, market: Market = "EU", on: date | None = None
    ) -> LimitsFound:
        """The limits for a substance (an id or a name) in a food on a date, by default today."""
        held, reason = self._held(substance, _food_only(item), market)
        day = on or self._today()
        limits = tuple(each for each, until in held if in_force(each, until, day, self._known_by))
        if held and not limits:
            reason = f"The limit that applied on {day} {_NOT_HELD}"
        return LimitsFound(limits, None if limits else reason)

    def check(
        self,
        substance: str,
        item: FoodItem,
        value: float | None,
        unit: str,
        market: Market = "EU",
        on: date | None = None,
    ) -> LimitCheck:
        """Compare a find with the team's specification, or else the law. `value` may be None."""
        found = self.limits(substance, item, market, on)
        if not found.limits:
            return LimitCheck(None, reason=found.reason)
        return check_result(found.limits, value, unit)

    def regulated(
        self, item: FoodItem, origins: Sequence[str] = (), market: Market = "EU"
    ) -> tuple[RegulatedHazard, ...]:
        """Every hazard with a limit in this food, or a border control from these countries.

        Those with a control come first, and those set only for the raw commodity or for all foods
        come last.
        """
        hazards = self._hazards(_food_only(item), market)
        if origins and market == "EU" and (food := self._law.covered(item)):
            hazards = with_controls(hazards, self._law, food, origins, self._known_by)
        complete = (
            replace(each, limits=self.limits(each.name, item).limits)
            if each.controls and not each.limits
            else each
            for each in hazards.values()
        )
        return tuple(sorted(complete, key=lambda h: (not h.controls, h.general, not h.direct)))

    def standing(self, substance: str) -> Standing | None:
        """Whether EU law bans a drug or approves a pesticide. None if it is on neither list."""
        return self._law.standing(substance)

    def _today(self) -> date:
        return self._known_by or datetime.now(UTC).date()

    def _legal_hazards(self, item: FoodItem, market: Market) -> dict[str, RegulatedHazard]:
        food = self._law.covered(item)
        return legal_hazards(self._law, food, market, self._today(), self._known_by) if food else {}

    def _legal_limits(
        self, substance: str, item: FoodItem, market: Market
    ) -> tuple[list[tuple[Limit, date | None]], str]:
        """The limits of every date, each with the day that it ends, and the reason for none."""
        if not (food := self._law.covered(item)):
            return [], "No legal limit can be looked up for a material that is not a known food."
        entries = [
            each for each in self._law.provisions.find(substance) if each[0].limit.market == market
        ]
        held = [
            limit
            for kind in dict.fromkeys(each.limit.kind for each, _ in entries)
            for limit in fitted((each for each in entries if each[0].limit.kind == kind), food)
        ]
        residues = self._residue_limits(substance, food) if market == "EU" else []
        held += [(each, None) for each in residues if isinstance(each, Limit)]
        if any(isinstance(each, str) for each in residues):
            return held, "As a pesticide it needed no residue limit, in our copy of the law."
        return held, f"A limit for this substance in this food {_NOT_HELD}"

    def _residue_limits(self, substance: str, food: CoveredFood) -> list[Limit | str]:
        names, found = self._law.compiled.product_names, []
        for product in food.products:
            for position, relation in self._law.residues.find(substance):
                residue = self._law.residue(position)
                name = names.get(product, product)
                limit = residue_limit(residue, relation, product, name, food.profile)
                found.append(replace(limit, old=True) if isinstance(limit, Limit) else limit)
        return list(filter(None, found))


def _food_only(item: FoodItem) -> FoodItem:
    return FoodItem(
        item.food, item.forms, item.term, additive=item.additive, in_blend=item.in_blend
    )
