"""The leading materials by the leading hazards."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from core.analysis.control_plan.plan import PlanLine
from core.analysis.control_plan.ratings import RATINGS
from core.analysis.materials.reading import ReadRow
from core.analysis.screening import Screening
from core.analysis.screening.describe_lines import hazard_title, material_title

MAP_MATERIALS, MAP_HAZARDS = 30, 20


@dataclass(frozen=True, slots=True)
class HeatMap:
    materials: Sequence[ReadRow]
    hazards: Sequence[str]
    cells: Mapping[tuple[int, str], PlanLine]  # by row number and hazard
    caption: str


def heat_map(screening: Screening) -> HeatMap:
    """The materials at the top of the plan, by the hazards that weigh most among them."""
    ranked = {line.row.material.row: line.row for line in screening.plan}
    shown = dict(list(ranked.items())[:MAP_MATERIALS])
    lines = [line for line in screening.plan if line.row.material.row in shown]
    # Each material's first hazard goes first, so that its worst cell is seldom off the map.
    leading = Counter({id(x.row): hazard_title(x) for x in reversed(lines)}.values())
    worst = {hazard_title(line): RATINGS.index(line.rating) for line in reversed(lines)}
    totals: Counter[str] = Counter()
    for line in lines:
        totals[hazard_title(line)] += line.score
    chosen = sorted(totals, key=lambda name: (name not in leading, worst[name], -totals[name]))
    hazards = sorted(chosen[:MAP_HAZARDS], key=lambda name: (worst[name], -totals[name]))
    every = len({hazard_title(line) for line in screening.plan})
    return HeatMap(
        list(shown.values()),
        hazards,
        {(line.row.material.row, hazard_title(line)): line for line in lines},
        f"Shows {len(shown)} of {len(screening.rows):,} materials and {len(hazards)} of "
        f"{every:,} hazards, from the top of the plan. A number is the score, * marks an override "
        "and † a find in your own samples. A blank is not in the plan, which does not mean safe.",
    )


def map_title(row: ReadRow) -> str:
    doubt = ", to check" if row.flagged else ""
    return f"Row {row.material.row}{doubt}: {material_title(row.material)}"


def cell_text(line: PlanLine) -> str:
    return f"{line.score}{'*' if line.overridden else ''}{'†' if line.finding.found else ''}"
