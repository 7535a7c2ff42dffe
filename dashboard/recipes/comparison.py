"""Two recipes side by side: the verdict, how alike each part is, and the words that differ."""

from html import escape

import streamlit as st

from core.analysis.recipes import describe_duplicates
from core.analysis.recipes.differences import Span
from core.analysis.recipes.duplicates import Comparison
from core.wording import listed
from dashboard.widgets.charts import Bar, show_bars
from dashboard.widgets.tables import download
from dashboard.widgets.text import literal

# Translucent colours suit both themes, and the underline is for those who cannot see them.
_STYLE = """<style>
.recipes {width: 100%; table-layout: fixed; border-collapse: collapse}
.recipes td, .recipes th {padding: .3rem .6rem; vertical-align: top; text-align: left;
  border-bottom: 1px solid #8884; white-space: pre-line; overflow-wrap: anywhere}
.recipes .title {font-weight: 600}
.recipes mark {background: #cc79a755; color: inherit; text-decoration: underline;
  border-radius: .2rem}
.recipes i {opacity: .6}
</style>"""


def show_verdict(comparison: Comparison) -> None:
    for note in comparison.notes:
        st.warning(literal(note), icon=":material/hide_image:")
    if comparison.score is None:
        st.info(comparison.reason, title="No answer", icon=":material/block:")
    else:
        st.markdown(
            f"**{literal(describe_duplicates.verdict(comparison))}** "
            f"{describe_duplicates.changes(comparison)}"
        )


def show_similarities(comparison: Comparison) -> None:
    parts = describe_duplicates.similarities(comparison)
    bars = [
        Bar(name, "Likeness", value, f"{value:.0%}")
        for name, value in parts.items()
        if value is not None
    ]
    if bars:
        show_bars(bars, "How alike each part is", alt="How alike each part is")
    if missing := [name.lower() for name, value in parts.items() if value is None]:
        st.caption(f"Not given for both, and so not counted: {listed(missing)}.")


def show_differences(comparison: Comparison, headings: tuple[str, str], name: str) -> None:
    head = "".join(f"<th>{escape(heading)}</th>" for heading in headings)
    rows = "".join(
        f'<tr class="{row.part}"><td>{_cell(row.first)}</td><td>{_cell(row.second)}</td></tr>'
        for row in comparison.differences
    )
    st.html(f'{_STYLE}<table class="recipes"><tr>{head}</tr>{rows}</table>')
    download(describe_duplicates.difference_table(comparison), name, "Download differences")


def _cell(spans: tuple[Span, ...]) -> str:
    marked = (f"<mark>{escape(s.text)}</mark>" if s.differs else escape(s.text) for s in spans)
    return "".join(marked) or "<i>not in this recipe</i>"
