"""Count notifications by food, hazard family, origin and month, and choose the thresholds."""

from pathlib import Path

import pandas as pd
import pyarrow as pa

from core.models.alerts.backtest import DatedPair, choose_rule, split_by_time
from core.models.alerts.model import AlertModel, NotificationCount
from core.models.hazards.hazard_kinds import KINDS, UNKNOWN, stated_kinds
from core.models.training_context import Metrics, TrainingContext
from core.vocabulary.foods import FOODS, is_specific
from core.vocabulary.hazard_families import hazard_family

_CITED_MONTHS = 24  # only rows this recent keep a reference


def train_alerts(context: TrainingContext, out: Path) -> Metrics:
    """Write the counts and the rule. The last five years play no part in choosing the rule."""
    table = notifications(context)
    keys = ["food", "hazard", "origins"]
    counts = table.groupby([*keys, "month"], as_index=False).agg(
        notifications=("reference", "size"), reference=("reference", "last")
    )
    recent = counts["month"] > counts["month"].max() - _CITED_MONTHS
    cited = recent & ~counts.duplicated(keys, keep="last")
    counts["reference"] = counts["reference"].where(cited, "")
    counts["kind"] = counts["hazard"].map(_kinds(table, context))
    columns = {name: counts[name].tolist() for name in NotificationCount._fields}
    tuning, _ = split_by_time(stream_of(table))
    AlertModel(pa.table(columns), choose_rule(tuning)).save(out)
    return {"waves for tuning": len(tuning.waves)}


def notifications(context: TrainingContext) -> pd.DataFrame:
    """Return one row for each RASFF notification of a named food and hazard family, oldest first.

    The columns are food, hazard, origins, month, reference and hazard_category.
    """
    table, substances = context.incidents, context.substances
    named = [food.id for food in FOODS if is_specific(food)]
    table = table[(table["scope"] == "food") & table["date"].notna() & table["food"].isin(named)]
    family = {each.id: hazard_family(each, substances).id for each in substances}
    table = table.assign(
        hazard=table["substance"].map(family),
        origins=table["origins"].map(lambda countries: "|".join(sorted(countries))),
        month=12 * table["date"].dt.year + table["date"].dt.month - 1,
    )
    table = table.drop_duplicates(["incident", "hazard"]).sort_values(["date", "reference"])
    return table[["food", "hazard", "origins", "month", "reference", "hazard_category"]]


def stream_of(table: pd.DataFrame) -> list[DatedPair]:
    return list(map(DatedPair, table["food"], table["hazard"], table["month"].tolist()))


def _kinds(table: pd.DataFrame, context: TrainingContext) -> dict[str, str]:
    substances = context.substances
    positions = table["hazard"].map(substances.position).to_numpy()
    names = [each.name for each in substances]
    kinds = stated_kinds(names, positions, table["hazard_category"].tolist())
    return {
        each.id: "other" if kind == UNKNOWN else KINDS[kind]
        for each, kind in zip(substances, kinds, strict=True)
    }
