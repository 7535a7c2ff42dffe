"""What the team's own results mean for one line of a material's plan."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from core.analysis.control_plan.families import Family
from core.analysis.suppliers.material_results import ResultSeries

LEADS_FOR_DAYS = 730
# The likelihood after a find with no limit known. Traces of metals are in every food.
_AFTER_A_FIND = {"allergen": 4, "heavy metal": 1}
# These come from what a supplier does, and not from the luck of one lot or source.
PRACTICES = ("veterinary drug", "pesticide", "illegal dye", "additive", "fraud")
AFTER_A_SUPPLIERS_FAILURE = 4
SHOWN = 3  # series of results, in a line's note


@dataclass(frozen=True, slots=True)
class OwnEvidence:
    """A material's results for one family of hazards."""

    family: Family
    series: Sequence[ResultSeries]  # of this material, or of its food with no supplier stated
    elsewhere: Sequence[ResultSeries]  # breaches and finds from other suppliers or origins
    prohibited: bool  # any find is as bad as a breach
    of_supplier: Sequence[ResultSeries] = ()  # its other items' recent failures of PRACTICES
    apart: Sequence[ResultSeries] = ()  # of members that have a line of their own

    @property
    def observed(self) -> bool:
        """Whether these results alone earn the family a line."""
        return bool(self.found or self.warning or self.of_supplier)

    @property
    def found(self) -> bool:
        """A result within its limit is no find."""
        return any(each.breaches or each.found for each in self.series)

    @property
    def last_failure(self) -> date | None:
        """The date of the latest breach, or find of something prohibited."""
        days = (last_failure(each, self.prohibited) for each in self.series)
        return max(filter(None, days), default=None)

    def leads(self, today: date) -> bool:
        """Passes do not clear a failure. Only time does."""
        return is_recent(self.last_failure, today)

    def likelihood(self, today: date) -> int:
        """The least likelihood that these results earn. Passes earn none."""
        if self.leads(today):
            return 5
        if self.of_supplier:
            return AFTER_A_SUPPLIERS_FAILURE
        if self.last_failure:
            return 3
        if any(is_recent(each.last_found, today) for each in self.series):
            return _AFTER_A_FIND.get(self.family.kind, 3)
        return 1

    @property
    def frequency(self) -> Literal["more", "same", "less"]:
        wishes = {each.frequency for each in self.series}
        if self.of_supplier:
            wishes.add("same")
        return "more" if "more" in wishes else "less" if wishes == {"less"} else "same"

    @property
    def warning(self) -> str:
        return " ".join(each.warning for each in self.series if each.warning)

    @property
    def note(self) -> str:
        worst = sorted(self.series, key=lambda each: (-each.breaches, -each.found))[:SHOWN]
        sentences = [each.summary for each in worst]
        if len(self.series) > SHOWN:
            sentences.append(f"There are results for {len(self.series) - SHOWN:,} more.")
        sentences += [f"On a line of its own: {each.summary}" for each in self.apart[:SHOWN]]
        sentences += [
            f"Another item from this supplier failed: {each.summary}"
            for each in self.of_supplier[:SHOWN]
        ]
        sentences += [
            f"From another supplier, origin or item, which moves no rating: {each.summary}"
            for each in self.elsewhere[:1]
        ]
        return " ".join(filter(None, [*sentences, self.warning]))


def last_failure(series: ResultSeries, prohibited: bool) -> date | None:
    """The date of the latest breach, or of the latest find if the substance is `prohibited`."""
    days = series.last_breach, series.last_found if prohibited else None
    return max(filter(None, days), default=None)


def is_recent(day: date | None, today: date) -> bool:
    return bool(day and (today - day).days <= LEADS_FOR_DAYS)
