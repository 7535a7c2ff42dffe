"""The Nutrition page, for a table of menus."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from core.analysis.nutrition import describe_nutrition
from core.analysis.nutrition.menus import MenuAnswer, score_restaurants, with_areas
from core.analysis.nutrition.tables import area_table, dish_table, restaurant_table
from core.sources.menus import SAMPLE, SAMPLE_AREAS, Menus, read_locations, read_menus
from core.sources.menus.boundaries import Boundary, read_boundaries
from core.sources.menus.outlets import Locations
from dashboard.nutrition.area_map import area_map
from dashboard.nutrition.charts import Range, show_ranges
from dashboard.nutrition.outlet_names import confirm_names, confirmed_names
from dashboard.session import analyst
from dashboard.widgets.charts import show_chart
from dashboard.widgets.tables import download
from dashboard.widgets.tabs import show_tabs
from dashboard.widgets.text import literal
from dashboard.widgets.upload import UploadedFile, kept_files, kept_result, read_upload

AT_EACH_END = 10  # of the restaurants that are charted


def show_menus() -> None:
    answer = _chosen()
    if not answer:
        return
    st.markdown(f"**{literal(describe_nutrition.menu_headline(answer))}**")
    st.caption(describe_nutrition.menu_counts(answer))
    if answer.notes:
        st.warning("\n\n".join(map(literal, answer.notes)))
    confirm_names(answer)
    tabs = {"Restaurants": _restaurants, "Areas": _areas, "Items": _items}
    show_tabs(tabs, answer, key="by", in_url=True)
    if unscored := [dish for dish in answer.dishes if dish.rrr_macro is None]:
        with st.expander(
            f"Items without a score ({len(unscored):,})", expanded=len(unscored) <= AT_EACH_END
        ):
            table = dish_table(unscored)[["Row", "Dish", "Note"]]
            st.dataframe(table, hide_index=True, alt="Items without a score")
    st.caption(f"{describe_nutrition.MEANING} {describe_nutrition.CAUTION}")


def _chosen() -> MenuAnswer | None:
    """Show the uploaders, and return the scores of the user's menus or of the sample."""
    label = "Menus: a row for each dish, with a column “dish” or “name”"
    files = kept_files(label, "menus", on_change=_leave_sample)
    with st.expander("Restaurants, nutrients and locations"):
        st.markdown(
            "Add a column **restaurant** to compare restaurants. A row with **energy, protein, "
            "fibre, sugars, saturated fat, cholesterol** and **sodium** is computed, not "
            "predicted. Add **latitude** and **longitude**, or **area**, for a map."
        )
        places = kept_files("Locations, if chains have several: a row for each", "locations")
        areas = kept_files("Outlines of your areas, as GeoJSON", "areas", ["geojson", "json"])
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption("Try", width="content")
        if st.button("the menus of an invented town", size="small"):
            st.query_params["sample"] = "town"
        st.download_button(
            "Download them",
            SAMPLE.read_bytes(),
            "menus.csv",
            "text/csv",
            on_click="ignore",
            size="small",
        )
    if "sample" in st.query_params:
        st.subheader("Sample: the menus of an invented town", anchor=False)
        if files:
            st.button(f"Back to {literal(files[0].name)}", on_click=_leave_sample)
        outlines = UploadedFile(SAMPLE_AREAS.name, SAMPLE_AREAS.read_bytes())
        sample = kept_result("sample-menus", SAMPLE, lambda: read_menus(SAMPLE.read_bytes(), ""))
        return _scored("sample", sample, None, [outlines])
    if not files:
        return None
    menus = read_upload("menus", files[0].data, partial(read_menus, files[0].data, files[0].name))
    locations = None
    for file in places:
        st.caption(f"**{literal(file.name)}**")
        locations = read_upload(
            "locations", file.data, partial(read_locations, file.data, file.name)
        )
    if menus is None or (places and locations is None):
        return None
    st.subheader(literal(files[0].name), anchor=False)
    return _scored("own", menus, locations, areas)


def _scored(
    key: str, menus: Menus, locations: Locations | None, areas: list[UploadedFile]
) -> MenuAnswer:
    """Score the dishes again only when the menus or the models change."""
    models, encoder = analyst().models, analyst().encoder
    places = locations or menus.locations

    def score() -> MenuAnswer:
        with st.spinner(f"Scoring {len(menus.items):,} items…"):
            return score_restaurants(menus, models, encoder)

    def outlines() -> list[Boundary]:
        return [each for file in areas for each in read_boundaries(file.data, file.name)]

    scored = kept_result(f"scored-{key}-menus", (menus, models.manifest), score)
    boundaries = kept_result(f"{key}-outlines", areas, outlines)
    place = partial(with_areas, scored, places, boundaries)
    answer = kept_result(f"placed-{key}-menus", (scored, places, areas), place)
    suggested = answer.near_names
    if same := {x.outlet: x.restaurant for x in suggested if x in confirmed_names()}:
        inputs = (answer, same)
        answer = kept_result(f"confirmed-{key}-menus", inputs, partial(place, same))
    return replace(answer, near_names=suggested)  # a confirmed name stays, to be unticked


def _leave_sample() -> None:
    st.query_params.pop("sample", None)


def _restaurants(answer: MenuAnswer) -> None:
    ranges = [
        Range(each.name, each.basis, each.rnd, *each.quartiles)
        for each in answer.restaurants
        if each.rnd is not None and each.quartiles
    ]
    caption = f"{describe_nutrition.MEDIAN} A line spans the middle half of its items."
    if len(ranges) > 2 * AT_EACH_END:
        ranges = ranges[:AT_EACH_END] + ranges[-AT_EACH_END:]
        caption += f" The chart has the {AT_EACH_END} highest and the {AT_EACH_END} lowest."
    if ranges:
        show_ranges(ranges, "Median score (higher is better)", alt="Each restaurant's median score")
        st.caption(caption)
    _table(restaurant_table(answer.restaurants), "restaurants")


def _areas(answer: MenuAnswer) -> None:
    served = [area for area in answer.areas if area.outlets]
    if not served:
        advice = "add the columns latitude and longitude, or area"
        st.info(f"No restaurant is in an area: {'see the warning' if answer.notes else advice}.")
        return
    if drawn := sum(bool(area.centre) for area in served):
        show_chart(*area_map(answer.areas), alt="Map of the areas' scores")
    caption = f"{describe_nutrition.AREA_MEAN} It rests on predictions wherever these do."
    if drawn:
        caption += " Scroll to zoom, and drag to move."
    if any(not area.outlets for area in answer.areas):
        caption += " An area without colour has no outlet."
    if drawn < len(served):
        caption += " To be drawn on a map, an area needs coordinates or a GeoJSON outline."
    st.caption(caption)
    _table(area_table(answer.areas), "areas")


def _items(answer: MenuAnswer) -> None:
    st.caption(
        "Low and High hold the true score for about 9 dishes in 10. RRR also counts vitamins "
        "A and C, calcium and iron."
    )
    _table(kept_result("menu-items", answer.dishes, partial(dish_table, answer.dishes)), "items")


def _table(table: pd.DataFrame, name: str) -> None:
    score = st.column_config.NumberColumn(format="%.2f")
    st.dataframe(
        table,
        hide_index=True,
        column_config=dict.fromkeys(table.select_dtypes(float).columns, score),
        placeholder="",
        alt=f"The scores of the {name}",
    )
    download(table, name, f"Download the {name}")
