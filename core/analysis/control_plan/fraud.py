"""The fraud vulnerability assessment: adulterants by family, and the analyst's three scores."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from core.analysis.control_plan import ratings
from core.analysis.control_plan.families import UNSORTED_ADULTERANTS, Family, adulterant_family
from core.analysis.control_plan.finding import Finding
from core.analysis.control_plan.notifications import NAMED, Notifications
from core.analysis.food.ranking import record_of
from core.analysis.incidents.recalls import RecallCount
from core.models.checkpoints import Checkpoints
from core.models.methods.model import Methods
from core.vocabulary.foods import Food
from core.vocabulary.substances import Substance
from core.wording import counted, listed
from core.workspace.materials.store import Topic

FRAUDS = 2  # the most reported families of each food enter its plan
FEWEST_REPORTS = 3
UNSCORED = 3
FRAUD_SCORES: dict[Topic, str] = {
    "price": "1: cheap and plentiful. 5: dear, scarce or rising fast.",
    "supply chain": "1: direct from an audited producer. 5: brokers and spot markets.",
    "detection": "1: your routine checks would show fraud. 5: they would not.",
}


@dataclass(frozen=True, slots=True)
class FraudScores:
    """The analyst's scores for a material, each from 1 to 5, or 0 until it is given."""

    price: int = 0
    supply_chain: int = 0
    detection: int = 0

    def likelihood(self, history: int) -> int:
        """The level from reports, moved one step for each two points above or below average."""
        pressure = (self.price or UNSCORED) + (self.supply_chain or UNSCORED) - 2 * UNSCORED
        return min(5, max(1, history + int(pressure / 2)))


def fraud_findings(
    food: Food, news: Sequence[RecallCount], notifications: Notifications, models: Checkpoints
) -> Iterator[tuple[Finding, bool]]:
    """A finding for each family of adulterants reported in a food, and whether it earns a line."""
    reports = [
        (each.substance, source, count, each.last_year)
        for each in record_of(food, models).fraud
        for source, count in (("published case", each.literature), ("report", each.notifications))
        if count
    ]
    reports += [
        (each.hazard, "news item", each.events, each.last.year)
        for each in news
        if each.source == "fraud_news"
    ]
    families: dict[Family, list[tuple[Substance, str, int, int]]] = defaultdict(list)
    for report in reports:
        family = adulterant_family(report[0], notifications.kind(report[0]), models.substances)
        # The notifications of an illegal dye are already counted on its line.
        if family.test and (family.kind == "fraud" or report[1] != "report"):
            families[family].append(report)
    findings = [_finding(family, own, food, models) for family, own in families.items()]
    findings.sort(key=lambda finding: (-finding.reports, finding.hazard.id))
    specific = [each for each in findings if each.hazard.name != UNSORTED_ADULTERANTS]
    passed_over = [each for each in specific if each.kind == "fraud"][FRAUDS:]
    for finding in findings:
        chosen = finding in specific and finding not in passed_over
        yield finding, chosen and finding.reports >= FEWEST_REPORTS


def _finding(
    family: Family, reports: list[tuple[Substance, str, int, int]], food: Food, models: Checkpoints
) -> Finding:
    members: Counter[Substance] = Counter()
    sources: Counter[str] = Counter()
    for adulterant, source, count, _ in reports:
        members[adulterant] += count
        sources[source] += count
    named = members.most_common(NAMED)
    sentences = [
        f"Fraud in {food.name} in {listed([counted(n, source) for source, n in sources.items()])}, "
        f"last in {max(year for *_, year in reports)}: "
        f"{listed([f'{member.name} ({count})' for member, count in named])}."
    ]
    methods: Counter[str] = Counter()
    for member in members:
        methods += models.model(Methods.load).named(member.id, food.id)
    if methods:
        sentences.append(f"Found there by {listed([name for name, _ in methods.most_common(2)])}.")
    history = ratings.level(members.total(), ratings.FRAUD_BANDS)
    return Finding(
        family,
        # Published cases of a toxic adulterant gather round a few scandals, so they cap at 2.
        likelihood=history if family.kind == "fraud" else min(history, 2),
        sources=frozenset({"reported"}),
        sentences=tuple(sentences),
        reports=members.total(),
        members=tuple(member for member, _ in named),
    )
