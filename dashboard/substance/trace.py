"""The Trace tab: from a hazard, through foods and ingredients, to the shelves that use them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from textwrap import shorten

import pandas as pd
import streamlit as st

from core.analysis.substance.answer import SubstanceAnswer
from core.analysis.substance.describe_substance import View
from core.analysis.substance.trace import Route, trace_hazard
from core.wording import counted, listed
from dashboard.session import analyst
from dashboard.widgets.charts import COLOURS
from dashboard.widgets.sankey import Flows, Node, SankeyColumn, show_sankey
from dashboard.widgets.tables import download
from dashboard.widgets.text import link, literal

FOODS_DRAWN, SHELVES_DRAWN = 4, 4  # the latter for each food
SMALLEST = 0.1  # beside a food's leading ingredient or shelf, the least that gets its own band
_COLUMNS = (  # the hazard, foods, ingredients and shelves
    SankeyColumn(0, COLOURS["Reported"]),
    SankeyColumn(0.23, COLOURS["Reported"]),
    SankeyColumn(0.68, COLOURS["Declared"]),
    SankeyColumn(1, COLOURS["Declared"]),
)


def trace(answer: SubstanceAnswer, view: View) -> None:
    hazard = answer.subject.substance
    routes = trace_hazard(hazard, analyst().models) if hazard else []
    if not hazard or not routes:
        st.write("Nothing to trace: this is not reported in any food that labels list.")
        return
    by_name = {route.food.name: route for route in routes}
    chosen = st.multiselect(
        "Foods that it is reported in",
        list(by_name),
        default=list(by_name)[:FOODS_DRAWN],
        format_func=lambda name: f"{name} ({by_name[name].reported:,})",
        max_selections=10,
        select_all=False,
        key=f"trace-{hazard.id}",
    )
    if drawn := [by_name[name] for name in chosen]:
        lead = drawn[0]
        sentence = (
            f"Reported in {lead.food.name} ({counted(lead.reported, 'incident')}), which is "
            f"declared on {counted(lead.products, 'US product label')}, most of all in "
            f"{listed(list(lead.shelves)[:3])}."
        )
        st.markdown(f"**{literal(sentence)}**")
        with st.container(key="wide"):
            show_sankey(*labelled_flows(hazard.name, drawn), _COLUMNS, alt=sentence)
            st.table(pd.DataFrame(map(_summary, drawn)), border="horizontal", hide_index=True)
    st.caption(
        f"Orange is reported, up to {answer.coverage}, and widths follow incidents. Green is "
        "declared, with the products on each food's leading shelves. This shows where a "
        "contaminated lot could travel, not that any of these products is affected: processing "
        "removes some hazards, and a label does not give an origin."
    )
    download(trace_table(hazard.name, routes), "trace", "Download the whole trace")


def labelled_flows(hazard: str, routes: Sequence[Route]) -> tuple[Flows, dict[Node, str]]:
    """A food is as wide as its incidents, and divides as its products do on its leading shelves."""
    flows: defaultdict[tuple[Node, Node], float] = defaultdict(float)
    labels = {(0, hazard): hazard if len(hazard) <= 18 else f"{hazard[:17]}…"}
    products: Counter[Node] = Counter()
    for route in routes:
        food = 1, route.food.name
        labels[food] = f"{route.food.name}: {counted(route.reported, 'incident')}"
        leading = list(route.shelves.items())[:SHELVES_DRAWN]
        shelves = {name: count for name, count in leading if count >= SMALLEST * leading[0][1]}
        products.update({(3, name): count for name, count in shelves.items()})
        listings = sum(use.shelves.get(shelf, 0) for use in route.uses for shelf in shelves)
        for use in route.uses:
            named = use.products >= SMALLEST * route.uses[0].products
            form = 2, use.ingredient.name if named else f"other forms of {route.food.name}"
            labels[form] = shorten(form[1], 22, placeholder="…") if named else "other forms"
            for shelf in filter(use.shelves.__contains__, shelves):
                for step in ((0, hazard), food), (food, form), (form, (3, shelf)):
                    flows[step] += route.reported * use.shelves[shelf] / listings
    for shelf_node, count in products.items():
        labels[shelf_node] = f"{shorten(shelf_node[1], 26, placeholder='…')}: {count:,}"
    return flows, labels


def trace_table(hazard: str, routes: Sequence[Route]) -> pd.DataFrame:
    return pd.DataFrame(
        [
            (hazard, route.food.name, route.reported, use.ingredient.name, shelf, products)
            for route in routes
            for use in route.uses
            for shelf, products in use.shelves.items()
        ],
        columns=["hazard", "food", "reported in the food", "ingredient", "shelf", "declared"],
    )


def _summary(route: Route) -> dict[str, str]:
    shelves = (f"{name} ({products:,})" for name, products in list(route.shelves.items())[:6])
    return {
        "Food": link(route.food.name, "food", food=route.food.name),
        "Reported": f"{route.reported:,}",
        "Listed as": literal("; ".join(use.ingredient.name for use in route.uses[:3])),
        "Declared": f"{route.products:,}",
        "Leading shelves": literal("; ".join(shelves)),
    }
