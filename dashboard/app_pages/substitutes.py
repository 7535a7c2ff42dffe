import pandas as pd
import streamlit as st

from core.analysis.label.describe_label import times
from core.analysis.substitutes import describe_substitutes
from core.analysis.substitutes.filters import Requirements, function_names
from core.models.substitutes.eu_status import EU_STANDINGS
from core.models.substitutes.origins import ALLERGENS
from core.vocabulary.shelves import SHELVES
from dashboard.meals.views import show_diary, show_whole_foods
from dashboard.session import analyst
from dashboard.widgets.charts import Bar, show_bars
from dashboard.widgets.empty_page import wait_for_question
from dashboard.widgets.inputs import identified, named, several_substances, substance_input
from dashboard.widgets.tables import download, linked_table
from dashboard.widgets.tabs import choose_view
from dashboard.widgets.text import literal

TOP = 12
NARROWING = {"among", "on", "kind", "variants", "function", "free_from", "eu", "no_animal"}
OTHER_VIEWS = {"Whole foods": show_whole_foods, "Your diary": show_diary}

view = choose_view("Substitutes for", ["Ingredients", *OTHER_VIEWS], key="of")
if view in OTHER_VIEWS:
    OTHER_VIEWS[view]()
    st.stop()

st.write("What can stand in for an ingredient? These do the same job in like products.")
query = substance_input(named("palm oil", "aspartame", "xanthan gum", "carmine"))
if query is None:
    wait_for_question()
subject = identified(query)

label = st.text_area(
    "Within this label",
    key="label",
    bind="query-params",
    height=68,
    placeholder="Optional: paste the product's ingredient statement",
)
# A link that narrows the list shows how.
opened = st.session_state.setdefault("narrowed", not NARROWING.isdisjoint(st.query_params))
with st.expander("Narrow the list by function, allergen, origin, EU status or shelf", opened):
    row = st.container(horizontal=True, vertical_alignment="bottom")
    function = row.selectbox(
        "Function",
        function_names(),
        None,
        key="function",
        bind="query-params",
        placeholder="The same as its own",
    )
    free_from = row.multiselect(
        "Free from", ALLERGENS, key="free_from", bind="query-params", placeholder="Allergens"
    )
    eu_status = row.multiselect(
        "EU status", EU_STANDINGS, key="eu", bind="query-params", placeholder="Any"
    )
    row = st.container(horizontal=True, vertical_alignment="bottom")
    with row:
        candidates = several_substances("Rank only these", "among")
    shelves = sorted(shelf.name for shelf in SHELVES)
    shelf = row.selectbox(
        "On shelf", shelves, None, key="on", bind="query-params", placeholder="Any"
    )
    kinds = analyst().models.atlas.ingredient_kinds
    kind = row.selectbox("Of kind", kinds, None, key="kind", bind="query-params", placeholder="Any")
    row = st.container(horizontal=True)
    no_animal = row.checkbox("No animal origin", key="no_animal", bind="query-params")
    variants = row.checkbox("Include other forms", key="variants", bind="query-params")

answer = analyst().substitutes(
    query,
    candidates=candidates,
    shelf=shelf,
    kind=kind,
    variants=variants,
    label=label.strip() or None,
    requirements=Requirements(function, free_from, no_animal, eu_status),
)
if answer.note:
    st.warning(literal(answer.note))
for candidate in answer.left_out:
    st.warning(literal(f"Left out {candidate.name}: {candidate.reason}"))
if not answer.substitutes:
    st.info(answer.reason or describe_substitutes.NONE_LEFT)
    st.stop()

best = answer.substitutes if candidates else answer.substitutes[:TOP]
sentence, score = describe_substitutes.headline(answer), describe_substitutes.score_name(answer)
st.markdown(f"**{literal(sentence)}** {literal(describe_substitutes.about_subject(answer))}")
bars = [Bar(each.substance.name, "Predicted", each.score, f"{each.score:.2f}") for each in best]
show_bars(bars, f"{score} (1 is the best)", ".1f", alt=sentence)

table = pd.DataFrame(
    {
        "Substance": each.substance.name,
        score: each.score,
        **({} if each.times is None else {"Predicted fit in the label": times(each.times)}),
        "Why": describe_substitutes.why(each),
        "Allergens": describe_substitutes.allergens(each.origin),
        "Animal origin": describe_substitutes.animal(each.origin),
        "EU status": describe_substitutes.eu_status(each.eu),
        "Declared on labels": each.declared,
        "Predicted kind": each.kind,
    }
    for each in answer.substitutes
)
linked_table(table.head(len(best)).drop(columns="Predicted kind"))
if best[0].times is not None:
    st.caption("Fit is how likely it is beside the other ingredients, against labels in general.")
st.caption(describe_substitutes.CAUTION)
download(table, "substitutes")
