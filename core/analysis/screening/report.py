"""A screening as one HTML file that prints on A4 and loads nothing from elsewhere."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from core.analysis.control_plan.ratings import COLOURS
from core.analysis.screening import Screening, describe_screening
from core.analysis.screening import tables as screening_tables
from core.analysis.substance.describe_substance import percent


def report_bytes(screening: Screening) -> bytes:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template("screening_report.html.jinja").render(
        screening=screening,
        tables=screening_tables,
        wording=describe_screening,
        percent=percent,
        colours=COLOURS,
    )
    return page.encode()
