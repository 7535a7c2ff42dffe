import pandas as pd
import streamlit as st

from core.pipeline.experiments import TOPICS, load_results
from core.pipeline.report import figure, results_markdown, table_markdown, verdict
from dashboard.quality.charts import calibration_chart, headline, score_chart
from dashboard.session import analyst

st.write("How often is each model right on data it never saw, and does it beat a simple rule?")
results = load_results(analyst().models.folder)
if not results:
    st.info("These models have not been measured yet. Run `foodrisk evaluate --data DIR`.")
    st.stop()

topics = {
    topic: {results[name].title: results[name] for name in names if name in results}
    for topic, names in TOPICS.items()
    if not results.keys().isdisjoint(names)
}
asked = st.session_state.get("model") or st.query_params.get("model")
if "topic" not in st.session_state:  # a link names only the model
    linked = (topic for topic, titles in topics.items() if asked in titles)
    st.session_state.topic = next(linked, next(iter(topics)))
by_title = topics[st.pills("Topic", list(topics), required=True, key="topic") or ""]
if asked not in by_title:
    st.session_state.model = next(iter(by_title))
title = st.pills("Model", list(by_title), required=True, key="model", bind="query-params")
result = by_title[title or ""]
st.header(result.title, anchor=False)
st.write(result.explanation)

left, right = st.columns(2)
table = left.selectbox("Test", result.tables, format_func=lambda each: each.title)
measure = right.selectbox("Measure", table.measures)
st.markdown(f"**{headline(table, measure)}**")
st.altair_chart(score_chart(table, measure), alt=headline(table, measure))
st.caption(f"{table.note} A line on a bar is its 95% interval.")
for target in result.targets:
    colour = "green" if verdict(target) == "met" else "orange"
    st.markdown(
        f":{colour}-badge[Target {verdict(target)}] {target.name}: {figure(target.value)}, "
        f"against {target.goal:g}."
    )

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
    lambda: results_markdown(results),
    "model-quality.md",
    on_click="ignore",
    icon=":material/download:",
)
