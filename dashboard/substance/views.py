"""A substance's answer as a heading, a chart and a table."""

from dataclasses import asdict

import pandas as pd
import streamlit as st

from core.analysis.observations.describe_observations import observed
from core.analysis.reviews import describe_reviews
from core.analysis.substance import describe_substance
from core.analysis.substance.answer import SubstanceAnswer
from core.analysis.substance.describe_substance import View
from core.analysis.substance.leads import Leads
from core.wording import counted, percent
from core.workspace.observations.tallies import Counts
from dashboard.widgets.charts import Bar, show_bars
from dashboard.widgets.text import food_link, literal, shelf_link

TOP = 10
RECORDED = {"shelves": "declared", "foods": "reported", "categories": "reported"}
_UNIT = {"declared": "product", "reported": "incident"}


def heading(answer: SubstanceAnswer) -> None:
    known = answer.subject.substance
    st.header(literal(answer.subject.name), anchor=False)
    codes = [known.e_number, known.cas and f"CAS {known.cas}"] if known else []
    facts = [*filter(None, codes), describe_substance.record_summary(answer)]
    if answer.observed:
        facts[-1] += f" Refined by {counted(answer.observed, 'observation')}."
    st.caption(literal(" · ".join(facts)))
    if answer.far:
        st.warning(describe_substance.FAR_WARNING, icon=":material/help:")


def leads(answer: SubstanceAnswer) -> None:
    """Show the legal limits and the description's foods that the prediction leans on."""
    if limited := describe_substance.limit_summary(answer):
        st.info(literal(limited), icon=":material/gavel:")
    if named := describe_substance.text_summary(answer):
        with st.container(border=True):
            st.markdown(_highlighted(answer.leads))
            st.caption(literal(named))


def _highlighted(leads: Leads) -> str:
    """Return the description as Markdown, with its foods marked and all its own text escaped."""
    parts, done = [], 0
    for each in leads.shown:
        words = literal(each.words)
        marked = f":gray-background[~~{words}~~]" if each.denied else f":blue-background[{words}]"
        parts += [_between(leads.text[done : each.start]), marked]
        done = each.end
    return "".join([*parts, _between(leads.text[done:])])


def _between(text: str) -> str:
    """Escape a part of a text, and keep the spaces at its ends."""
    return " ".join(map(literal, text.split(" ")))


def own_results(summary: str) -> None:
    """The team's own results always look the same, and unlike anything reported or predicted."""
    if summary:
        st.info(literal(summary), title="Observed by your team", icon=":material/science:")


def share_chart(answer: SubstanceAnswer, view: View) -> None:
    """The likeliest places: what is predicted beside what is on record."""
    kind = RECORDED[view]
    total = getattr(answer, kind)
    bars = []
    for row in getattr(answer, view)[:TOP]:
        seen = "" if view == "categories" else observed(answer.tallies.get(row.place, Counts()))
        why = "".join(f" · {reason}" for reason in getattr(row, "reasons", ()))
        label = percent(row.probability) + why + seen + describe_reviews.beside(answer.panel(row))
        bars.append(Bar(row.name, "Predicted", row.probability, label))
        if total:
            count = getattr(row, kind)
            none = f"not {kind}{' under this name' if answer.members_reported else ''}"
            label = counted(count, _UNIT[kind]) if count else none
            bars.append(Bar(row.name, kind.capitalize(), count / total, label))
    axis = describe_substance.share_of(answer, view).capitalize()
    show_bars(bars, axis, alt=describe_substance.headline(answer, view))
    if view != "categories":
        to_page = food_link if view == "foods" else shelf_link
        st.caption("Open: " + " · ".join(to_page(row.name) for row in getattr(answer, view)[:TOP]))


def answer_table(answer: SubstanceAnswer) -> pd.DataFrame:
    """The whole answer, for download."""
    rows = [
        {
            "substance": answer.subject.name,
            "list": view,
            **asdict(row),
            "reasons": "; ".join(getattr(row, "reasons", ())),
            "share of": describe_substance.share_of(answer, view),
            describe_reviews.HEADING: describe_reviews.in_full(answer.panel(row)),
        }
        for view in ("foods", "categories", "shelves")
        for row in getattr(answer, view)
    ]
    columns = {
        **{name: name for name in ("substance", "list", "name")},
        "probability": "predicted share",
        **{name: name for name in ("share of", "declared", "reported", "reasons")},
        "present": "observed present",
        "absent": "observed absent",
        "within": "observed within the limit",
        "breaches": "observed breaches",
        "before": "predicted before observations",
        describe_reviews.HEADING: describe_reviews.HEADING,
    }
    table = pd.DataFrame(rows)[list(columns)].rename(columns=columns).round(5).convert_dtypes()
    return table.assign(
        **{"incidents up to": answer.coverage, "model version": answer.model_version}
    )
