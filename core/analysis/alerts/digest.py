"""A list's alerts as one HTML file, for printing or mailing. It loads nothing from elsewhere."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from core.analysis.alerts import describe_alerts, describe_evidence
from core.analysis.alerts.answer import ListAlerts
from core.analysis.screening.describe_lines import material_title

SHOWN_EVIDENCE = 5  # lines for each alert; the rest are given by their references


def digest_bytes(answer: ListAlerts) -> bytes:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template("digest.html.jinja").render(
        answer=answer,
        wording=describe_alerts,
        evidence=describe_evidence,
        material_title=material_title,
        shown=SHOWN_EVIDENCE,
    )
    return page.encode()
