import streamlit as st

from core.analysis.label import describe_label
from core.analysis.label.edits import edit_label
from core.errors import InputError
from dashboard.label import views as label_views
from dashboard.session import analyst
from dashboard.widgets.empty_page import wait_for_question
from dashboard.widgets.inputs import button_row, several_substances
from dashboard.widgets.layout import steady_slot
from dashboard.widgets.tables import download, linked_table
from dashboard.widgets.text import literal

EXAMPLES = {
    "a biscuit": "Enriched flour (wheat flour, niacin, reduced iron, folic acid), sugar, palm oil, "
    "chocolate chips 12% (sugar, cocoa mass, cocoa butter, soy lecithin), eggs, baking soda, salt. "
    "May contain peanuts.",
    "a drink with E numbers": "Carbonated water, sugar, acid (E330), natural flavour, "
    "preservative (E211), colours (E102, E110)",
    "an odd ice cream": "Cream, skim milk, sugar, egg yolks, anchovies, vanilla extract, guar gum",
    "a misspelt sauce": "Tomatoes, onions, olive oil, garlick, basil, salt",
}


def _forget_changes() -> None:
    st.session_state.remove = []
    st.session_state.add = []


def _choose(statement: str) -> None:
    st.session_state.label = statement
    _forget_changes()


st.write("What kind of product is this, and does anything on its label look out of place?")
text = st.text_area(
    "Ingredient statement",
    key="label",
    bind="query-params",
    on_change=_forget_changes,
    placeholder="Paste the ingredients as they are printed, in English.",
)
with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
    st.button("Read this label", type="primary")  # leaving the box is what sends the text
    button_row("or try", EXAMPLES, _choose)
if not text.strip():
    wait_for_question()

models = analyst().models
answer = pasted = analyst().label(text)
if pasted.reason:
    st.info(pasted.reason, title="No answer", icon=":material/block:")
    label_views.tree(pasted)
    st.stop()

findings, reading = st.columns([3, 2], gap="large")
with reading:
    st.subheader("Try a change", anchor=False)
    names = [substance.name for substance in pasted.label.substances()]
    remove = st.multiselect(
        "Remove", names, key="remove", bind="query-params", select_all=False, placeholder="Choose"
    )
    add = several_substances("Add, or swap for what is removed", "add")
    if remove or add:
        try:
            edited = edit_label(pasted.label, models.substances, remove=remove, add=add)
            answer = analyst().label(edited)
        except InputError as error:
            st.error(literal(f"{error} The label is shown as pasted."))
    if remove:
        st.page_link(
            "app_pages/substitutes.py",
            label="Find a substitute that suits this label",
            icon=":material/swap_horiz:",
            query_params={"substance": remove[0], "label": text},
        )
    label_views.tree(answer, changed=answer is not pasted)

with findings:
    if answer.reason:
        st.info(answer.reason, title="No answer after these changes", icon=":material/block:")
        st.stop()
    before = None if answer is pasted else pasted
    with steady_slot():
        if before:
            label_views.effect(before, answer)
        label_views.verdicts(answer)
    label_views.shelf_chart(answer, before)
    st.caption(describe_label.PLAUSIBILITY)
    st.caption(describe_label.FLAGS)
    with st.expander("How well each ingredient fits"):
        st.caption("How likely each is beside the others, compared with labels in general.")
        linked_table(label_views.fit_table(answer))
    download(label_views.answer_table(answer), "label")

label_views.hazards(answer)
