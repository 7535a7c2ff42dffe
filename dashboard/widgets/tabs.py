"""Tabs and views of which only the open one is worked out."""

from collections.abc import Callable, Mapping, Sequence

import streamlit as st


def show_tabs(
    tabs: Mapping[str, Callable[..., None]], *arguments: object, key: str, in_url: bool = False
) -> None:
    drawn = st.tabs(list(tabs), key=key, on_change="rerun", bind="query-params" if in_url else None)
    for tab, show in zip(drawn, tabs.values(), strict=True):
        if tab.open:
            with tab:
                show(*arguments)


def choose_view(label: str, views: Sequence[str], key: str) -> str:
    """One of a page's jobs, at first the first. The choice is in the URL."""
    return st.segmented_control(
        label,
        views,
        default=views[0],
        required=True,
        key=key,
        bind="query-params",
        label_visibility="collapsed",
    )
