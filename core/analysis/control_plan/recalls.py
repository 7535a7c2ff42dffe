"""Allergens, foreign bodies and pathogens that North American recalls show in a food."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from core.analysis.control_plan import ratings
from core.analysis.control_plan.families import Family, family_of
from core.analysis.control_plan.finding import Finding
from core.analysis.control_plan.notifications import NAMED
from core.analysis.incidents.recalls import RecallCount
from core.models.recalls.sources import SOURCES
from core.vocabulary.substances import Substance, Substances

RECALL_SOURCES = ("fda", "fsis", "cfia")
FEWEST_RECALLS, LEAST_SHARE = 3, 0.05
_KINDS = {"allergen": "allergen", "foreign body": "foreign body", "microbiological": "pathogen"}


def recall_family(count: RecallCount, substances: Substances) -> Family:
    return family_of(count.hazard, _KINDS.get(count.kind, "other"), substances)


def recall_findings(
    food_name: str, counts: Sequence[RecallCount], substances: Substances
) -> Iterator[tuple[Finding, bool]]:
    """A finding for each family and source of a food's recalls, and whether it earns a line."""
    groups: dict[tuple[Family, str], list[RecallCount]] = defaultdict(list)
    for count in counts:
        if count.source in RECALL_SOURCES:
            groups[recall_family(count, substances), count.source].append(count)
    for (family, source), own in groups.items():
        total = own[0].food_events
        members: Counter[Substance] = Counter()
        for count in own:
            members[count.hazard] += count.events
        events = min(members.total(), total)
        real = events >= max(FEWEST_RECALLS, LEAST_SHARE * total)
        last = max(each.last for each in own).year
        sentence = (
            f"In {events:,} of {total:,} {SOURCES[source].name} of {food_name}, last in {last}."
        )
        finding = Finding(
            family,
            likelihood=ratings.level(events, ratings.RECALL_BANDS) if real else 1,
            sources=frozenset({"reported"}),
            sentences=(sentence,),
            reports=events,
            members=tuple(member for member, _ in members.most_common(NAMED)),
        )
        yield finding, real and bool(family.test) and family.kind != "other"
