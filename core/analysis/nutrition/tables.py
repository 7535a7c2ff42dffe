"""Scored dishes, restaurants and areas as tables, to show or to save."""

from collections import Counter
from collections.abc import Sequence

import pandas as pd

from core.analysis.nutrition.areas import Area
from core.analysis.nutrition.dishes import Dish
from core.analysis.nutrition.menus import Restaurant
from core.sources.menus.outlets import Outlet
from core.sources.tables.account import listed

_KINDS = {"inferred": "Predicted", "computed": "Computed"}
_NO_RANGE = (None, None)


def dish_table(dishes: Sequence[Dish]) -> pd.DataFrame:
    rows = [
        (
            *(each.item.row, each.item.restaurant, each.item.name[:300]),
            _KINDS.get(each.status, "No score"),
            *(each.rrr_macro, *(each.interval or _NO_RANGE)),
            *(each.rrr, *(each.rrr_interval or _NO_RANGE)),
            each.reason or "",
        )
        for each in dishes
    ]
    scores = ["Score", "Low", "High", "RRR", "RRR low", "RRR high"]
    return _table(rows, ["Row", "Restaurant", "Dish", "Kind", *scores, "Note"], scores)


def restaurant_table(restaurants: Sequence[Restaurant]) -> pd.DataFrame:
    rows = [
        (
            *(each.name, each.rnd, *(each.quartiles or _NO_RANGE)),
            *(each.predicted, each.computed, each.unscored, each.outlets),
        )
        for each in restaurants
    ]
    scores = ["Score", "Lower quartile", "Upper quartile"]
    counts = ["Items predicted", "Items computed", "Items without a score"]
    table = _table(rows, ["Restaurant", *scores, *counts, "Outlets"], scores)
    return table if table["Outlets"].any() else table.drop(columns="Outlets")


def area_table(areas: Sequence[Area]) -> pd.DataFrame:
    rows = [
        (each.name, each.rnd, each.outlets, restaurants_in(each), each.predicted)
        for each in areas
        if each.outlets
    ]
    columns = ["Area", "Score", "Outlets", "Restaurants", "Outlets resting on predictions"]
    return _table(rows, columns, ["Score"])


def restaurants_in(area: Area) -> str:
    """Name the three restaurants with most outlets in an area, and count the others."""
    counts = Counter(outlet.restaurant for outlet in area.members)
    return listed([name[:60] for name, _ in counts.most_common()], 3)


def unmatched_table(outlets: Sequence[Outlet]) -> pd.DataFrame:
    """Count the outlets of each name, commonest first."""
    counts = Counter(outlet.restaurant for outlet in outlets)
    return pd.DataFrame(counts.most_common(), columns=["Name", "Outlets"])


def _table(rows: Sequence[Sequence[object]], columns: list[str], scores: list[str]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=columns).astype(dict.fromkeys(scores, float)).round(3)
