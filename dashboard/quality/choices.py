"""The choice of a result, a test and a measure. All three are in the address."""

from collections.abc import Mapping, Sequence

import streamlit as st

from core.models.common.results import Result, ResultTable
from core.pipeline.experiments import TOPICS
from dashboard.address import came_by_history


def choose_result(results: Mapping[str, Result]) -> Result:
    """Offer the results by topic, and return the chosen one."""
    topics = {
        topic: {results[name].title: results[name] for name in names if name in results}
        for topic, names in TOPICS.items()
        if not results.keys().isdisjoint(names)
    }
    if "topic" not in st.session_state or came_by_history():  # the address names only the model
        linked = (name for name, each in topics.items() if st.query_params.get("model") in each)
        st.session_state.topic = next(linked, next(iter(topics)))
    by_title = topics[st.pills("Topic", list(topics), required=True, key="topic") or ""]
    _start_from_address("model", list(by_title))
    title = st.pills("Model", list(by_title), required=True, key="model")
    return by_title[_put_in_address("model", title or "")]


def choose_measure(result: Result) -> tuple[ResultTable, str]:
    """Return the chosen table of a result, and the name of the chosen measure."""
    left, right = st.columns(2)
    tables = {each.title: each for each in result.tables}
    _start_from_address("test", list(tables))
    table = tables[_put_in_address("test", left.selectbox("Test", list(tables), key="test"))]
    _start_from_address("measure", table.measures)
    measure = right.selectbox("Measure", table.measures, key="measure")
    return table, _put_in_address("measure", measure)


def _start_from_address(key: str, options: Sequence[str]) -> None:
    """Set a widget from the address, or to its first option if its value is no longer offered.

    `bind` would leave a default out of the address, and here the default changes with the options.
    """
    value = None if came_by_history() else st.session_state.get(key)
    value = value or st.query_params.get(key)
    st.session_state[key] = value if value in options else options[0]


def _put_in_address(key: str, value: str) -> str:
    if st.query_params.get(key) != value:
        st.query_params[key] = value
    return value
