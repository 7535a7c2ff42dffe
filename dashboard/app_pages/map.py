import streamlit as st

from core.analysis.map.regions import map_regions
from core.analysis.substance.landscape import map_points, place_on_map
from core.models.atlas.model import LAYOUTS
from core.pipeline.experiments import load_results
from core.pipeline.headlines import projection_sentence
from core.wording import counted, listed
from dashboard.map.chart import map_chart
from dashboard.map.controls import choose_colouring, choose_filter, colouring
from dashboard.session import analyst
from dashboard.widgets.inputs import NEW_DYE, identified, named, substance_input
from dashboard.widgets.layout import steady_slot
from dashboard.widgets.tables import download, linked_table
from dashboard.widgets.text import substance_link

LISTED = 50

st.write("Substances that are described and used alike lie close together.")
examples = named("tartrazine", "chlorpyrifos", "xanthan gum")
query = substance_input({**examples, "a dye never seen before": NEW_DYE})
models = analyst().models

with st.container(horizontal=True, vertical_alignment="bottom"):
    layout = st.segmented_control(
        "Layout", LAYOUTS, default=LAYOUTS[0], required=True, key="layout", bind="query-params"
    )
    column, food = choose_colouring()
    points = map_points(models, layout)
    lit = choose_filter(points)

mark = None
with steady_slot():
    subject = identified(query, stop=False) if query else None
    if subject and (placement := place_on_map(subject, models, layout)):
        mark = subject.name, placement
        nearest = [substance_link(models.substances[at].name) for at in placement.nearest]
        st.markdown(f"**Most like it: {listed(nearest)}.**")
        if placement.far:
            st.warning("This is far from everything here, so its place on the map means little.")
    colours = colouring(points, column, food)
selected = map_chart(layout, points, map_regions(models, layout), colours, lit, mark)
count = counted(len(points), "substance")
st.caption(
    f"{count if lit.all() else f'{lit.sum():,} of {count}'}. Scroll to zoom in on finer names. "
    "Click a point to list it, or take the lasso and draw around several. A region is named for "
    "what is commonest in it, and holds other things too. Kinds are predicted; the aisle is where "
    "a substance is most often declared. Only short distances mean anything. "
    + projection_sentence(load_results(models.folder), layout)
)

table = points[selected].sort_values(["reported", "declared"], ascending=False)
if len(table):
    shown = f", the first {LISTED} here and all in the download" if len(table) > LISTED else ""
    st.markdown(f"**{counted(len(table), 'substance')} selected{shown}.**")
    columns = ["substance", "kind", "aisle", "declared", "reported"]
    linked_table(table[columns].head(LISTED).rename(columns=str.capitalize))
download(table if len(table) else points[lit], "map")
