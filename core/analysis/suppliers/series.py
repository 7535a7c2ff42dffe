"""The lots of one material from one supplier that were tested for one substance."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Literal, NamedTuple

from core.analysis.observations.outcomes import Judgement, amount
from core.analysis.suppliers.matching import Match
from core.vocabulary.substances import Substance
from core.wording import counted
from core.workspace.observations.standing import StoredResult

Frequency = Literal["more", "same", "less"]
_SEVERITY = {"absent": 0, "within": 1, "found": 2, "breach": 3}


class LotResult(NamedTuple):
    """The worst result of one lot. An observation that names no lot is a lot of its own."""

    result: StoredResult
    judgement: Judgement

    @property
    def level(self) -> float | None:
        return self.result.level

    @property
    def unit(self) -> str:
        return self.result.unit

    @property
    def date(self) -> datetime.date:
        return self.result.date

    @property
    def level_text(self) -> str:
        """For example "2300 mg/kg", ">1000 cfu/g", "present" or "absent"."""
        if self.level is None:
            return "present" if self.result.present else "absent"
        return (">" if self.result.at_least else "") + amount(self.level, self.unit)


class FrequencyAdvice(NamedTuple):
    frequency: Frequency  # how often to test, against now
    reason: str
    warning: str = ""  # a sentence, if levels are near the limit or heading for it


@dataclass(frozen=True, slots=True)
class ResultSeries:
    """Counts are of lots."""

    substance: Substance
    match: Match
    supplier: str  # as the latest result wrote it; empty if none is stated
    history: tuple[LotResult, ...]  # oldest first; for match "other", only breaches and finds
    frequency: Frequency
    reason: str  # for the frequency
    warning: str

    @property
    def lots(self) -> int:
        return len(self.history)

    @property
    def absent(self) -> int:
        return len(self._with("absent"))

    @property
    def within(self) -> int:
        return len(self._with("within"))

    @property
    def breaches(self) -> int:
        return len(self._with("breach"))

    @property
    def found(self) -> int:
        """Lots with a find for which no limit is known."""
        return len(self._with("found"))

    @property
    def may_breach(self) -> bool:
        """Whether the latest lot was not judged, and may be over a limit."""
        return self.history[-1].judgement.may_breach

    @property
    def last_tested(self) -> datetime.date:
        return self.history[-1].date

    @property
    def last_breach(self) -> datetime.date | None:
        return max((each.date for each in self._with("breach")), default=None)

    @property
    def last_found(self) -> datetime.date | None:
        return max((each.date for each in self._with("found")), default=None)

    @property
    def worst(self) -> LotResult | None:
        """The worst outcome's highest level. None if the substance was always absent."""
        worst = max(reversed(self.history), key=severity)
        return worst if worst.result.present else None

    @property
    def old_limit(self) -> bool:
        """Whether any pass rests on a pesticide limit that may have been lowered since."""
        return any(each.judgement.old_limit for each in self._with("within"))

    @property
    def summary(self) -> str:
        """A sentence on the lots, with the worst level and its limit."""
        name, lots, worst = self.substance.name, counted(self.lots, "lot"), self.worst
        source = f" from {self.supplier}" if self.supplier else ""
        if worst is None:
            return f"{name}: absent in {lots}{source}, last tested on {self.last_tested}."
        judgement = worst.judgement
        count = len(self._with(judgement.outcome))
        where = counted(count, "lot") if self.match == "other" else f"{count:,} of {lots}"
        level = (
            worst.level_text if worst.level is None or count == 1 else f"up to {worst.level_text}"
        )
        limit = f" (limit: {judgement.limit_text})" if judgement.limit is not None else ""
        return f"{name}: {judgement.label} in {where}{source}, {level} on {worst.date}{limit}."

    def _with(self, outcome: str) -> list[LotResult]:
        return [each for each in self.history if each.judgement.outcome == outcome]


def severity(lot: LotResult) -> tuple[int, float, float]:
    """Orders results from an absence to the largest breach."""
    return _SEVERITY[lot.judgement.outcome], lot.judgement.share or 0, lot.result.level or 0


def lot_history(results: Sequence[LotResult]) -> tuple[LotResult, ...]:
    """The worst result of each lot, oldest first. A retest does not clear a breach."""
    if len(results) == 1:
        return tuple(results)
    lots: dict[object, LotResult] = {}
    for each in results:
        key = each.result.lot.casefold() or each.result.id
        if key not in lots or (severity(each), each.date) > (severity(lots[key]), lots[key].date):
            lots[key] = each
    return tuple(sorted(lots.values(), key=attrgetter("result.date", "result.id")))
