"""Would a control plan made on 1 January have held that year's notifications and recalls?"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice

import numpy as np

from core import paths
from core.analysis.control_plan.families import family_of
from core.analysis.control_plan.finding import Finding
from core.analysis.control_plan.knowledge import HazardEvidence
from core.analysis.control_plan.recalls import RECALL_SOURCES, recall_family
from core.analysis.control_plan.textbook import RULES
from core.analysis.food.names import reading_of
from core.analysis.incidents.recalls import recall_counts
from core.analysis.limits.book import LimitBook
from core.analysis.materials.identity import key_of
from core.analysis.materials.reading import ReadRow
from core.models.checkpoints import Checkpoints
from core.models.common.metrics import mean_score
from core.models.common.results import Result, ResultRow, ResultTable, Role, Score
from core.models.hazards.hazard_kinds import KINDS, kinds_of
from core.models.hazards.model import HazardModel, Ranker
from core.models.hazards.train import TemporalDataset
from core.models.training_context import TrainingContext
from core.sources.materials import Material
from core.vocabulary.foods import FOOD_BY_ID, FOODS, is_specific

RANKER_YEARS, VALIDATION_YEARS, TEST_YEARS = (2018, 2019), (2020, 2021), (2022, 2023, 2024)
BARS = (0.02, 0.03, 0.05, 0.07, 0.10, 0.15, 0.20, 0.30)
HALF_LIFE = 3  # years, of the baseline's counts
OURS, NO_TEXTBOOK = "foodrisk's plan", "The plan without its textbook rules"

Asked = tuple[str, str | None]  # a food's id and an origin


@dataclass(frozen=True, slots=True)
class HazardEvent:
    """One family of hazards, named by one notification or recall."""

    year: int
    food: str
    origin: str | None
    family: str
    recall: bool

    @property
    def asked(self) -> Asked:
        return self.food, self.origin


class PastCheckpoints(Checkpoints):
    """The models as they stood before a year. The law and recalls are cut by date when asked."""

    def __init__(self, past: TemporalDataset, year: int, ranker: Ranker) -> None:
        super().__init__(paths.checkpoints())
        context = past.context
        self.cutoff = f"{year - 1}-12-31"
        self.substances, self.text_embeddings = context.substances, context.text_embeddings
        self.records = replace(context.records, reports=past.reports(year))
        self._models[HazardModel.load] = HazardModel(past.basis(year), ranker)


def run(context: TrainingContext) -> Result:
    past = TemporalDataset(context)
    ranker = past.ranker([past.examples(year) for year in RANKER_YEARS])
    years = {year: PastCheckpoints(past, year, ranker) for year in VALIDATION_YEARS + TEST_YEARS}
    events = _events(past, years[TEST_YEARS[-1]])
    bar, choice = _choose_bar(events, years)
    held: dict[str, list[tuple[HazardEvent, bool, int]]] = defaultdict(list)
    for year in TEST_YEARS:
        own = [event for event in events if event.year == year]
        asked = sorted({event.asked for event in own}, key=str)
        plans, ranked = _plans(asked, years[year], bar)
        bare, _ = _plans(asked, years[year], bar, [rule.name for rule in RULES])
        history = _history(events, year)
        methods: dict[str, Mapping[Asked, Collection[str]]] = {
            OURS: plans,
            "The food's history, equal length": _cut(history, plans),
            "The hazard ranker alone, equal length": {x: ranked[x] for x in asked},
            NO_TEXTBOOK: bare,
            "The food's history, as long as that": _cut(history, bare),
        }
        for name, lines in methods.items():
            held[name] += [(x, x.family in lines[x.asked], len(lines[x.asked])) for x in own]
    roles: Sequence[Role] = ("ours", "baseline", "variant", "variant", "baseline")
    rows = [
        ResultRow(name, role, _scores(held[name])) for name, role in zip(held, roles, strict=True)
    ]
    recalls = sum(event.recall for event, *_ in held[OURS])
    note = (
        f"{len(held[OURS]) - recalls:,} hazards in RASFF notifications and {recalls:,} in US and "
        f"Canadian recalls, {TEST_YEARS[0]} to {TEST_YEARS[-1]}, counted by family. The ranker was "
        f"trained once, on {RANKER_YEARS[0]} and {RANKER_YEARS[-1]}, and reads the records before "
        "each year. Law not known to apply by a year is left out of it, which removes nearly all "
        "limits on contaminants and all border controls. The model-written tables cannot be dated: "
        "their author knew of later events, so the plan without its textbook rules is also shown."
    )
    return Result(
        "The control plan",
        "A plan is made for each food and origin from what was known on 1 January. Each figure is "
        "the share of that year's hazards that it listed. “Distinct pairs” counts each hazard in "
        "each food once a year. The baseline lists as many hazards as the plan: the food's "
        "commonest in earlier notifications and recalls, then its category's. A plan also lists "
        "what the law requires but is seldom notified, which earns it nothing here.",
        [ResultTable("Hazards that the plan held", rows, note), choice],
    )


def _events(past: TemporalDataset, models: Checkpoints) -> list[HazardEvent]:
    """Every year's events in specific foods, leaving out reports that name nothing to control."""
    substances = models.substances
    named = np.unique([at for each in past.notifications for at in each.substances])
    stated = models.model(HazardModel.load).basis.kinds
    kinds = kinds_of(named, stated, models.text_embeddings)
    families = {
        at: family_of(substances[at], KINDS[kind], substances)
        for at, kind in zip(named.tolist(), kinds, strict=True)
    }
    events = [
        HazardEvent(each.date.year, FOODS[each.food].id, next(iter(each.origins), None), key, False)
        for each in past.notifications
        for key in sorted({families[at].hazard.id for at in each.substances if families[at].test})
    ]
    for year in range(min(event.year for event in events), TEST_YEARS[-1] + 1):
        counts = recall_counts(FOOD_BY_ID, models, date(year, 1, 1), date(year + 1, 1, 1))
        for count in (each for own in counts.values() for each in own):
            if count.source in RECALL_SOURCES and (family := recall_family(count, substances)).test:
                events += [
                    HazardEvent(year, count.food, None, family.hazard.id, True)
                ] * count.events
    return [event for event in events if is_specific(FOOD_BY_ID[event.food])]


def _plans(
    asked: Sequence[Asked], models: Checkpoints, bar: float, without_rules: Collection[str] = ()
) -> tuple[dict[Asked, dict[str, Finding]], dict[Asked, set[str]]]:
    """The product's own plans, and as many of the ranker's likeliest families for each."""
    rows = []
    for food, origin in asked:
        reading, material = reading_of([FOOD_BY_ID[food]], models), Material(0, food)
        origins = (origin,) if origin else ()
        rows.append(ReadRow(material, key_of(material), "exact", (), reading, (reading,), origins))
    day = date(int(models.cutoff[:4]) + 1, 1, 1)
    book = LimitBook(models, known_by=day)
    knowledge = HazardEvidence(rows, models, book, without_rules, bar=bar, before=day)
    plans, ranked = {}, {}
    for key, row in zip(asked, rows, strict=True):
        plans[key] = knowledge.findings(row).planned
        likeliest = knowledge.notifications.likeliest((row.parts[0], key[1]))
        ranked[key] = {family.hazard.id for family in islice(likeliest, len(plans[key]))}
    return plans, ranked


def _choose_bar(
    events: Sequence[HazardEvent], years: Mapping[int, Checkpoints]
) -> tuple[float, ResultTable]:
    """The bar at which predicted-only lines gain most, charging each what other lines yield."""
    hits, lines = Counter[float](), Counter[float]()  # by bar; a bar of 1 admits no prediction
    total = 0
    for year in VALIDATION_YEARS:
        own = [event for event in events if event.year == year and not event.recall]
        asked = sorted({event.asked for event in own}, key=str)
        base, widest = (_plans(asked, years[year], bar)[0] for bar in (1.0, BARS[0]))
        total += len(own)
        for bar in (*BARS, 1.0):
            plans = {
                x: {*base[x], *(k for k, f in widest[x].items() if (f.share or 0) >= bar)}
                for x in asked
            }
            hits[bar] += sum(event.family in plans[event.asked] for event in own)
            lines[bar] += sum(len(plans[event.asked]) for event in own)
    gains = {bar: (hits[bar] - lines[bar] * hits[1] / lines[1]) / total for bar in (*BARS, 1.0)}
    chosen = max(BARS, key=gains.__getitem__)
    rows = [
        ResultRow(
            f"From a share of {bar:.0%}" if bar < 1 else "No predicted-only line",
            "ours" if bar == chosen else "variant" if bar < 1 else "baseline",
            {
                "Notifications": Score(hits[bar] / total),
                "Lines": Score(lines[bar] / total),
                "Gain": Score(gain),
            },
        )
        for bar, gain in gains.items()
    ]
    note = (
        f"On {total:,} hazards notified in {VALIDATION_YEARS[0]} and {VALIDATION_YEARS[-1]}. Gain "
        "is the share that predicted-only lines add, less what as many of the plan's other lines "
        "hold on average. The bar with the largest gain is used."
    )
    return chosen, ResultTable("Choosing the bar for a line that is only predicted", rows, note)


def _history(events: Iterable[HazardEvent], year: int) -> dict[str, list[str]]:
    """For each food, families by their faded count in it, then in its category, then in all."""
    counts: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for event in events:
        if event.year < year:
            for scope in (event.food, f"category {FOOD_BY_ID[event.food].category}", ""):
                counts[scope][event.family] += 0.5 ** ((year - event.year) / HALF_LIFE)
    ranked = {key: sorted(each, key=each.__getitem__, reverse=True) for key, each in counts.items()}
    scopes = {food.id: (food.id, f"category {food.category}", "") for food in FOODS}
    return {
        food: list(dict.fromkeys(family for scope in own for family in ranked.get(scope, ())))
        for food, own in scopes.items()
    }


def _cut(
    history: Mapping[str, Sequence[str]], plans: Mapping[Asked, Collection[str]]
) -> dict[Asked, set[str]]:
    return {asked: set(history[asked[0]][: len(plan)]) for asked, plan in plans.items()}


def _scores(held: Sequence[tuple[HazardEvent, bool, int]]) -> dict[str, Score]:
    pairs = {(event.year, event.food, event.family): hit for event, hit, _ in held}
    return {
        "Notifications": mean_score(np.array([hit for x, hit, _ in held if not x.recall])),
        "Recalls": mean_score(np.array([hit for x, hit, _ in held if x.recall])),
        "Distinct pairs": mean_score(np.array(list(pairs.values()))),
        "Lines": Score(float(np.mean([length for *_, length in held]))),
    }
