"""Which unseen incidents and warnings concern a material."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache

from core.analysis.alerts.evidence import UNRECOGNISED, AlertEvidence
from core.analysis.control_plan.textbook import SEPARATED_FORMS
from core.analysis.materials.reading import ReadRow
from core.models.alerts.rule import HazardWarning, NotificationHistory, WarningRule, month_of
from core.vocabulary.foods import FOOD_BY_ID, FOODS, broader_ids, is_specific
from core.vocabulary.substances import Substance

Sourcing = tuple[tuple[str, tuple[str, ...]], ...]
"""The id of each food in a material, with its origins. No origin stands for any."""


@dataclass
class HazardNews:
    """What is unseen of one hazard family for one material."""

    incidents: dict[str, AlertEvidence] = field(default_factory=dict)  # by key
    warnings: list[tuple[HazardWarning, list[AlertEvidence]]] = field(default_factory=list)


def sourcing_of(row: ReadRow) -> Sourcing:
    """Return the named foods that a row is watched for. An unread or left-out row has none."""
    return tuple(
        (part.food.id, row.origins_of(part))
        for part in row.parts
        if part.food and is_specific(part.food)
    )


def microbes_left_in(row: ReadRow) -> set[str]:
    """Return the raw commodities whose microbes do not reach a material such as an oil."""
    foods = [(part.food, SEPARATED_FORMS & set(part.forms)) for part in row.parts if part.food]
    whole = {x for food, separated in foods if not separated for x in (food.id, food.raw)}
    return {food.raw for food, separated in foods if separated and food.raw} - whole


@cache
def foods_that_count_for(food: str) -> tuple[str, ...]:
    """Return the food, its parents and raw commodity, and its sorts (mozzarella for cheese)."""
    return tuple(dict.fromkeys([food, *broader_ids(food), *_sorts(food)]))


def _sorts(food: str) -> list[str]:
    return [sort for each in FOODS if each.parent == food for sort in (each.id, *_sorts(each.id))]


class UnseenNews:
    """The unseen incidents and the warnings that they raise, for looking up by material.

    Warnings are raised by RASFF's notifications alone, from every origin, as in the back-test.
    `complete_to` is the last month that RASFF has been read to.
    """

    def __init__(
        self, evidence: Iterable[AlertEvidence], rule: WarningRule, complete_to: int
    ) -> None:
        history = NotificationHistory(complete_to)
        self._incidents: defaultdict[str, list[AlertEvidence]] = defaultdict(list)
        months: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
        unseen: defaultdict[tuple[str, str], list[AlertEvidence]] = defaultdict(list)
        for each in sorted(evidence, key=lambda each: each.date):
            if each.unseen:
                self._incidents[each.food].append(each)
            is_named = is_specific(FOOD_BY_ID[each.food]) and each.hazard != UNRECOGNISED
            if each.source == "RASFF" and is_named and each.counts:
                pair = each.food, each.hazard.id
                history.add(*pair, month_of(each.date), each.count)
                months[pair].add(month_of(each.date))
                unseen[pair] += [each] if each.unseen else []
        self._warnings: defaultdict[str, list[tuple[HazardWarning, list[AlertEvidence]]]]
        self._warnings = defaultdict(list)
        for pair, own in unseen.items():
            # A late import can complete the count of a later month, so those are asked again.
            for month in sorted(x for x in months[pair] if own and x >= month_of(own[0].date)):
                for warning in rule.warnings(history, *pair, month):
                    if basis := [x for x in own if warning.first <= month_of(x.date) <= month]:
                        self._warnings[warning.food].append((warning, basis))

    def about(self, sourcing: Sourcing) -> dict[Substance, HazardNews]:
        """Return the news for one material, by hazard family."""
        news: defaultdict[Substance, HazardNews] = defaultdict(HazardNews)
        for food, origins in sourcing:
            for other in foods_that_count_for(food):
                for each in self._incidents.get(other, ()):
                    if _may_be_from(origins, each.origins):
                        news[each.hazard].incidents[each.key] = each
            for warning, basis in self._warnings.get(food, ()):
                news[basis[0].hazard].warnings.append((warning, basis))
        return news


def _may_be_from(bought: Sequence[str], reported: Sequence[str]) -> bool:
    return not bought or not reported or any(each in reported for each in bought)
