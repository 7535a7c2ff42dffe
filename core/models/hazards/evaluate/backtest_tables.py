"""The backtest's ranks, summed up as tables and targets."""

import pandas as pd

from core.arrays import Floats
from core.models.common.metrics import mean_score
from core.models.common.results import Bin, Miss, Result, ResultRow, ResultTable, Score, Target
from core.models.training_context import TrainingContext
from core.sources.incidents.rasff import read_notifications
from core.vocabulary.foods import FOODS
from core.vocabulary.substances import Substances

TEST_YEARS = (2022, 2023, 2024)
OURS, UNGATED = "foodrisk", "foodrisk, never abstaining"
TOP, TOP_SHARE = 10, 0.05
_MISSES = 12

EXPLANATION = (
    "For each RASFF notification in food of 2022, 2023 and 2024, the product's name is put to a "
    "model built from earlier years alone, with settings chosen on 2021 and before. Hit@10 is the "
    "share of notifications with a hazard among the first ten, and MRR the mean of one over the "
    "best such rank. “Each hazard” is stricter: it counts every hazard of a notification apart. "
    "Hazards are the vocabulary's substances for every method, so each Salmonella serotype is its "
    "own, and aflatoxin B1 is not aflatoxins. An abstention counts as a miss. The food reader "
    "is trained on 2021 and before, and does without any model-written name first seen later. The "
    "lists of foods and substances were made with all years in view, which favours foodrisk a "
    "little."
)


def result(context: TrainingContext, ranks: pd.DataFrame, bins: tuple[Bin, ...]) -> Result:
    alone, with_origin = ranks[~ranks["origin"]], ranks[ranks["origin"]]
    tables = [
        _table("From the product's name alone", alone, "rank", _coverage(context, alone)),
        _table("From the name and the origin", with_origin, "rank", "The first origin is given."),
        _by_year(alone),
        _table(
            "Without pathogens and aflatoxins",
            alone[~alone["easy"]],
            "hard rank",
            "Name alone. Both are taken out of the lists and of the notifications.",
        ),
        _table(
            "Hazards never reported in that food before",
            alone[alone["new in food"] & alone["seen"]],
            "new in food rank",
            "Name alone, ranked among the hazards that the food had not had.",
        ),
        _first_times(alone),
        _table(
            "Hazards never reported in any food before",
            alone[~alone["seen"]],
            "rank",
            "No method lists a hazard before its first report. These are misses in the first "
            "four tables.",
        ),
    ]
    hits = {row.name: row.scores["hit@10"].value for row in tables[0].rows}
    best = max(row.scores["hit@10"].value for row in tables[0].rows if row.role == "baseline")
    answered = alone.drop_duplicates(["year", "row"])["answered"].mean()
    first_times = next(row for row in tables[5].rows if row.name == OURS)
    return Result(
        "Food to hazards, on later years",
        EXPLANATION,
        tables,
        (
            Target("Hit@10 from the name alone, as in 0.2.0", 0.7032, hits[OURS]),
            Target("Hit@10 above the best baseline", 0.05, hits[OURS] - best),
            Target("Names that get a prediction", 0.99, answered),
            Target("First-time pairs in the top 5%", 0.5, first_times.scores["top 5%"].value),
        ),
        bins,
        _misses(alone, context.substances),
    )


def _rows(scores: dict[str, dict[str, Score]]) -> list[ResultRow]:
    return [
        ResultRow(
            name, "ours" if name == OURS else "variant" if name == UNGATED else "baseline", own
        )
        for name, own in scores.items()
    ]


def _best(ranks: pd.DataFrame, column: str) -> Floats:
    return ranks.groupby(["year", "row"])[column].min().to_numpy()


def _table(title: str, ranks: pd.DataFrame, column: str, note: str) -> ResultTable:
    scores = {
        str(method): {
            "hit@10": mean_score(_best(own, column) <= TOP),
            "MRR": mean_score(1 / _best(own, column)),
            "hit@10, each hazard": mean_score(own[column].to_numpy() <= TOP),
        }
        for method, own in ranks.groupby("method", sort=False)
    }
    ours = ranks[ranks["method"] == OURS]
    size = f"{len(_best(ours, column)):,} notifications, naming {len(ours):,} hazards."
    return ResultTable(title, _rows(scores), f"{size} {note}")


def _by_year(ranks: pd.DataFrame) -> ResultTable:
    scores = {
        str(method): {
            f"hit@10 in {year}": mean_score(_best(of_year, "rank") <= TOP)
            for year, of_year in own.groupby("year")
        }
        for method, own in ranks.groupby("method", sort=False)
    }
    return ResultTable("Year by year", _rows(scores), "From the name alone.")


def _first_times(ranks: pd.DataFrame) -> ResultTable:
    first = ranks[ranks["first in category"]]
    near = first["new in category rank"] <= TOP_SHARE * first["candidates"]
    scores = {
        str(method): {"top 5%": mean_score(own.to_numpy())}
        for method, own in near.groupby(first["method"].to_numpy(), sort=False)
    }
    return ResultTable(
        "A hazard's first report in a category",
        _rows(scores),
        f"{(first['method'] == OURS).sum():,} pairs, each at its first notification, from the name "
        "alone. Candidates are the hazards reported before, but never in that category.",
    )


def _coverage(context: TrainingContext, ranks: pd.DataFrame) -> str:
    total = sum(each.date.year in TEST_YEARS for each in read_notifications(context.data))
    rows = context.incidents[context.incidents["year"].isin(TEST_YEARS)]
    known = rows.loc[rows["source"] == "rasff", "incident"].nunique()
    asked = ranks[ranks["method"] == OURS].drop_duplicates(["year", "row"])
    return (
        f"Of {total:,} notifications in these years, {total - known:,} name no hazard that the "
        f"vocabulary knows, even in their subject, and {known - len(asked):,} are not about food "
        "or name no product. Neither kind is scored for any method. foodrisk abstained on "
        f"{1 - asked['answered'].mean():.1%}, and on {1 - asked['sure'].mean():.1%} was "
        "unsure of the food, so that its prediction came with a question. Category frequency, and "
        "the same product's history when it runs out, are told the notification's category; "
        "foodrisk is not."
    )


def _misses(ranks: pd.DataFrame, substances: Substances) -> tuple[Miss, ...]:
    """The pairs of food and hazard that fell outside the first ten most often."""
    missed = ranks[(ranks["method"] == UNGATED) & (ranks["rank"] > TOP)]
    pairs = missed.groupby(["food", "substance"])["leader"].agg(["size", "first"])
    return tuple(
        Miss(FOODS[food].name, substances[leader].name, substances[substance].name)
        for food, substance, _, leader in pairs.nlargest(_MISSES, "size").reset_index().to_numpy()
    )
