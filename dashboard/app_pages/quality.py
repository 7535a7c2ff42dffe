import pandas as pd
import streamlit as st

from core.pipeline.experiments import load_results
from core.pipeline.headlines import headlines
from core.pipeline.report import results_markdown, table_markdown
from dashboard.quality.charts import calibration_chart, emphasised, headline, score_chart
from dashboard.quality.choices import choose_measure, choose_result
from dashboard.session import analyst

st.write("How often is each model right on data it never saw, and does it beat a simple rule?")
results = load_results(analyst().models.folder)
if not results:
    st.info("These models have not been measured yet. Run `foodrisk evaluate --data DIR`.")
    st.stop()

if found := headlines(results):
    with st.container(border=True):
        st.markdown("\n".join(f"1. {emphasised(each)}" for each in found))

st.header("Every test, for experts", anchor=False)
result = choose_result(results)
st.subheader(result.title, anchor=False)
st.write(result.explanation)

table, measure = choose_measure(result)
st.markdown(f"**{headline(table, measure)}**")
st.altair_chart(score_chart(table, measure), alt=headline(table, measure))
st.caption(f"{table.note} A line on a bar is its 95% interval.")

with st.expander("All the figures of this test"):
    st.markdown(table_markdown(table))
if result.calibration:
    st.subheader("Can the probabilities be taken at face value?", anchor=False)
    st.write("Each point gathers similar predictions. On the diagonal, they came true as stated.")
    st.altair_chart(calibration_chart(result.calibration), width="content", alt="Calibration")
if result.misses:
    st.subheader("The worst misses", anchor=False)
    misses = pd.DataFrame(result.misses).rename(columns=str.capitalize)
    st.dataframe(misses, hide_index=True, alt="The worst misses")

st.download_button(
    "Download all results",
    lambda: results_markdown(results, with_targets=False),
    "model-quality.md",
    on_click="ignore",
    icon=":material/download:",
)
