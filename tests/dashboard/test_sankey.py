from itertools import pairwise

import pytest

from core.analysis.substance.trace import trace_hazard
from dashboard.substance.trace import labelled_flows
from dashboard.widgets.sankey import FLOW_HEIGHT, GAP, sankey_layout


@pytest.mark.parametrize("name", ["ethylene oxide", "Sudan I", "aflatoxin B1", "melamine"])
def test_bands_are_to_scale_and_fill_their_nodes(models, name):
    routes = trace_hazard(models.substances.resolve(name), models)[:10]
    flows, labels = labelled_flows(name, routes)
    layout = sankey_layout(flows)
    scale = FLOW_HEIGHT / sum(route.reported for route in routes)
    for step, ends in layout.bands.items():
        assert [bottom - top for top, bottom in ends] == pytest.approx([scale * flows[step]] * 2)
    for node, (top, bottom) in layout.nodes.items():
        assert labels[node]
        assert 0 <= top < bottom <= layout.height
        for side in (0, 1):  # what flows into a node flows out of it
            if spans := sorted(x[side] for step, x in layout.bands.items() if step[side] == node):
                tops, bottoms = zip(*spans, strict=True)
                assert [*tops, bottom] == pytest.approx([top, *bottoms])
    for column in range(4):
        spans = sorted(span for node, span in layout.nodes.items() if node[0] == column)
        assert all(below[0] - above[1] == pytest.approx(GAP) for above, below in pairwise(spans))


def test_bands_that_need_not_cross_do_not():
    start, a, b, after_a, after_b = (0, ""), (1, "a"), (1, "b"), (2, "z"), (2, "y")
    nodes = sankey_layout({(start, a): 1, (start, b): 3, (b, after_b): 3, (a, after_a): 1}).nodes
    assert nodes[a] < nodes[b]
    assert nodes[after_a] < nodes[after_b]
