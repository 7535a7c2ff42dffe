"""The law and the team's own limits, read together."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import cache

from core.analysis.limits.answer import FoodItem, LimitCheck, LimitsFound, RegulatedHazard, Standing
from core.analysis.limits.check import check_result
from core.analysis.limits.identity import identity
from core.analysis.limits.kinds import stated_kind
from core.analysis.limits.law import fitted, law_of
from core.analysis.limits.regulated import (
    in_force,
    legal_hazards,
    with_controls,
    with_specifications,
)
from core.analysis.limits.residues import residue_limits
from core.analysis.limits.team import TeamLimits
from core.models.checkpoints import Checkpoints
from core.models.limits.limit import Limit, Market
from core.models.limits.model import LegalLimits
from core.sources.tables.dates import today
from core.vocabulary.substances import Substance
from core.vocabulary.units import convert
from core.workspace.database import Database
from core.workspace.limits.store import LimitStore

_NOT_HELD = "is not in this copy of the law, which does not mean that there is none."
_EXEMPT = "As a pesticide it needs no residue limit. No other limit is in this copy of the law."
_DEFAULT_LEVEL = 0.01  # mg/kg, by Article 18(1)(b) of Regulation (EC) No 396/2005
_FISH = "1100000"  # the product to which no residue level applies
_OVER_DEFAULT = (
    "It is not approved in the EU and is over the default level for pesticides "
    f"({_DEFAULT_LEVEL} mg/kg). Any limit of its own is not in this copy of the law."
)
_KNOWN_GAPS = {"nickel": "Regulation (EU) 2024/1987 sets nickel limits, but is not in this copy."}


class LimitBook:
    """Looks up legal limits and, given a `database`, the team's specifications.

    Make one for each question or batch: it reads the team's limits once and caches look-ups. With
    `known_by`, it leaves out whatever is not known to have applied on that date, which keeps later
    law out of a back-test.
    """

    def __init__(
        self, models: Checkpoints, database: Database | None = None, known_by: date | None = None
    ) -> None:
        self._law = law_of(models.model(LegalLimits.load), models.substances)
        self._models = models
        self._known_by, self._today = known_by, known_by or today()
        self._team = TeamLimits(LimitStore(database), self._law) if database else None
        self._own = cache(self._specified)
        self._of_items = cache(self._specified_for_items)
        self._held = cache(self._legal_limits)
        self._hazards = cache(self._legal_hazards)

    def limits(
        self, substance: str, item: FoodItem, market: Market = "EU", on: date | None = None
    ) -> LimitsFound:
        """The limits for a substance (an id or a name) in a food on a date, by default today."""
        held, reason = self._held(substance, _food_only(item), market)
        day = on or self._today
        legal = (each for each, until in held if in_force(each, until, day, self._known_by))
        if limits := (*self._own(substance, item), *legal):
            return LimitsFound(limits)
        if not reason:
            reason = f"The limit that applied on {day}" if held else "A limit for it in this food"
            reason += f" {_NOT_HELD}"
        return LimitsFound(reason=reason)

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
        own = self._own(substance, item)
        checked = check_result(own, value, unit) if own else None
        if checked and (checked.outcome or len(own) == len(found.limits)):
            return checked
        checked = LimitCheck(None, reason=found.reason, has_limits=False)
        if found.limits:
            checked = check_result(found.limits[len(own) :], value, unit)
        elif market == "EU" and self._is_over_default(substance, item, value, unit):
            checked = replace(checked, reason=_OVER_DEFAULT, may_breach=True)
        for limit in self._of_items(substance, item) if checked.outcome != "breach" else ():
            if check_result([limit], value, unit).outcome == "breach":
                reason = f"It gives no item code, but is over your limit for {limit.applies_to}"
                return LimitCheck(None, reason=f"{reason} ({limit.level}).", may_breach=True)
        return checked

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
            replace(each, limits=self._legal(each.name, item))
            if each.controls and not each.limits
            else each
            for each in hazards.values()
        )
        own = self._team.specifications(item) if self._team else ()
        every = with_specifications(complete, own, self._law)
        return tuple(sorted(every, key=lambda h: (not h.controls, h.general, not h.direct)))

    def provisions(self, substance: str, market: Market = "EU") -> list[Limit]:
        """Today's legal limits for a substance in any food, apart from the EU's for pesticides."""
        return [
            each.limit
            for each, _ in self._law.provisions.find(substance)
            if each.limit.market == market
            and in_force(each.limit, each.until, self._today, self._known_by)
        ]

    def names(self, substance: str) -> bool:
        """Whether the law or the team's imports hold any limit for a substance."""
        in_law = self._law.provisions.find(substance) or self._law.residues.find(substance)
        return bool(in_law or (self._team and self._team.names(substance)))

    def standing(self, substance: str) -> Standing | None:
        """Whether EU law bans a drug or approves a pesticide. None if it is on neither list."""
        return self._law.standing(substance)

    def is_banned(self, substance: Substance) -> bool:
        """Whether it is a banned drug. One that the vocabulary lacks is looked up by its name."""
        return "banned drug" in (self.standing(substance.id), self.standing(substance.name))

    def _is_over_default(self, name: str, item: FoodItem, value: float | None, unit: str) -> bool:
        """The EU's list of unapproved substances also holds others than residues, as caffeine."""
        food, level = self._law.covered(item), convert(value or 0, unit, "mg/kg")
        if not (food and set(food.products) - {_FISH} and level and level > _DEFAULT_LEVEL):
            return False
        substances = self._models.substances
        at = substances.position(name)
        known = substances.resolve(name) if at is None else substances[at]
        kind = stated_kind(known, self._models) if known else ""
        return kind == "pesticide" and self.standing(name) == "unapproved pesticide"

    def _specified_for_items(self, substance: str, item: FoodItem) -> list[Limit]:
        if not self._team or item.code or self._own(substance, item):
            return []
        return self._team.specified_for_items(substance, item)

    def _legal(self, substance: str, item: FoodItem) -> tuple[Limit, ...]:
        return self.limits(substance, item).limits[len(self._own(substance, item)) :]

    def _specified(self, substance: str, item: FoodItem) -> tuple[Limit, ...]:
        return tuple(self._team.specified(substance, item)) if self._team else ()

    def _legal_hazards(self, item: FoodItem, market: Market) -> dict[str, RegulatedHazard]:
        food = self._law.covered(item)
        return legal_hazards(self._law, food, market, self._today, self._known_by) if food else {}

    def _legal_limits(
        self, substance: str, item: FoodItem, market: Market
    ) -> tuple[list[tuple[Limit, date | None]], str]:
        """The limits of every date with the days that they end, and any known reason for none."""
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
        exempt, gap = False, ""
        if market == "EU":
            residues, exempt = residue_limits(self._law, self._team, substance, food)
            held += residues
            gap = _KNOWN_GAPS.get(identity(substance, self._law.substances), "")
        held.sort(key=lambda each: (each[0].fit == "raw commodity", each[0].special_use))
        return (
            held,
            _EXEMPT if exempt else gap,
        )


def _food_only(item: FoodItem) -> FoodItem:
    return FoodItem(
        item.food, item.forms, item.term, additive=item.additive, in_blend=item.in_blend
    )
