"""The backtest's ranks, summed up as tables and targets."""

import numpy as np
import pandas as pd

from core.models.common.metrics import RESAMPLES
from core.models.common.results import Bin, Miss, Result, ResultRow, ResultTable, Score, Target
from core.models.hazards.evaluate.baselines import NEAREST
from core.models.hazards.keyed_counts import EPOCH
from core.models.training_context import TrainingContext
from core.sources.incidents.rasff import read_notifications
from core.vocabulary.foods import FOODS
from core.vocabulary.substances import Substances

TEST_YEARS = (2022, 2023, 2024)
OURS, UNGATED, LEAD = "foodrisk", "foodrisk, never abstaining", "foodrisk's lead over nearest names"
TOP, TOP_SHARE = 10, 0.05
_MISSES = 12

EXPLANATION = (
    "For each RASFF notification in food of 2022, 2023 and 2024, the product's name is put to a "
    "model that was trained on 1 January and has imported the months since. The baselines get the "
    "same months, and all settings were chosen on 2021 and before. Hit@10 is the share of "
    "notifications with a hazard among the first ten, and MRR the mean of one over the best such "
    "rank. “Each hazard” counts every hazard of a notification apart. Hazards are families for "
    "every method, so all Salmonella is one. An abstention counts as a miss. Intervals resample "
    "whole months, and those of the lead are paired. The food reader is trained on 2021 and "
    "before, and does without any model-written name first seen later. The lists of foods, "
    "substances and families were made with all years in view, which favours foodrisk a little."
)


def result(context: TrainingContext, ranks: pd.DataFrame, bins: tuple[Bin, ...]) -> Result:
    monthly, origin, frozen = (
        ranks[ranks["protocol"] == each] for each in ("monthly", "origin", "frozen")
    )
    by_year = _by_year("Year by year", monthly, "From the name alone.")
    new = _table(
        "Hazards never reported in that food before",
        monthly[monthly["new in food"]],
        "new in food rank",
        "Name alone, ranked among the hazards that the food had not had before that month.",
    )
    first_times = _first_times(monthly)
    tables = [
        _table("From the product's name alone", monthly, "rank", _coverage(context, monthly)),
        by_year,
        _by_year(
            "Frozen on 1 January",
            frozen,
            "From the name alone, for a user who does not update during the year.",
        ),
        _table("From the name and the origin", origin, "rank", "The first origin is given."),
        _table(
            "Without pathogens and aflatoxins",
            monthly[~monthly["easy"]],
            "hard rank",
            "Name alone. Both are taken out of the lists and of the notifications.",
        ),
        new,
        _table(
            "Hazards new to that food, frozen on 1 January",
            frozen[frozen["new in food"]],
            "new in food rank",
            "Name alone, ranked among the hazards that the food had not had before that year.",
        ),
        first_times,
    ]

    def value(table: ResultTable, method: str, measure: str) -> float:
        return next(row for row in table.rows if row.name == method).scores[measure].value

    targets = (
        *(
            Target(f"Lead over nearest names, {measure}", 0.03, value(by_year, LEAD, measure))
            for measure in by_year.measures[1:]
        ),
        Target("Hit@10 on hazards new to a food", 0.4, value(new, OURS, "hit@10")),
        Target("Names that get a prediction", 0.99, _asked(monthly)["answered"].mean()),
        Target("First-time pairs in the top 5%", 0.5, value(first_times, OURS, "top 5%")),
    )
    misses = _misses(monthly, context.substances)
    return Result("Food to hazards, on later months", EXPLANATION, tables, targets, bins, misses)


def blocked_score(values: "pd.Series[float]") -> Score:
    """Return the mean, with a 95% bootstrap interval over the index's level "month"."""
    months = values.groupby(level="month")
    sums, sizes = months.sum().to_numpy(), months.size().to_numpy()
    drawn = np.random.default_rng(0).integers(len(sums), size=(RESAMPLES, len(sums)))
    low, high = np.quantile(sums[drawn].sum(axis=1) / sizes[drawn].sum(axis=1), [0.025, 0.975])
    return Score(float(values.mean()), float(low), float(high))


def _rows(measures: dict[str, pd.DataFrame]) -> list[ResultRow]:
    """Each measure has a row for each test item and a column for each method."""
    tables = {name: table.astype(float) for name, table in measures.items()}
    tables = {name: t.assign(**{LEAD: t[OURS] - t[NEAREST]}) for name, t in tables.items()}
    return [
        ResultRow(
            method,
            "ours" if method == OURS else "variant" if method in (UNGATED, LEAD) else "baseline",
            {name: blocked_score(table[method]) for name, table in tables.items()},
        )
        for method in next(iter(tables.values())).columns
    ]


def _by_method(ranks: pd.DataFrame, column: str) -> pd.DataFrame:
    table = ranks.pivot_table(column, ["month", "row", "family"], "method", aggfunc="first")
    return table[ranks["method"].unique()]


def _best(each: pd.DataFrame) -> pd.DataFrame:
    return each.groupby(level=["month", "row"]).min()


def _table(title: str, ranks: pd.DataFrame, column: str, note: str) -> ResultTable:
    each = _by_method(ranks, column)
    best = _best(each)
    measures = {"hit@10": best <= TOP, "MRR": 1 / best, "hit@10, each hazard": each <= TOP}
    size = f"{len(best):,} notifications, naming {len(each):,} hazards."
    return ResultTable(title, _rows(measures), f"{size} {note}")


def _by_year(title: str, ranks: pd.DataFrame, note: str) -> ResultTable:
    hits = _best(_by_method(ranks, "rank")) <= TOP
    years = hits.groupby(hits.index.get_level_values("month") // 12 + EPOCH)
    measures = {"hit@10": hits} | {f"hit@10 in {year}": own for year, own in years}
    return ResultTable(title, _rows(measures), note)


def _first_times(ranks: pd.DataFrame) -> ResultTable:
    new = ranks[ranks["new in category"]]
    first = new.loc[
        new.sort_values(["date", "row"])
        .drop_duplicates(["method", "category", "family"])
        .index.sort_values()
    ]
    shares = first.assign(share=first["new in category rank"] / first["candidates"])
    near = _by_method(shares, "share") <= TOP_SHARE
    return ResultTable(
        "A hazard's first report in a category",
        _rows({"top 5%": near}),
        f"{len(near):,} pairs, each at its first notification, from the name alone. Candidates "
        "are the hazards reported before, but never in that category.",
    )


def _asked(ranks: pd.DataFrame) -> pd.DataFrame:
    return ranks[ranks["method"] == OURS].drop_duplicates("row")


def _coverage(context: TrainingContext, ranks: pd.DataFrame) -> str:
    total = sum(each.date.year in TEST_YEARS for each in read_notifications(context.data))
    rows = context.incidents[context.incidents["year"].isin(TEST_YEARS)]
    known = rows.loc[rows["source"] == "rasff", "incident"].nunique()
    asked = _asked(ranks)
    unseen = 1 - ranks.groupby("row")["seen"].any().mean()
    return (
        f"Of {total:,} notifications in these years, {1 - len(asked) / total:.1%} cannot be scored "
        f"for any method: {total - known:,} name no hazard that the vocabulary knows, and "
        f"{known - len(asked):,} are not about food or name no product. Of the rest, {unseen:.1%} "
        "name only hazards never reported in any food before, and are misses for every method. "
        f"foodrisk abstained on {1 - asked['answered'].mean():.1%}, and on "
        f"{1 - asked['sure'].mean():.1%} was unsure of the food, so that its prediction came with "
        "a question. Category frequency, and the same product's history when it runs out, are told "
        "the notification's category; foodrisk is not."
    )


def _misses(ranks: pd.DataFrame, substances: Substances) -> tuple[Miss, ...]:
    """The pairs of food and hazard that fell outside the first ten most often."""
    missed = ranks[(ranks["method"] == UNGATED) & (ranks["rank"] > TOP)]
    pairs = missed.groupby(["food", "family"])["leader"].agg(["size", "first"])
    return tuple(
        Miss(FOODS[food].name, substances[leader].name, substances[family].name)
        for food, family, _, leader in pairs.nlargest(_MISSES, "size").reset_index().to_numpy()
    )
