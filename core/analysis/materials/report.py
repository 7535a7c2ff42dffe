"""A screening as one HTML file that prints on A4 and loads nothing from elsewhere."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from core.analysis.materials import tables as screening_tables
from core.analysis.materials import wording as screening_wording
from core.analysis.materials.ratings import COLOURS
from core.analysis.screening import Screening
from core.analysis.wording import percent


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
        wording=screening_wording,
        percent=percent,
        colours=COLOURS,
    )
    return page.encode()
