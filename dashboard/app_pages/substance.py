import streamlit as st

from core.analysis.observations.describe_observations import own_finds
from core.analysis.substance import describe_substance
from core.vocabulary.query import Query
from dashboard.alerts.data_age import data_age_note
from dashboard.reviews.verdict_views import review_menu, show_verdicts
from dashboard.session import analyst
from dashboard.substance.comparison import compared_names, comparison_table
from dashboard.substance.details import TABS
from dashboard.substance.shelf import choose_shelf, show_shelf
from dashboard.substance.views import TOP, heading, leads, own_results, share_chart
from dashboard.substance.wikipedia import fill_description, wikipedia_lead
from dashboard.widgets.inputs import NEW_DYE, identified, named, substance_input
from dashboard.widgets.layout import steady_slot
from dashboard.widgets.tables import download
from dashboard.widgets.tabs import show_tabs
from dashboard.widgets.text import literal

EXAMPLE = Query("Sudan I")

st.write("Which foods should we sample for this? Give a name, or describe something new.")
examples = named("Sudan I", "melamine", "sildenafil", "E102", "sodium nitrite")
fill_description()
query = substance_input({**examples, "a dye never seen before": NEW_DYE}, wikipedia_lead)
example = steady_slot()
if query is None:
    notice, shelves = example.columns([3, 2], vertical_alignment="bottom")
    with shelves:
        shelf = choose_shelf()
    if shelf:
        show_shelf(shelf)
        st.stop()
    query = EXAMPLE
    notice.info(
        f"**This is an example.** Say that {EXAMPLE.name}, an industrial dye, is in the news. "
        "Type a name above to ask about your own substance.",
        icon=":material/lightbulb:",
    )

identified(query)
answer = analyst().substance(query)
with steady_slot():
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
    # The address leaves a default out, so each of the two defaults needs a key of its own.
    key="show" if views[0] == "shelves" else "hazard-show",
    bind="query-params",
)
st.markdown(f"**{literal(describe_substance.headline(answer, view))}**")
share_chart(answer, view)
st.caption(describe_substance.CAUTION)
with steady_slot():
    data_age_note()
    show_verdicts(answer.reviews.values())

actions = st.container(horizontal=True, vertical_alignment="center")
with actions:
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

show_tabs(TABS, answer, view, key="details", in_url=True)
with actions:  # after the tabs, which say what is being compared
    others, asker = compared_names(), analyst()
    download(lambda: comparison_table([answer, *asker.substances(others)]), "substance")
