import streamlit as st

from core.analysis.observations.describe_observations import own_finds
from core.analysis.substance import describe_substance
from dashboard.alerts.data_age import data_age_note
from dashboard.reviews.verdict_views import review_menu, show_verdicts
from dashboard.session import analyst
from dashboard.substance.details import TABS
from dashboard.substance.shelf import start_from_shelf
from dashboard.substance.views import TOP, answer_table, heading, leads, own_results, share_chart
from dashboard.substance.wikipedia import fill_description, wikipedia_lead
from dashboard.widgets.inputs import NEW_DYE, identified, named, substance_input
from dashboard.widgets.tables import download
from dashboard.widgets.tabs import show_tabs
from dashboard.widgets.text import literal

st.write("Which foods should we sample for this? Give a name, or describe something new.")
examples = named("Sudan I", "melamine", "sildenafil", "E102", "sodium nitrite")
fill_description()
query = substance_input({**examples, "a dye never seen before": NEW_DYE}, wikipedia_lead)
if query is None:
    start_from_shelf()
    st.stop()

identified(query)
answer = analyst().substance(query)
heading(answer)
own_results(own_finds(answer))
leads(answer)

views = describe_substance.views(answer)
view = st.segmented_control(
    "Show",
    views,
    default=views[0],
    required=True,
    format_func=str.capitalize,
    label_visibility="collapsed",
)
st.markdown(f"**{literal(describe_substance.headline(answer, view))}**")
share_chart(answer, view)
st.caption(describe_substance.CAUTION)
data_age_note()
show_verdicts(answer.reviews.values())

with st.container(horizontal=True, vertical_alignment="center"):
    carried = {"substance": query.name} if query.name else {}
    for label, page, icon, mode in (
        ("Plan sampling", "observations", "checklist", {"mode": "Plan"}),
        ("Record a result", "observations", "biotech", {}),
        ("See it on the map", "map", "scatter_plot", {}),
    ):
        st.page_link(
            f"app_pages/{page}.py",
            label=label,
            icon=f":material/{icon}:",
            query_params=carried | mode,
        )
    rows = answer.shelves if view == "shelves" else answer.foods
    review_menu([(query.name, row.place) for row in rows[:TOP]], "places")
    download(lambda: answer_table(answer), "substance")

show_tabs(TABS, answer, view, key="details", in_url=True)
