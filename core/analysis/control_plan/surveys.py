"""Pesticides that official surveys found over the limit, and the samples that would find them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date

from core.analysis.control_plan import ratings
from core.analysis.control_plan.families import Family, family_of
from core.analysis.control_plan.finding import Finding
from core.analysis.control_plan.notifications import NAMED, Query
from core.analysis.monitoring.answer import BreachRate, ProgrammeCount, wilson_interval
from core.analysis.monitoring.book import SurveyBook
from core.analysis.monitoring.describe_monitoring import source
from core.analysis.observations.sampling import samples_needed
from core.models.checkpoints import Checkpoints
from core.models.monitoring.counts import DISINFECTANTS
from core.vocabulary.substances import Substance
from core.wording import listed, percent

SCREEN = Substance("pesticide-residues", "pesticide residues")
FEWEST_BREACHES, LEAST_RATE = 2, 0.005  # for a line; the rate is the low end of its interval
RAREST_BREACH = 0.01  # a rarer one would take many hundreds of samples to find


class SurveyFindings:
    """What the surveys say of a batch of foods and origins.

    They say nothing if `before` is earlier than their end, so that a back-test cannot see ahead.
    """

    def __init__(
        self, queries: Sequence[Query], models: Checkpoints, before: date | None = None
    ) -> None:
        self._book, self._substances = SurveyBook(models), models.substances
        hidden = before is not None and before.year <= self._book.last_year
        distinct = [] if hidden else list(dict.fromkeys(queries))
        self._rates = dict(zip(distinct, self._book.breach_rates(distinct), strict=True))
        self._offered: dict[Query, list[tuple[Finding, bool]]] = {}

    def offered(self, query: Query) -> list[tuple[Finding, bool]]:
        """Return a food's findings, and whether each earns a line."""
        if query not in self._offered:
            self._offered[query] = list(self._findings(query)) if query in self._rates else []
        return self._offered[query]

    def _findings(self, query: Query) -> Iterator[tuple[Finding, bool]]:
        screen = family_of(SCREEN, "pesticide", self._substances)
        if rate := self._rates[query]:
            yield Finding(screen, breach_rate=rate), False
        if not (surveyed := self._book.breaches(*query)):
            return
        subject, monitored = surveyed
        groups: dict[tuple[Family, str], dict[Substance, ProgrammeCount]] = defaultdict(dict)
        for residue in monitored.residues:
            family = family_of(residue.substance, "pesticide", self._substances)
            if family == screen and residue.substance.name in DISINFECTANTS:
                continue  # the screen's counts leave these out
            for count in residue.sources:
                if count.over_set_limit:
                    groups[family, count.programme][residue.substance] = count
        totals = {each.any_residue.programme: each.any_residue for each in monitored.surveys}
        for (family, programme), own in groups.items():
            members = sorted(own, key=lambda each: -own[each].over_set_limit)[:NAMED]
            yield _finding(family, subject, {x: own[x] for x in members}, totals[programme], screen)


def _finding(
    family: Family,
    subject: str,
    members: dict[Substance, ProgrammeCount],
    any_residue: ProgrammeCount,
    screen: Family,
) -> tuple[Finding, bool]:
    """The screen is rated by samples with any breach, and another family by its first member."""
    count = any_residue if family == screen else next(iter(members.values()))
    lowest = wilson_interval(count.over_set_limit, count.samples)[0]
    named = listed([f"{each.name} ({own.over_set_limit:,})" for each, own in members.items()])
    sentence = (
        f"Over the {count.programme} limit of the time in {count.over_set_limit:,} of "
        f"{count.samples:,} samples of {subject} ({source(count)}): {named}."
    )
    finding = Finding(
        family,
        likelihood=ratings.level(lowest, ratings.SURVEY_BANDS),
        sources=frozenset({"monitored"}),
        sentences=(sentence,),
        members=tuple(members),
    )
    return finding, count.over_set_limit >= FEWEST_BREACHES and lowest >= LEAST_RATE


def screen_samples(rate: BreachRate, confidence: float) -> tuple[int, str]:
    """Return how many random samples find a breach with this confidence, and the reason."""
    samples = samples_needed(min(max(rate.rate, RAREST_BREACH), 0.99), confidence)
    if count := rate.counted:
        known = (
            f"Monitored: {count.over_limit:,} of {count.samples:,} samples of {rate.subject} "
            f"were over a limit ({source(count)})."
        )
    else:
        known = f"Predicted: {percent(rate.rate)} of samples of {rate.subject} are over a limit."
    at = "that rate" if rate.rate >= RAREST_BREACH else f"a rate of even {RAREST_BREACH:.0%}"
    return samples, (
        f"{known} At {at}, it takes {samples:,} random samples to be {confidence * 100:g}% sure "
        "of finding a breach."
    )
