"""A list's alerts as one HTML file, for printing or mailing. It loads nothing from elsewhere."""

from core.analysis.alerts import describe_alerts, describe_evidence
from core.analysis.alerts.answer import ListAlerts
from core.analysis.screening.describe_lines import material_title
from core.analysis.templates import html_template

SHOWN_EVIDENCE = 5  # lines for each alert; the rest are given by their references


def digest_bytes(answer: ListAlerts) -> bytes:
    page = html_template("digest.html.jinja", __file__).render(
        answer=answer,
        wording=describe_alerts,
        evidence=describe_evidence,
        material_title=material_title,
        shown=SHOWN_EVIDENCE,
    )
    return page.encode()
