import pandas as pd
import streamlit as st

from core.analysis.label.describe_label import times
from core.analysis.substance import describe_substance
from core.vocabulary.shelves import SHELVES
from dashboard.meals.views import show_diary, show_whole_foods
from dashboard.session import analyst
from dashboard.widgets.charts import Bar, bar_chart
from dashboard.widgets.inputs import identified, named, several_substances, substance_input
from dashboard.widgets.tables import download, linked_table
from dashboard.widgets.tabs import choose_view
from dashboard.widgets.text import literal

TOP = 12
NARROWING = {"among", "on", "kind", "variants", "label"}
OTHER_VIEWS = {"Whole foods": show_whole_foods, "Your diary": show_diary}

view = choose_view("Substitutes for", ["Ingredients", *OTHER_VIEWS], key="of")
if view in OTHER_VIEWS:
    OTHER_VIEWS[view]()
    st.stop()

st.write("What can stand in for an ingredient? These are used and described most like it.")
query = substance_input(named("palm oil", "aspartame", "xanthan gum", "tartrazine"))
if query is None:
    st.stop()
subject = identified(query)

# A link that narrows the list shows how.
opened = st.session_state.setdefault("narrowed", not NARROWING.isdisjoint(st.query_params))
with st.expander("Narrow the list, or fit it to a label", opened):
    row = st.container(horizontal=True, vertical_alignment="bottom")
    with row:
        candidates = several_substances("Rank only these", "among")
    shelves = sorted(shelf.name for shelf in SHELVES)
    shelf = row.selectbox(
        "On shelf", shelves, None, key="on", bind="query-params", placeholder="Any"
    )
    kinds = analyst().models.atlas.ingredient_kinds
    kind = row.selectbox("Of kind", kinds, None, key="kind", bind="query-params", placeholder="Any")
    variants = st.checkbox("Include other forms", key="variants", bind="query-params")
    label = st.text_input(
        "Within this label",
        key="label",
        bind="query-params",
        placeholder="Paste the product's ingredient statement",
    )

answer = analyst().substitutes(
    query,
    candidates=candidates,
    shelf=shelf,
    kind=kind,
    variants=variants,
    label=label.strip() or None,
)
if answer.note:
    st.warning(literal(answer.note))
for candidate in answer.left_out:
    st.warning(literal(f"Left out {candidate.name}: {candidate.reason}"))
if not answer.substitutes:
    st.info(answer.reason or "No ingredient fits these restrictions.")
    st.stop()

best = answer.substitutes if candidates else answer.substitutes[:TOP]
leaders = describe_substance.listed([each.substance.name for each in best[:3]])
in_label = best[0].times is not None
sentence = f"Predicted: the closest to {subject.name}{' in this label' * in_label}: {leaders}."
st.markdown(f"**{literal(sentence)}**")
bars = [Bar(each.substance.name, "Predicted", each.score, f"{each.score:.2f}") for each in best]
axis = "Similarity, less any poor fit" if in_label else "Similarity (1 is alike)"
st.altair_chart(bar_chart(bars, axis, ".1f"), alt=sentence)
st.caption("Similar use on labels does not prove equal function, allergens or legal status.")

table = pd.DataFrame(
    {
        "Substance": each.substance.name,
        "Predicted similarity": round(each.similarity, 3),
        **({} if each.times is None else {"Predicted fit in the label": times(each.times)}),
        "Predicted kind": each.kind,
        "Declared on labels": each.declared,
    }
    for each in answer.substitutes
)
linked_table(table.head(len(best)))
if in_label:
    st.caption("Fit is how likely it is beside the other ingredients, against labels in general.")
download(table, "substitutes")
