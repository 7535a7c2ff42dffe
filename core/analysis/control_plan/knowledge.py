"""Everything public that is known of a material's hazards, and which of them earn a line."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice

from core.analysis.control_plan import textbook
from core.analysis.control_plan.families import Family, family_of, hazard_named
from core.analysis.control_plan.finding import Finding, by_hazard
from core.analysis.control_plan.fraud import fraud_findings
from core.analysis.control_plan.law import food_item, regulated_findings
from core.analysis.control_plan.notifications import PREDICTED_BAR, Notifications, Query
from core.analysis.control_plan.ratings import READY_TO_EAT
from core.analysis.control_plan.recalls import recall_findings
from core.analysis.control_plan.surveys import SurveyFindings
from core.analysis.incidents.recalls import recall_counts
from core.analysis.limits.book import LimitBook
from core.analysis.materials.reading import ReadRow
from core.models.checkpoints import Checkpoints
from core.models.food_catalogue.model import FoodCatalogue
from core.models.food_reader.reading import FoodReading
from core.vocabulary.foods import is_specific
from core.vocabulary.substances import Substance

# Each source gives findings, and says of each whether it is enough for a line.
Offered = list[tuple[Finding, bool]]

_MIGRATING = ("chemical contaminant", "heavy metal", "composition", "additive", "other")
_RESIDUES = ("pesticide", "veterinary drug")
_LISTERIA = "Listeria monocytogenes"
_READY_TO_EAT = ("Salmonella", _LISTERIA)
# Listeria is limited and notified in ready-to-eat food, so the record of a meat or fish is that of
# its smoked, cured and cooked forms. The cap is not 1, since the raw food may be eaten as it is.
LISTERIA_WHEN_RAW = 2
# These are eaten uncooked, and the food reader has no form for them.
_EATEN_UNCOOKED = re.compile(
    r"\b(?:cured|salted|marinated|mariniert\w*|gemarineerde?|marin[ée]e?s|gravlax|gravadlax|gravad"
    r"|graved|maatjes|matjes|sushi|sashimi|saku|poke|tartare?|carpaccio|ceviche|tataki"
    r"|rte|ready.to.eat)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class MaterialFindings:
    planned: dict[str, Finding]  # by the id of the family's hazard
    fraud: list[Finding]  # every family of adulterants, whether or not it is planned


class HazardEvidence:
    """The law, records, surveys, prediction and textbook rules for a batch of rows.

    `without_rules` names textbook rules to leave out. `before` hides later recalls and surveys.
    """

    def __init__(
        self,
        rows: Sequence[ReadRow],
        models: Checkpoints,
        book: LimitBook,
        without_rules: Collection[str] = (),
        *,
        bar: float = PREDICTED_BAR,
        before: date | None = None,
    ) -> None:
        self._models, self._book, self._without_rules = models, book, without_rules
        queries = [query for row in rows for query in _queries(row)]
        self.notifications = Notifications(queries, models, bar)
        foods = sorted({part.food.id for part, _ in queries if part.food})
        self._recalls = recall_counts(foods, models, before=before)
        self._surveys = SurveyFindings(queries, models, before)
        self._of_part: dict[FoodReading, Offered] = {}
        self._of_query: dict[tuple[Query, Family], Finding] = {}

    def findings(
        self, row: ReadRow, required: Sequence[Family] = (), likeliest: int = 0
    ) -> MaterialFindings:
        """A material's findings. It also gets the `required` families and its `likeliest` ones."""
        queries = _queries(row)
        offered = [pair for part in row.parts for pair in self._offered(part, row)]
        offered += [pair for query in queries for pair in self._surveys.offered(query)]
        families = [finding.family for finding, enough in offered if enough]
        for query in queries:
            families += self.notifications.entering(query)
        tags = {tag for part in row.parts for tag in self._tags(part)}
        sterile = bool(row.reading and "canned" in row.reading.forms)

        def is_hazard(family: Family) -> bool:
            if sterile and family.microbiological:
                return False
            return textbook.can_be_hazard(family.hazard.name, tags)

        families = list(filter(is_hazard, families))
        asked_for = [
            family
            for query in (queries if likeliest else ())
            for family in islice(filter(is_hazard, self.notifications.likeliest(query)), likeliest)
        ]
        chosen = {family.hazard.id: family for family in (*families, *asked_for, *required)}
        planned = by_hazard(
            [
                *(Finding(family) for family in chosen.values()),
                *(Finding(family, sources=frozenset({"predicted"})) for family in asked_for),
                *(self._finding(query, family) for query in queries for family in chosen.values()),
                *(finding for finding, _ in offered if finding.hazard.id in chosen),
            ]
        )
        for key, finding in planned.items():
            # The law's list for a food names no single pesticide or drug.
            if not finding.limits and (finding.kind in _RESIDUES or finding.family in required):
                items = (food_item(part, row) for part in row.parts)
                limits = (x for item in items for x in self._book.limits(key, item).limits)
                planned[key] = replace(
                    finding, limits=tuple(x for x in limits if x.general_or_ready_to_eat)
                )
            if row.kind == "packaging" and finding.kind in _MIGRATING:
                family = replace(finding.family, test="Migration")
                planned[key] = replace(planned[key], family=family)
            if finding.hazard.name == _LISTERIA and self._is_sold_raw(row):
                planned[key] = _capped_when_raw(planned[key])
        fraud = by_hazard(finding for finding, _ in offered if finding.kind == "fraud")
        return MaterialFindings(planned, list(fraud.values()))

    def _is_sold_raw(self, row: ReadRow) -> bool:
        if row.use == READY_TO_EAT or _EATEN_UNCOOKED.search(row.material.name):
            return False
        return all("@raw_flesh" in self._tags(x) for x in row.parts)

    def _finding(self, query: Query, family: Family) -> Finding:
        if (found := self._of_query.get((query, family))) is None:
            found = self._of_query[query, family] = self.notifications.finding(query, family)
        return found

    def _offered(self, part: FoodReading, row: ReadRow) -> Iterator[tuple[Finding, bool]]:
        ready, substances = row.use == READY_TO_EAT, self._models.substances
        yield from regulated_findings(
            part, row, self._book, self.notifications, substances, self._tags(part)
        )
        if part not in self._of_part:
            self._of_part[part] = [*self._from_records(part), *self._from_textbook(part)]
        yield from self._of_part[part]
        for name in _READY_TO_EAT if ready and part.kind != "packaging" else ():
            yield self._stated(name, 1, "It is eaten with no kill step."), True

    def _from_records(self, part: FoodReading) -> Iterator[tuple[Finding, bool]]:
        if (food := part.food) and is_specific(food) and not textbook.is_separated(part):
            counts = self._recalls.get(food.id, ())
            yield from recall_findings(food.name, counts, self._models.substances)
            yield from fraud_findings(food, counts, self.notifications, self._models)

    def _from_textbook(self, part: FoodReading) -> Iterator[tuple[Finding, bool]]:
        for rule in textbook.rules_for(self._tags(part)):
            for name, likelihood in () if rule.name in self._without_rules else rule.hazards:
                yield self._stated(name, likelihood, f"{rule.name}: {rule.why}."), True

    def _stated(self, name: str, likelihood: int, reason: str) -> Finding:
        substances = self._models.substances
        hazard = hazard_named(name, substances) or Substance(name, name)
        family = family_of(hazard, self.notifications.kind(hazard), substances)
        return Finding(family, likelihood, reasons=(reason,))

    def _tags(self, part: FoodReading) -> frozenset[str]:
        return textbook.tags_of(part, self._models.model(FoodCatalogue.load))


def _capped_when_raw(finding: Finding) -> Finding:
    if finding.likelihood <= LISTERIA_WHEN_RAW:
        return finding
    sentence = (
        f"Its record includes ready-to-eat forms, so likelihood is at most {LISTERIA_WHEN_RAW} "
        "unless the material's use is ready to eat."
    )
    return replace(finding, likelihood=LISTERIA_WHEN_RAW, sentences=(*finding.sentences, sentence))


def _queries(row: ReadRow) -> list[Query]:
    return [(part, origin) for part in row.parts for origin in row.origins_of(part) or (None,)]
