"""The few results that a reader meets first, each beside its strongest simple baseline."""

from collections.abc import Mapping
from dataclasses import dataclass

from core.models.common.results import Result, ResultRow, ResultTable
from core.wording import listed

_YEARLY = "hit@10 in "  # how the back-test's measures of one year start


@dataclass(frozen=True, slots=True)
class HeadlineMeasure:
    """A measure that is a share of right answers, and what it asks in plain words."""

    experiment: str
    measure: str  # the first of the experiment's tables that has it is used
    task: str  # reads on with ": right 7 times in 10"
    also_simple: tuple[str, ...] = ()  # how the names start of other rows that count as baselines


HEADLINES = (
    HeadlineMeasure(
        "backtest",
        "hit@10",
        "Naming ten hazards for a product, to include one that its later notification reports",
    ),
    HeadlineMeasure(
        "substance_foods",
        "Reported food in the first five",
        "Naming five foods for a hazard never seen before, to include one that it was found in",
    ),
    HeadlineMeasure(
        "substitutes",
        "A usable substitute in the top three",
        "Offering three substitutes for an ingredient, to include a usable one (model-labelled)",
        also_simple=("Similarity",),
    ),
    HeadlineMeasure(
        "label_shelves",
        "Shelf right",
        "Telling a product's shelf from its ingredients alone",
        also_simple=("Maximum entropy", "Mixture"),  # logistic regression, and counting
    ),
    HeadlineMeasure(
        "combinations",
        "Foreign ingredient ranked first",
        "Picking out the one foreign ingredient that was added to a real label",
    ),
)


@dataclass(frozen=True, slots=True)
class Headline:
    """The shipped method's share of right answers, and the strongest baseline's on that table."""

    source: HeadlineMeasure
    table: ResultTable
    ours: float
    baseline: float
    baseline_name: str

    @property
    def sentence(self) -> str:
        """The headline in plain words."""
        return (
            f"{self.source.task}: right {10 * self.ours:.1f} times in 10, "
            f"against {10 * self.baseline:.1f} for the best simple rule."
        )


def headlines(results: Mapping[str, Result]) -> list[Headline]:
    """Return the headlines that these results, by experiment name, hold the figures for."""
    found = (
        _headline(each, results[each.experiment])
        for each in HEADLINES
        if each.experiment in results
    )
    return [each for each in found if each]


def _headline(source: HeadlineMeasure, result: Result) -> Headline | None:
    def value(row: ResultRow) -> float:
        return row.scores[source.measure].value

    for table in result.tables:
        rows = [row for row in table.rows if source.measure in row.scores]
        ours = [row for row in rows if row.role == "ours"]
        simple = [
            row
            for row in rows
            if row.role == "baseline"
            or (row.role in {"reproduction", "variant"} and row.name.startswith(source.also_simple))
        ]
        if ours and simple:
            best = max(simple, key=value)
            return Headline(source, table, value(ours[-1]), value(best), best.name)
    return None


def backtest_sentence(results: Mapping[str, Result]) -> str:
    """Say how the first headline's lead varies by year, or return "" if it was not measured."""
    if "backtest" not in results:
        return ""
    updated, frozen = (
        _yearly_leads(table)
        for table in results["backtest"].tables
        if any(each.startswith(_YEARLY) for each in table.measures)
    )
    return (
        f"The first assumes an update every month. Its lead in points is {updated}; "
        f"without updates it is {frozen}."
    )


def _yearly_leads(table: ResultTable) -> str:
    def lead(measure: str) -> float:
        ours, simple = (
            max(row.scores[measure].value for row in table.rows if row.role == role)
            for role in ("ours", "baseline")
        )
        return 100 * (ours - simple)

    years = [each for each in table.measures if each.startswith(_YEARLY)]
    return listed([f"{lead(each):.1f} in {each.removeprefix(_YEARLY)}" for each in years])


def projection_sentence(results: Mapping[str, Result], layout: str) -> str:
    """Say how well a layout of the map keeps neighbours, or return "" if it was not measured."""
    if "projections" not in results:
        return ""
    (table,) = results["projections"].tables
    kept = {row.name: 10 * row.scores[table.measures[0]].value for row in table.rows}
    simple = max(kept[row.name] for row in table.rows if row.role == "baseline")
    return (
        f"Of the 10 substances most like a given one, this layout keeps {kept[layout]:.1f} among "
        f"its 10 nearest points on average, against {simple:.1f} for a simple linear projection."
    )
