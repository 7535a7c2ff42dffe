"""Judge a result: absent, within its limit, a breach, or found with no limit known.

The result's own limit and verdict come first, then the team's specification, then the law. A
lab's looser limit makes no pass of a level that is over either of those. An outcome is worked out
whenever it is read, so a specification applies to earlier results too.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

import sqlalchemy as sa

from core.analysis.observations.catalogue import catalogue
from core.analysis.observations.tested_food import FoodItems
from core.models.checkpoints import Checkpoints
from core.vocabulary.substances import Substance
from core.vocabulary.units import convert, without_log
from core.workspace.database import Database
from core.workspace.entries import Observation
from core.workspace.food_corrections.schema import food_corrections
from core.workspace.observations.standing import StoredResult
from core.workspace.observations.store import Observations, Search

if TYPE_CHECKING:
    from core.analysis.limits.book import LimitBook

ResultOutcome = Literal["absent", "within", "breach", "found"]
LimitSource = Literal["file", "specification", "law", ""]


class Judgement(NamedTuple):
    """A result's outcome, and the limit that decided it."""

    outcome: ResultOutcome
    limit: float | None = None  # 0 if the substance must be absent
    unit: str = ""  # of the limit
    share: float | None = None  # the level divided by the limit
    source: LimitSource = ""  # "file" is the result's own limit or verdict, from a file or a form
    citation: str = ""
    limit_year: int | None = None  # set for a pesticide limit that may have been lowered since
    note: str = ""  # a sentence on why no limit decides, or on what disagrees
    overrules_pass: bool = False  # it passed its own limit, but is over the specification or law
    has_limits: bool = False  # limits are held, though none decides
    may_breach: bool = False  # it is not judged, and is not under every limit that could hold

    @property
    def old_limit(self) -> bool:
        return self.limit_year is not None

    @property
    def limit_text(self) -> str:
        """For example "2 mg/kg" or "must be absent". Empty if no limit is known."""
        if self.limit is None:
            return ""
        return amount(self.limit, self.unit) if self.limit else "must be absent"

    @property
    def label(self) -> str:
        """The outcome in a few words, such as "breach" or "within the limit of 2022"."""
        if self.outcome == "found" and self.may_breach:
            return "found, may be over a limit"
        if self.outcome == "found":
            is_limited = self.has_limits or self.limit is not None
            return "found, not judged" if is_limited else "found, no limit known"
        if self.outcome == "within":
            return (
                f"within the limit of {self.limit_year}" if self.old_limit else "within the limit"
            )
        return self.outcome

    @property
    def basis(self) -> str:
        """Where the limit comes from, followed by the note."""
        source = self.citation
        if self.source == "file" and self.outcome != "absent":
            source = (
                "The lab's verdict" if self.limit is None else "The limit given with the result"
            )
        return ". ".join(filter(None, [source, self.note]))

    @property
    def text(self) -> str:
        """The outcome with its limit, such as "breach (limit: 2 mg/kg)"."""
        if self.outcome == "absent" or not self.source:
            return self.label
        if self.limit is None:
            return f"{self.label} (by the lab's verdict)"
        source = f"; {self.citation}" if self.citation else ""
        name = "" if self.outcome == "within" else "limit: "
        return f"{self.label} ({name}{self.limit_text}{source})"


def amount(value: float, unit: str) -> str:
    """A level with its unit, such as "0.52 mg/kg", with no mark between thousands."""
    return f"{value:.10g} {unit}".strip()


def judging_version(database: Database) -> Hashable:
    """Changes whenever a stored result could be judged otherwise than before."""
    from core.workspace.limits.store import limits_version  # most answers need no limits

    corrections = database.rows(sa.select(sa.func.max(food_corrections.c.id)))
    return limits_version(database), *corrections


class Judge:
    """Judges results against one state of the workspace. Make one for a question or a batch."""

    def __init__(self, database: Database, models: Checkpoints) -> None:
        self._database, self._models = database, models
        self._names = catalogue(database, models.substances)
        self.foods = FoodItems(database, models)

    @cached_property
    def _book(self) -> "LimitBook":
        from core.analysis.limits.book import LimitBook  # most answers need no limits

        return LimitBook(self._models, self._database)

    def substance(self, result: StoredResult) -> Substance:
        """What the result's stored words stand for in today's vocabulary."""
        if result.substance not in self._names.by_digest:  # it was first entered just now
            self._names = catalogue(self._database, self._models.substances)
        return self._names.by_digest[result.substance].substance

    def judge(self, result: StoredResult, substance: str = "") -> Judgement:
        """`substance` is the name or id of the substance, for a result that is not stored yet."""
        if not result.present:
            return _absence(result)
        own = _by_own_limit(result)
        if own and own.outcome == "breach":
            return own
        held = self._by_held_limits(result, substance or self._name(result))
        if own and held.outcome != "breach":
            return own  # if its own limit cannot be compared, another limit must not pass it
        if not (own and own.outcome == "within"):
            return held
        is_banned = self._book.standing(substance or self._name(result)) == "banned drug"
        if own.limit and held.source == "law" and is_banned:
            held = held._replace(note=_REFERENCE_POINT)
        return _overruling(own, held)

    def is_banned(self, substance: Substance) -> bool:
        return self._book.is_banned(substance)

    def _name(self, result: StoredResult) -> str:
        substance = self.substance(result)
        return substance.id if self._names.by_digest[result.substance].known else substance.name

    def _by_held_limits(self, result: StoredResult, substance: str) -> Judgement:
        """Judge a find by the team's specification or else the law, whatever its file says."""
        item = self.foods.of(result)
        check = self._book.check(substance, item, result.level, result.unit, on=result.date)
        if not (check.outcome and (limit := check.limit)):
            return Judgement(
                "found",
                note=check.reason or "",
                has_limits=check.has_limits,
                may_breach=check.may_breach,
            )
        if result.at_least and check.outcome == "within":
            return Judgement("found", note=_LOWER_BOUND, has_limits=True, may_breach=True)
        return Judgement(
            check.outcome,
            limit.value or 0.0,
            _unit_with_basis(limit.unit, limit.basis) if limit.value else "",
            check.share,
            "specification" if limit.kind == "specification" else "law",
            limit.citation,
            limit.as_of.year if limit.old else None,
            f"Its conditions: {limit.conditions}." if limit.conditions else "",
        )


def judged(
    observations: Sequence[Observation], database: Database, models: Checkpoints
) -> list[tuple[Observation, Substance, Judgement]]:
    """Each observation, with today's substance for its words and its outcome."""
    judge, results = Judge(database, models), list(map(StoredResult.of, observations))
    judge.foods.read_names(each for each in results if each.present)
    pairs = zip(observations, results, strict=True)
    return [(each, judge.substance(result), judge.judge(result)) for each, result in pairs]


def only_breaches(search: Search, database: Database, models: Checkpoints) -> Search:
    """Narrow a search to the standing observations that are breaches."""
    found = Observations(database).results(replace(search, present=True))
    judge = Judge(database, models)
    judge.foods.read_names(found)
    breaches = (each.id for each in found if judge.judge(each).outcome == "breach")
    return replace(search, numbers=tuple(breaches))


_REFERENCE_POINT = (
    "The lab's limit may be the EU's reference point for action, under which a lot may be sold."
)
_LOWER_BOUND = "The level is only a lower bound, so it may be over the limit."


def _overruling(own: Judgement, held: Judgement) -> Judgement:
    """The outcome of a result that passed its own limit, and is over the specification or law.

    The lab may know better than an old limit, or one with conditions, so neither makes a breach.
    """
    passed = f"the lab's limit of {own.limit_text}" if own.limit else "by the lab's verdict"
    fault = f"is over {held.limit_text}" if held.limit else held.limit_text
    note = f"It passed {passed}, but {fault}. {held.note}".strip()
    is_sure = not (held.old_limit or held.note)
    outcome: ResultOutcome = "breach" if is_sure else "found"
    return held._replace(outcome=outcome, note=note, overrules_pass=True, may_breach=not is_sure)


def _unit_with_basis(unit: str, basis: str) -> str:
    return unit if basis in unit else f"{unit} {basis}"


def _share_of_own_limit(value: float | None, result: StoredResult) -> float | None:
    """`value`, which is in the result's unit, divided by the result's own limit."""
    if value is None or not result.limit:
        return None
    limit, limit_unit = without_log(result.limit, result.limit_unit or result.unit)
    level, unit = without_log(value, result.unit)
    converted = level if unit == limit_unit else convert(level, unit, limit_unit)
    return None if converted is None else converted / limit


def _absence(result: StoredResult) -> Judgement:
    note = ""
    if result.verdict == "fail":
        note = "The lab failed this sample, though nothing was found."
    elif result.loq and (_share_of_own_limit(result.loq, result) or 0) > 1:
        note = "The test cannot detect a level as low as the limit."
    return _absent(result.limit, result.limit_unit or result.unit, note)


@lru_cache(maxsize=1024)  # most results are absences, and few of them differ
def _absent(limit: float | None, unit: str, note: str) -> Judgement:
    if limit is None:
        return Judgement("absent", note=note)
    return Judgement("absent", limit, unit, source="file", note=note)


def _by_own_limit(result: StoredResult) -> Judgement | None:
    """Judge a find by its own limit and verdict. Where the two disagree, it is a breach."""
    if result.limit is None and not result.verdict:
        return None
    share = _share_of_own_limit(result.level, result)
    over = result.limit == 0 or (
        share is not None and (share >= 1 if result.at_least else share > 1)
    )
    outcome: ResultOutcome = "found"
    note = ""
    if over or result.verdict == "fail":
        outcome = "breach"
        if result.verdict == "pass":
            note = "The lab passed it, but it is over the limit given with it."
    elif result.verdict == "pass" or (share is not None and not result.at_least):
        outcome = "within"
    elif result.level is None:
        note = "It has no level to compare with its limit."
    elif share is None:
        note = "Its level cannot be converted to the unit of its limit."
    else:
        note = _LOWER_BOUND
    if result.at_least and outcome != "breach":
        share = None
    unit = result.limit_unit or result.unit
    return Judgement(
        outcome, result.limit, unit, share, "file", note=note, may_breach=outcome == "found"
    )
