"""The charts that are written as plain Vega-Lite, which nothing validates when they are drawn."""

import json

import altair as alt
import pytest


def specs(app):
    return [json.loads(chart.proto.spec) for chart in app.get("vega_lite_chart")]


@pytest.mark.parametrize(
    ("page", "query", "count"),
    [
        ("substance", {"substance": "Sudan I", "details": "Reports"}, 3),
        ("observations", {"substance": "Sudan I"}, 2),
    ],
)
def test_charts_are_valid_vega_lite(open_page, analyst, page, query, count):
    analyst.observe("Sudan I", "turmeric")
    drawn = specs(open_page(page, **query))
    assert len(drawn) == count
    for spec in drawn:
        (alt.LayerChart if "layer" in spec else alt.Chart).validate(spec)
