"""The hazards that notifications report, and that the ranker predicts, summed by family."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial

import numpy as np

from core.analysis.control_plan import ratings
from core.analysis.control_plan.families import Family, family_of, hazard_of, singled_out
from core.analysis.control_plan.finding import Basis, Finding
from core.analysis.control_plan.textbook import SEPARATED_FORMS, is_separated
from core.analysis.food.names import reading_of
from core.analysis.food.ranking import hazard_matrix, record_of
from core.arrays import Ints
from core.models.checkpoints import Checkpoints
from core.models.food_reader.reading import FoodReading
from core.models.hazards.hazard_kinds import KINDS
from core.models.hazards.packaging import PackagingHazards, PackagingRecord
from core.vocabulary.foods import FOOD_BY_ID, Food, is_specific
from core.vocabulary.hazard_families import hazard_family
from core.vocabulary.substances import Substance
from core.wording import counted, listed

# The least predicted share for a line with no other basis. The experiment `control_plan` chooses
# it on its validation years, and a test fails if a rerun finds a clearly better one.
PREDICTED_BAR = 0.20
SEVERE = 4
# A record is real from either of two numbers of reports, each with a share of the notifications.
_SEVERE_RECORD = (3, 0.02), (5, 0.005)
_OTHER_RECORD = (3, 0.05), (20, 0.02)
RECENT_YEARS = 10  # a record that ended longer ago puts no line in a plan
# A banned drug or dye with so many reports from the origin has at least this likelihood. Any find
# rejects a lot, and its share is small wherever the food has a long record of other hazards.
BANNED_REPORTS, BANNED_LIKELIHOOD = 3, 2
NAMED = 5  # members of a family
# What a product keeps from its raw commodity. Pressing or washing out leaves microbes behind.
_CHEMICAL = frozenset({"mycotoxin", "heavy metal", "natural toxin", "chemical contaminant"})
_CARRIED = _CHEMICAL | {"pathogen", "pesticide", "illegal dye", "veterinary drug"}

Query = tuple[FoodReading, str | None]


def is_real_record(reports: int, notifications: int, family: Family) -> bool:
    """Whether so many reports, among a food's notifications, earn a family a line.

    Allergens are severe, but their stray reports are mostly of dishes named after the food.
    """
    severe = family.severity >= SEVERE and family.kind != "allergen"
    return _reaches(_SEVERE_RECORD if severe else _OTHER_RECORD, reports, notifications)


def _reaches(bars: Iterable[tuple[int, float]], reports: int, notifications: int) -> bool:
    return any(reports >= max(fewest, share * notifications) for fewest, share in bars)


def relatives(part: FoodReading) -> list[Food]:
    """The food's raw commodity and its parent, whose records also speak for it."""
    ids = (part.food.raw, part.food.parent) if part.food else ()
    return [FOOD_BY_ID[each] for each in dict.fromkeys(ids) if each]


def carries_over(part: FoodReading, kind: str) -> bool:
    """Whether a kind of hazard in a raw commodity may still be in this product of it."""
    return kind in (_CHEMICAL if SEPARATED_FORMS.intersection(part.forms) else _CARRIED)


class Notifications:
    """The record and the prediction for a batch of readings, each with one food or none."""

    def __init__(self, queries: Iterable[Query], models: Checkpoints, bar: float) -> None:
        self._models, self._bar = models, bar
        asked = dict.fromkeys(queries)
        related = {food for part, _ in asked for food in relatives(part)}
        as_query: dict[Food, Query] = {food: (reading_of([food], models), None) for food in related}
        asked |= dict.fromkeys(as_query.values())
        self._rows = {query: at for at, query in enumerate(asked)}
        self._related_rows = {food: self._rows[query] for food, query in as_query.items()}
        self._matrix = matrix = hazard_matrix(list(asked), models)
        self._record = cache(partial(record_of, models=models))
        self._real_records: dict[Food, list[Family]] = {}
        self._first_year = int(models.cutoff[:4]) - RECENT_YEARS + 1
        self._kinds: dict[str, str] = {}
        self._columns: dict[str, list[int]] = defaultdict(list)  # of a family or of one member
        families: dict[str, Family] = {}
        for column, (at, kind) in enumerate(zip(matrix.hazards, matrix.kinds, strict=True)):
            hazard = models.substances[at]
            self._kinds[hazard.id] = KINDS[kind]
            family = family_of(hazard, KINDS[kind], models.substances)
            families.setdefault(family.hazard.id, family)
            for key in {family.hazard.id, hazard_of(hazard.name, hazard.id, models.substances).id}:
                self._columns[key].append(column)
        self.families = [family for family in families.values() if family.test]
        member = np.zeros((len(matrix.hazards), len(self.families)), dtype=np.float32)
        for at, family in enumerate(self.families):
            member[self._columns[family.hazard.id], at] = 1
        self._shares = -np.expm1(np.log1p(-np.minimum(matrix.probabilities, 0.9999)) @ member)
        self._reports = matrix.reported.astype(np.float32) @ member

    def kind(self, hazard: Substance, otherwise: str = "other") -> str:
        return self._kinds.get(hazard_family(hazard, self._models.substances).id, otherwise)

    def line_for(self, hazard: Substance) -> Family:
        """What a line is about if this very hazard is to have one."""
        return singled_out(hazard, self.kind(hazard), self._models.substances)

    def likeliest(self, query: Query) -> Iterator[Family]:
        """Every family with a predicted share, the largest first."""
        shares = self._shares[self._rows[query]]
        return (self.families[at] for at in np.argsort(-shares, kind="stable") if shares[at] > 0)

    def entering(self, query: Query) -> Iterator[Family]:
        """The families whose record or prediction earns them a line."""
        part, row = query[0], self._rows[query]
        for at in np.flatnonzero(self._shares[row] >= self._bar):
            yield self.families[at]
        for family in self._with_real_record(part.food, row):
            if not is_separated(part) or carries_over(part, family.kind):
                yield family
        if part.kind == "packaging":
            total = self._packaging(part).notifications
            for at in np.flatnonzero(self._reports[row] > 0):
                if _reaches(_OTHER_RECORD, int(self._reports[row, at]), total):
                    yield self.families[at]
        for food in relatives(part):
            for family in self._with_real_record(food, self._related_rows[food]):
                if family.severity >= SEVERE and carries_over(part, family.kind):
                    yield family

    def finding(self, query: Query, family: Family) -> Finding:
        """The figures for a family, whether or not they earn it a line."""
        (part, origin), row = query, self._rows[query]
        columns = np.array(self._columns.get(family.hazard.id, ()), dtype=int)
        if not len(columns):
            return Finding(family)
        share = float(1 - np.prod(1 - self._matrix.probabilities[row, columns]))
        finding = self._reported(family, part.food, row, columns, origin)
        size, from_origin = self._record_size(part.food, origin)
        if part.kind == "packaging" and (reports := int(self._matrix.reported[row, columns].sum())):
            total = counted(self._packaging(part).notifications, "notification")
            sentence = (
                f"{counted(reports, 'report')} among {total} of such articles and kitchenware."
            )
            finding = Finding(family, 1, frozenset({"reported"}), (sentence,), reports=reports)
        for food in relatives(part) if carries_over(part, family.kind) else ():
            related = self._reported(family, food, self._related_rows[food], columns, origin)
            if related.reports:
                finding = finding.joined(related)
                more, more_from_origin = self._record_size(food, origin)
                size, from_origin = size + more, from_origin + more_from_origin
        likelihood = ratings.likelihood(share, size, from_origin if origin else None)
        predicted: set[Basis] = {"predicted"} if share >= self._bar else set()
        sentences = finding.sentences
        if predicted and not finding.reports:
            sentences = ("Not reported in this food, but predicted from similar foods.",)
        if likelihood < ratings.level(share, ratings.SHARE_BANDS):
            where = f" from {origin}" if origin and from_origin < size else ""
            sentences = (*sentences, f"The small record{where} caps its likelihood.")
        if likelihood < BANNED_LIKELIHOOD and self._is_misused(family, query, columns):
            likelihood = BANNED_LIKELIHOOD
            sentences = (*sentences, f"It is banned, and repeatedly reported from {origin}.")
        return replace(
            finding,
            likelihood=likelihood,
            share=share or None,
            sources=finding.sources | predicted,
            sentences=sentences,
        )

    def _is_misused(self, family: Family, query: Query, columns: Ints) -> bool:
        """Whether a banned drug or dye has a lasting record in this food from this origin."""
        part, origin = query
        if not (origin and part.food and family.prohibited) or family.kind == "pathogen":
            return False
        record, members = self._record(part.food), self._matrix.hazards[columns].tolist()
        recent = (at for at in members if record.last_year.get(at, 0) >= self._first_year)
        return sum(record.from_origin.get((at, origin), 0) for at in recent) >= BANNED_REPORTS

    def _packaging(self, part: FoodReading) -> PackagingRecord:
        return self._models.model(PackagingHazards.load).record(part.forms)

    def _record_size(self, food: Food | None, origin: str | None) -> tuple[int, int]:
        """The remainder of a category, such as "other spices", has no record of its own."""
        if not (food and is_specific(food)):
            return 0, 0
        record = self._record(food)
        return record.incidents, record.origins.get(origin or "", 0)

    def _with_real_record(self, food: Food | None, row: int) -> list[Family]:
        """The counts in `row` are the food's, whatever the row's origin and forms."""
        if not (food and is_specific(food)):
            return []
        if food not in self._real_records:
            self._real_records[food] = list(self._find_real_records(food, row))
        return self._real_records[food]

    def _find_real_records(self, food: Food, row: int) -> Iterator[Family]:
        record = self._record(food)
        for at in np.flatnonzero(self._reports[row] > 0):
            family = self.families[at]
            if is_real_record(int(self._reports[row, at]), record.incidents, family):
                members = self._matrix.hazards[self._columns[family.hazard.id]].tolist()
                if max(record.last_year.get(each, 0) for each in members) >= self._first_year:
                    yield family

    def _reported(
        self, family: Family, food: Food | None, row: int, columns: Ints, origin: str | None
    ) -> Finding:
        counts = self._matrix.reported[row, columns]
        if not (food and counts.any()):
            return Finding(family)
        order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        positions = self._matrix.hazards[columns[order]].tolist()
        record, substances = self._record(food), self._models.substances
        reports = int(counts.sum())
        # One notification may name several hazards of a line, so their counts are not added up.
        is_single = len(positions) == 1
        sentence = f"{counted(reports, 'report') if is_single else 'Reported'} in {food.name}"
        if origin:
            from_origin = sum(record.from_origin.get((at, origin), 0) for at in positions)
            some = from_origin if is_single else "some"
            sentence += f" ({some if from_origin else 'none'} from {origin})"
        last_year = max(record.last_year.get(at, 0) for at in positions)
        sentence += f", among {counted(record.incidents, 'notification')}, last in {last_year}"
        named = list(zip(positions[:NAMED], counts[order].tolist(), strict=False))
        if [substances[at].id for at, _ in named] == [family.hazard.id]:
            named = record.members.get(positions[0], Counter()).most_common(NAMED)
            lead = ", including"
        else:
            lead = ":"
        if named:
            counts_named = [f"{substances[at].name} ({count})" for at, count in named]
            more = [f"{len(positions) - NAMED} more"] if len(positions) > NAMED else []
            sentence += f"{lead} {listed([*counts_named, *more])}"
        members = tuple(substances[at] for at, _ in named) or (family.hazard,)
        references = tuple(record.references.get(positions[0], ())[:3])
        return Finding(
            family,
            sources=frozenset({"reported"}),
            sentences=(f"{sentence}.",),
            reports=reports,
            references=references,
            members=members,
        )
