"""Watch each refinement method learn an ingredient that the model never saw."""

import altair as alt
import pandas as pd
import streamlit as st

from core.analysis.substance.replay import Replay, replay, replayable
from core.arrays import largest
from core.models.refinement.held_out import STEPS_REPLAYED
from core.vocabulary.shelves import SHELVES
from core.wording import counted, percent
from dashboard.session import analyst
from dashboard.widgets.charts import COLOURS, SERIES, Bar, show_bars
from dashboard.widgets.tables import download

_LAST = STEPS_REPLAYED - 1
_STRIDE = 3
_LINES = {
    "Bayesian": ("foodrisk (Bayesian)", COLOURS["Predicted"]),
    "Online": ("Thesis: online", SERIES[1]),
    "Mini-batch": ("Thesis: mini-batch", SERIES[2]),
    "Batch": ("Thesis: batch", SERIES[4]),
    "Naive": ("Thesis: naive", SERIES[6]),
    "Baseline": ("No learning", SERIES[3]),
}


def replaying() -> None:
    st.write(
        "These ingredients were hidden from the model. The replay shows it their real products "
        "one at a time, and records nothing in your workspace."
    )
    st.session_state.setdefault("playing", False)
    st.session_state.setdefault("step", _LAST)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Hidden ingredient", replayable(analyst().models))
        playing = st.session_state.playing
        icon = ":material/pause:" if playing else ":material/play_arrow:"
        st.button("Pause" if playing else "Play", icon=icon, type="primary", on_click=_toggle)
    result = replay(name, analyst().models)
    st.fragment(_frame, run_every=0.6 if playing else None)(result)
    columns = {f"{method}: gap": gaps for method, gaps in result.gap.items()}
    columns |= {f"{method}: running loss": each for method, each in result.running_loss.items()}
    download(pd.DataFrame(columns).round(4), "replay")


def _toggle() -> None:
    if st.session_state.step == _LAST:
        st.session_state.step = 0
    st.session_state.playing = not st.session_state.playing


def _frame(result: Replay) -> None:
    if st.session_state.playing:
        st.session_state.step = min(st.session_state.step + _STRIDE, _LAST)
        if st.session_state.step == _LAST:
            st.session_state.playing = False
            st.rerun()
    step = st.slider("Products seen", 0, _LAST, key="step")
    prediction = result.predictions[step]
    start, error = abs(result.predictions[[0, step]] - result.truth).sum(axis=1) / 2
    st.markdown(
        f"**After {counted(step, 'product')}, {percent(error)} of the prediction is on the wrong "
        f"shelf. It began at {percent(start)}.**"
    )
    bars = [
        Bar(SHELVES[at].name, series, float(shares[at]), percent(shares[at]))
        for at in largest(result.truth + result.predictions[0] / 2, 8)
        for series, shares in (("Predicted", prediction), ("Declared", result.truth))
    ]
    left, right = st.columns(2)
    with left:
        show_bars(bars, "Share of the products that list it", alt="Shelves")
    right.altair_chart(_gap_chart(result, step), alt="Each method's gap to knowing the answer")
    right.caption(
        "The gap is how much more a method expects to be surprised by the next product than "
        "someone who knows the true shares (the Kullback-Leibler divergence). Zero is perfect."
    )


def _gap_chart(result: Replay, step: int) -> alt.Chart:
    table = pd.DataFrame(
        {"products": seen, "method": label, "gap": gap}
        for method, (label, _) in _LINES.items()
        for seen, gap in enumerate(result.gap[method][: step + 1])
    )
    labels, colours = zip(*_LINES.values(), strict=True)
    return (
        alt.Chart(table, height=400)
        .mark_line(point=step == 0)
        .encode(
            x=alt.X("products:Q", title="Products seen").scale(domain=[0, STEPS_REPLAYED]),
            y=alt.Y("gap:Q", title="Gap to knowing the answer (lower is better)"),
            color=alt.Color("method:N")
            .scale(domain=labels, range=colours)
            .legend(orient="top", title=None, columns=2),
            tooltip=["method", "products", alt.Tooltip("gap:Q", format=".2f")],
        )
    )
