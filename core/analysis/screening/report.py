"""A screening as one HTML file that prints on A4 and loads nothing from elsewhere."""

from collections import defaultdict
from dataclasses import replace

from core.analysis.collector import collector_paused
from core.analysis.control_plan.plan import PlanLine
from core.analysis.control_plan.ratings import COLOURS
from core.analysis.control_plan.schedule import ScheduledTest
from core.analysis.screening import Screening, describe_lines, describe_screening, heat_map, tables
from core.analysis.screening.method import method
from core.analysis.screening.notes import Notes
from core.analysis.spreadsheet import ReportTable
from core.analysis.templates import html_template
from core.wording import percent

PRIORITIES = 8


@collector_paused()
def report_bytes(screening: Screening) -> bytes:
    lines: dict[int, list[PlanLine]] = defaultdict(list)
    for line in screening.plan:
        lines[line.row.material.row].append(line)
    entries: dict[int, list[ScheduledTest]] = defaultdict(list)
    for entry in screening.schedule.entries:
        entries[entry.row.material.row].append(entry)
    page = html_template("screening_report.html.jinja", __file__).render(
        screening=screening,
        lines_by_material=lines.values(),
        tests_by_material=entries.values(),
        priorities=tables.priorities_sheet(screening, PRIORITIES),
        method=method(screening),
        notes=Notes(screening.plan),
        is_routine=_is_routine,
        without_blank_columns=_without_blank_columns,
        tables=tables,
        heat_map=heat_map,
        wording=describe_screening,
        describe=describe_lines,
        percent=percent,
        colours=COLOURS,
    )
    return page.encode()


def _is_routine(line: PlanLine) -> bool:
    """Whether it is rated low on public evidence alone. A material's such lines share one row."""
    return line.rating == "low" and not (line.finding.observed or line.reviews or line.override)


def _without_blank_columns(table: ReportTable) -> ReportTable:
    columns = list(table.columns.items())
    kept = [at for at in range(len(columns)) if any(x[at] not in (None, "") for x in table.rows)]
    rows = [[row[at] for at in kept] for row in table.rows]
    return replace(table, columns=dict(columns[at] for at in kept), rows=rows)
