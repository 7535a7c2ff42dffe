"""The tabs below a substance's chart."""

import pandas as pd
import streamlit as st

from core.analysis.reviews import describe_reviews
from core.analysis.substance.answer import SubstanceAnswer
from core.analysis.substance.describe_substance import View
from core.analysis.substance.evidence import history, neighbours, telling_words
from core.vocabulary.places import PlaceKind
from core.wording import counted, listed, percent
from dashboard.limits.views import substance_limits
from dashboard.session import analyst
from dashboard.substance.comparison import compare
from dashboard.substance.trace import trace
from dashboard.substance.views import RECORDED
from dashboard.widgets.charts import Bar, show_bars, show_years
from dashboard.widgets.tables import COUNT, SHARE, linked_table
from dashboard.widgets.text import literal


def why(answer: SubstanceAnswer, view: View) -> None:
    subject, models = answer.subject, analyst().models
    by_labels = view == "shelves" and (answer.declared or not answer.adulterant)
    kind: PlaceKind = "shelf" if by_labels else "food"
    own = answer.declared if by_labels else answer.reported
    noun = "product label" if by_labels else "incident"
    basis = f"its own {counted(own, noun)}, and " if own else ""
    if answer.observed:
        basis = f"your team's {counted(answer.observed, 'observation')}, {basis or 'and '}"
    st.write(f"The prediction rests on {basis}what is known of similar substances. Most like it:")
    linked_table(
        pd.DataFrame(
            {
                "Substance": each.substance.name,
                "Similarity": f"{each.similarity:.2f}",
                "Declared" if by_labels else "Reported": f"{each.records:,}",
                "Mostly in": literal("; ".join(each.mostly)),
            }
            for each in neighbours(subject, kind, models, top=6)
        )
    )
    shown: PlaceKind = "shelf" if view == "shelves" else "food"
    if words := telling_words(subject, shown, models, analyst().encoder, top=8):
        st.write("The words that mattered, and how much of the prediction moves without each:")
        badges = (f":blue-badge[{literal(word.text)} · {percent(word.effect)}]" for word in words)
        st.markdown(" ".join(badges))
    if subject.substance and subject.substance.lineage:
        path = " → ".join([*subject.substance.lineage, subject.name])
        st.caption(f"In public taxonomies: {literal(path)}")


def reports(answer: SubstanceAnswer, view: View) -> None:
    past = history(answer.subject, analyst().models.records)
    if past.years:
        by_year, by_origin = st.columns([3, 2])
        with by_year:
            show_years(pd.DataFrame(past.years))
        origins = list(past.origins.items())[:8]
        if bars := [Bar(name, "Reported", count, f"{count:,}") for name, count in origins]:
            with by_origin:
                show_bars(bars, "Incidents by origin", "d", alt="By origin")
        st.caption(
            f"Incidents up to {answer.coverage}. Coverage differs by year, so this is not a trend: "
            "before mid-2012 the data holds no pesticide, mycotoxin or pathogen notifications."
        )
    else:
        st.write(f"No incident in food up to {answer.coverage}. That does not mean safe.")
    if past.not_food:
        others = listed([f"{count:,} in {scope}" for scope, count in past.not_food.items()])
        st.caption(f"Incidents that are not about food, and are left out: {others}.")


def numbers(answer: SubstanceAnswer, view: View) -> None:
    rows, recorded = getattr(answer, view), RECORDED[view]
    table = pd.DataFrame(
        {
            "Name": [row.name for row in rows],
            "Predicted": [_as_charted(row.probability) for row in rows],
            recorded.capitalize(): [getattr(row, recorded) for row in rows],
        }
    )
    if view != "categories" and answer.observed:
        table["Observed present"] = [row.present for row in rows]
        table["Observed absent"] = [row.absent for row in rows]
    if any(panels := list(map(answer.panel, rows))):
        table.insert(2, "Experts", list(map(describe_reviews.tally, panels)))
    if view == "foods" and answer.reported:
        references = history(answer.subject, analyst().models.records).references
        table["Latest RASFF references"] = [", ".join(references.get(row.id, [])) for row in rows]
    st.dataframe(
        table,
        hide_index=True,
        column_config={"Predicted": SHARE, recorded.capitalize(): COUNT},
        alt=f"All {view}",
    )


def _as_charted(share: float) -> float:
    """Round a share as the chart's labels do. One that they give only a bound for is kept."""
    label = percent(share)
    return share if label[0] in "<>" else float(label.removesuffix("%")) / 100


def limits(answer: SubstanceAnswer, view: View) -> None:
    substance_limits(answer.subject.query.name)


TABS = {
    "Why": why,
    "Reports": reports,
    "Limits": limits,
    "Table": numbers,
    "Trace": trace,
    "Compare": compare,
}
