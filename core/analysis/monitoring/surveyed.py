"""Find the samples that stand for a food, and add them up."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from core.analysis.monitoring.answer import (
    Monitored,
    MonitoredResidue,
    ProgrammeCount,
    SurveySummary,
)
from core.models.food_catalogue.model import FoodCatalogue
from core.models.food_reader.reading import FoodReading
from core.models.monitoring.counts import ANY_RESIDUE, SurveyCounts
from core.models.monitoring.relatives import survey_form
from core.vocabulary.foods import FOOD_BY_ID, Food
from core.vocabulary.substances import Substance, Substances
from core.vocabulary.tables import words

FEWEST_SAMPLES = 10  # for a monitored rate
# The surveys of these take in their sorts, as rice does basmati. Other wide names do not:
# vegetable oil is not olive oil, and yardlong beans fail far more often than green beans.
_WITH_SORTS = ("rice", "cheese", "bean", "mushroom")
# Peas that are eaten with their pods are one food with shelled peas, but have their own surveys.
_PODS = frozenset({"mangetout", "mange", "snap", "snaps", "sugarsnap", "snow", "pods", "podded"})
_HERBS = "A04MA"  # in FoodEx2


@dataclass(frozen=True, slots=True)
class SurveyedFood:
    food: Food
    form: str
    is_herb: bool = False

    @property
    def stated_form(self) -> str:
        """Herbs are often traded dried, so it is said when the samples are fresh."""
        return self.form or ("fresh" if self.is_herb else "")

    @property
    def name(self) -> str:
        return f"{self.food.name} ({self.stated_form})" if self.stated_form else self.food.name


class SurveyIndex:
    """The strata of each surveyed food and form."""

    def __init__(self, counts: SurveyCounts, substances: Substances) -> None:
        self._counts, self._substances = counts, substances
        self._years = np.array([each.year for each in counts.strata])
        self._named: dict[int, Substance] = {}
        self._rows: defaultdict[str, defaultdict[str, list[int]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for at, stratum in enumerate(counts.strata):
            self._rows[stratum.food][stratum.form].append(at)
            if (parent := FOOD_BY_ID[stratum.food].parent) in _WITH_SORTS:
                self._rows[parent][stratum.form].append(at)

    def subject(self, reading: FoodReading, catalogue: FoodCatalogue) -> SurveyedFood | None:
        """Return the food and form to answer for, or None unless the reading is one food.

        A name with no form, such as "olives", takes the one form in which its food was surveyed.
        """
        if not (food := reading.food) or reading.additive:
            return None
        form = survey_form(food, reading.forms, catalogue)
        if not form and food.id == "pea" and _PODS.intersection(words(reading.text)):
            return SurveyedFood(food, "with pods")
        if part := _other_part(food, reading.terms[0], catalogue):
            return SurveyedFood(food, part)
        if not form and not reading.forms:
            plain = SurveyedFood(food, "")
            others = [each for each in self._rows[food.id] if each]
            if len(others) == 1 and self.samples(self.rows(plain)) < FEWEST_SAMPLES:
                form = others[0]
        return SurveyedFood(food, form, is_herb=_HERBS in catalogue.ancestors(food.term))

    def rows(
        self,
        subject: SurveyedFood,
        origin: str | None = None,
        programme: str | None = None,
        *,
        organic: bool = False,
    ) -> list[int]:
        """Return the positions of a food's strata. None stands for every origin or programme."""
        return [
            at
            for at in self._rows[subject.food.id].get(subject.form, ())
            if (stratum := self._counts.strata[at]).organic == organic
            and origin in (None, stratum.origin)
            and programme in (None, stratum.programme)
        ]

    def samples(self, rows: list[int]) -> int:
        return int(self._counts.samples[rows].sum())

    def count(self, rows: list[int], column: int = ANY_RESIDUE) -> ProgrammeCount:
        """Add up one column over strata of one programme."""
        return self._add_up(rows, [column])[0]

    def monitored(
        self, rows: list[int], origin: str | None, top: int = 0, *, breaches_only: bool = False
    ) -> Monitored:
        """Add up strata by programme, for the `top` commonest residues, or all if it is 0."""
        counts, by_programme = self._counts, defaultdict(list)
        for at in rows:
            by_programme[counts.strata[at].programme].append(at)
        found, tested = counts.found[rows].sum(axis=0), counts.tested[rows].sum(axis=0)
        shown = (counts.over_limit[rows].sum(axis=0) if breaches_only else found) > 0
        order = np.argsort(-(found / np.maximum(tested, 1)), kind="stable")
        columns = [at for at in order[shown[order]].tolist() if at != ANY_RESIDUE][: top or None]

        surveys, sources = [], []
        for _, own in sorted(by_programme.items()):
            any_residue, *residues = self._add_up(own, [ANY_RESIDUE, *columns])
            names = {name.casefold(): name for at in own for name in counts.surveys[at]}
            surveys.append(SurveySummary(tuple(sorted(names.values())), any_residue))
            sources.append(residues)
        found_residues = tuple(
            MonitoredResidue(self.substance(column), tuple(x for x in own if x.samples))
            for column, *own in zip(columns, *sources, strict=True)
        )
        return Monitored(origin, counts.strata[rows[0]].organic, tuple(surveys), found_residues)

    def substance(self, column: int) -> Substance:
        """Return the substance with the very name of a column, or else one made from that name."""
        if column not in self._named:
            name = self._counts.residues[column]
            known = self._substances.named(name)
            self._named[column] = known or Substance("-".join(words(name)), name)
        return self._named[column]

    def _add_up(self, rows: list[int], columns: list[int]) -> list[ProgrammeCount]:
        counts, cells, years = self._counts, np.ix_(rows, columns), self._years[rows]
        tested, found = counts.tested[cells], counts.found[cells]
        arrays = tested, found, counts.over_limit[cells], counts.no_tolerance[cells]
        totals = np.array([each.sum(axis=0) for each in arrays]).T.tolist()
        last = ((found > 0) * years[:, None]).max(axis=0).tolist()
        programme = counts.strata[rows[0]].programme
        return [
            ProgrammeCount(
                programme,
                tuple(sorted(set(years[sought > 0].tolist()))),
                samples,
                positive,
                over,
                no_tolerance,
                year or None,
            )
            for sought, (samples, positive, over, no_tolerance), year in zip(
                tested.T, totals, last, strict=True
            )
        ]


def _other_part(food: Food, term: str, catalogue: FoodCatalogue) -> str:
    """Name a term that is another product than its food in pesticide law, as beef liver is."""
    own, usual = catalogue.terms[term], catalogue.terms[food.term].pesticide_code
    if not usual or not own.pesticide_code:
        return ""
    # A group's code is the start of its members' codes, padded with zeros.
    wider, narrower = sorted(code.rstrip("0") for code in (usual, own.pesticide_code))
    return "" if narrower.startswith(wider) else own.name.lower()
