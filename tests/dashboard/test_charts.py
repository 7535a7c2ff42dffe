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
        ("substance", {"substance": "Sudan I", "details": "Trace"}, 2),
        ("food", {"food": "rice", "food-details": "Pesticide surveys"}, 2),
        ("observations", {"substance": "Sudan I"}, 2),
        ("nutrition", {"dish": "Lentil soup"}, 1),
        ("substitutes", {"of": "Whole foods", "replace": "Ice cream"}, 2),
    ],
)
def test_charts_are_valid_vega_lite(open_page, analyst, page, query, count):
    analyst.observe("Sudan I", "turmeric")
    drawn = specs(open_page(page, **query))
    assert len(drawn) == count
    for spec in drawn:
        (alt.LayerChart if "layer" in spec else alt.Chart).validate(spec)
