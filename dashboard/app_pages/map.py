import streamlit as st

from core.analysis.substance import describe_substance
from core.analysis.substance.landscape import STATUSES, enclosed, map_points, place_on_map
from core.models.atlas.model import LAYOUTS
from dashboard.map.chart import map_chart
from dashboard.session import analyst
from dashboard.widgets.inputs import NEW_DYE, identified, named, substance_input
from dashboard.widgets.tables import download, linked_table
from dashboard.widgets.text import substance_link

COLOURINGS = {"kind": "Ingredient kind", "aisle": "Aisle", "status": "Hazard status"}
LISTED = 50

st.write("Substances that are described and used alike lie close together.")
examples = named("tartrazine", "chlorpyrifos", "xanthan gum")
query = substance_input({**examples, "a dye never seen before": NEW_DYE})
models = analyst().models

with st.container(horizontal=True, vertical_alignment="bottom"):
    layout = st.segmented_control(
        "Layout", LAYOUTS, default=LAYOUTS[0], required=True, key="layout", bind="query-params"
    )
    colour_by = st.segmented_control(
        "Colour by",
        list(COLOURINGS),
        default="kind",
        required=True,
        format_func=COLOURINGS.__getitem__,
        key="colour",
        bind="query-params",
    )
    points = map_points(models, layout)
    with st.popover("Filter", icon=":material/filter_list:"):
        filters = {
            "kind": st.multiselect("Ingredient kind", sorted(points["kind"].unique())),
            "aisle": st.multiselect("Aisle", sorted(points["aisle"].unique())),
            "status": st.multiselect("Hazard status", STATUSES),
        }
        word = st.text_input("Name contains")
lit = points["substance"].str.contains(word.strip(), case=False, regex=False)
for column, chosen in filters.items():
    if chosen:
        lit &= points[column].isin(chosen)

mark = None
subject = identified(query, stop=False) if query else None
if subject and (placement := place_on_map(subject, models, layout)):
    mark = subject.name, placement
    nearest = [substance_link(models.substances[at].name) for at in placement.nearest[:5]]
    st.markdown(f"**Most like it: {describe_substance.listed(nearest)}.**")
    if placement.far:
        st.warning("This is far from everything here, so its place on the map means little.")

selection = st.echarts_chart(
    map_chart(points, colour_by, lit, mark),
    height=640,
    key=f"map-{layout}",
    on_select="rerun",
    alt="Map of all substances",
).selection
count = f"{lit.sum():,} of " * (not lit.all()) + describe_substance.counted(
    len(points), "substance"
)
st.caption(
    f"{count}. Scroll to zoom. Click a point to list it, or take the lasso at the top left and "
    "draw around several. Kinds are predicted; the aisle is where a substance is most often "
    "declared. Only short distances mean anything."
)

selected = points.index.isin([row for each in selection.selected for row in each["data_indices"]])
if selection.areas:
    selected = enclosed(points, selection.areas[0]["coord_range"])
table = points[selected & lit].sort_values(["reported", "declared"], ascending=False)
if len(table):
    shown = f", the first {LISTED} here and all in the download" if len(table) > LISTED else ""
    st.markdown(f"**{describe_substance.counted(len(table), 'substance')} selected{shown}.**")
    columns = ["substance", "kind", "aisle", "declared", "reported"]
    linked_table(table[columns].head(LISTED).rename(columns=str.capitalize))
download(table if len(table) else points[lit], "map")
