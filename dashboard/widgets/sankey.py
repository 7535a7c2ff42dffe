"""A Sankey diagram in Vega-Lite, which has none."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from dashboard.widgets.charts import category, label_mark, quantity, show_chart

Node = tuple[int, str]  # its column and its name
Flows = Mapping[tuple[Node, Node], float]  # each from a node to one in the next column
Span = tuple[float, float]  # its top and bottom, in pixels from the top

FLOW_HEIGHT = 260  # pixels for the sum of a column's nodes
GAP = 18  # pixels between nodes, so that the labels of thin ones do not touch
_LABEL_WIDTH = 220  # pixels after the last column
_STRAIGHT = 0.01  # of the width, at each end of a band


@dataclass(frozen=True, slots=True)
class SankeyColumn:
    x: float  # from 0 to 1
    colour: str  # of its nodes, and of the bands that lead to them


@dataclass(frozen=True, slots=True)
class SankeyLayout:
    height: float
    nodes: dict[Node, Span]
    bands: dict[tuple[Node, Node], tuple[Span, Span]]  # where each leaves and where it arrives


def sankey_layout(flows: Flows) -> SankeyLayout:
    """Stack each column's nodes in the order of their sources, so that few bands cross."""
    into: defaultdict[Node, dict[Node, float]] = defaultdict(dict)
    out_of: defaultdict[Node, dict[Node, float]] = defaultdict(dict)
    for (source, target), value in flows.items():
        into[target][source] = out_of[source][target] = value
    sizes = {x: sum((into[x] or out_of[x]).values()) for step in flows for x in step}
    scale = FLOW_HEIGHT / sum(size for node, size in sizes.items() if node[0] == 0)
    counts = Counter(column for column, _ in sizes)
    height = FLOW_HEIGHT + GAP * max(counts.values())
    nodes: dict[Node, Span] = {}

    def level_of_sources(node: Node) -> float:
        return sum(sum(nodes[x]) * value for x, value in into[node].items()) / sizes[node]

    for column, count in sorted(counts.items()):
        top = (height - FLOW_HEIGHT - GAP * (count - 1)) / 2
        for node in sorted((x for x in sizes if x[0] == column), key=level_of_sources):
            nodes[node] = top, top + scale * sizes[node]
            top = nodes[node][1] + GAP

    def end(node: Node, other: Node, links: Mapping[Node, float]) -> Span:
        top = nodes[node][0] + scale * sum(links[x] for x in links if nodes[x] < nodes[other])
        return top, top + scale * links[other]

    bands = {(a, b): (end(a, b, out_of[a]), end(b, a, into[b])) for a, b in flows}
    return SankeyLayout(height, nodes, bands)


def show_sankey(
    flows: Flows, labels: Mapping[Node, str], columns: Sequence[SankeyColumn], *, alt: str
) -> None:
    """Draw positive flows as bands from left to right, with each node's label after it."""
    layout = sankey_layout(flows)
    rows = [
        (-1, labels[node], columns[node[0]].colour, columns[node[0]].x, *span)
        for node, span in layout.nodes.items()
    ]
    for band, ((source, target), (leaving, arriving)) in enumerate(layout.bands.items()):
        left, right = columns[source[0]], columns[target[0]]
        ends = (left.x, leaving), (left.x + _STRAIGHT, leaving)
        for x, span in (*ends, (right.x - _STRAIGHT, arriving), (right.x, arriving)):
            rows.append((band, "", right.colour, x, *span))
    table = pd.DataFrame(rows, columns=["band", "label", "colour", "x", "top", "bottom"])
    table["middle"] = (table["top"] + table["bottom"]) / 2
    across = {"domain": [0, 1], "range": [6, {"expr": f"width - {_LABEL_WIDTH}"}]}
    down = {"domain": [0, layout.height], "reverse": True, "nice": False}
    extent = {
        "y": quantity("top", scale=down, axis=None, stack=None),
        "y2": {"field": "bottom"},
        "color": category("colour", scale=None),
    }
    only_nodes, plain = [{"filter": "datum.band < 0"}], {"tooltip": False, "aria": False}
    layers = [
        {
            "transform": [{"filter": "datum.band >= 0"}],
            "mark": {"type": "area", "interpolate": "monotone", "opacity": 0.25, **plain},
            "encoding": {**extent, "detail": category("band")},
        },
        {
            "transform": only_nodes,
            "mark": {"type": "rule", "strokeWidth": 12, **plain},
            "encoding": extent,
        },
        {
            "transform": only_nodes,
            "mark": label_mark(10) | {"fontSize": 13, "tooltip": False},
            "encoding": {
                "y": quantity("middle", scale=down, axis=None),
                "text": category("label"),
                "description": category("label"),
            },
        },
    ]
    x_encoding = {"x": quantity("x", scale=across, axis=None)}
    spec = {"height": round(layout.height) + 30, "encoding": x_encoding, "layer": layers}
    show_chart(table, spec, alt=alt)
