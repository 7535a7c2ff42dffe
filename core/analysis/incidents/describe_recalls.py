"""Recalls outside RASFF as sentences and as JSON."""

from collections.abc import Sequence

from core.analysis.incidents.recalls import SourceCounts
from core.wording import counted


def recall_heading(counts: SourceCounts) -> str:
    """Return a line such as "FDA recalls, 2012-06 to 2025-03: 12 recalls of cumin"."""
    period = f"{counts.coverage.first[:7]} to {counts.coverage.cutoff[:7]}"
    events = counted(counts.events, counts.source.unit)
    return f"{counts.source.name}, {period}: {events} for {counts.food.name}"


def recall_caveat(counts: SourceCounts) -> str:
    """Return a source's bias, and the share of its events that are counted for any food."""
    share = counts.coverage.counted / counts.coverage.events
    return (
        f"{counts.source.bias} The food was recognised in {share:.0%} of its {counts.source.unit}s."
    )


def recall_lines(found: Sequence[SourceCounts], top: int | None = None) -> list[str]:
    """Return lines for a terminal, with each source's `top` hazards, or all for None or 0."""
    lines = []
    for counts in found:
        named = (f"{each.hazard.name} {each.events:,}" for each in counts.hazards[: top or None])
        lines += [f"Reported in {recall_heading(counts)}", f"  {'; '.join(named)}"]
        lines.append(f"  {recall_caveat(counts)}")
    return lines


def recalls_json(found: Sequence[SourceCounts], top: int | None = None) -> list[dict[str, object]]:
    """Return the value of the key `recalls` of `foodrisk food --json`."""
    return [
        {
            "source": counts.id,
            "name": counts.source.name,
            "market": counts.source.market,
            "unit": counts.source.unit,
            "bias": recall_caveat(counts),
            "cutoff": counts.coverage.cutoff,
            "food": counts.food.id,
            "events": counts.events,
            "hazards": [
                {
                    "id": each.hazard.id or None,
                    "name": each.hazard.name,
                    "kind": each.kind,
                    "events": each.events,
                    "last": f"{each.last:%Y-%m}",
                    "origins": dict(each.origins),
                    "references": list(each.references),
                }
                for each in counts.hazards[: top or None]
            ],
        }
        for counts in found
    ]
