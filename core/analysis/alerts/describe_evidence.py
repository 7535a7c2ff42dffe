"""Warnings and incidents as plain sentences."""

from collections import Counter
from collections.abc import Sequence

from core.analysis.alerts.evidence import AlertEvidence
from core.models.alerts.rule import QUIET_MONTHS, HazardWarning, first_day
from core.vocabulary.foods import FOOD_BY_ID
from core.wording import counted, listed, some_of

EVIDENCE_COLUMNS = ("Date", "Source", "Reference", "Food", "Origin", "Record")


def warning_sentence(warning: HazardWarning) -> str:
    months = counted(warning.last - warning.first + 1, "month")
    period = f"in the {months} to {first_day(warning.last):%B %Y}"
    count = f"{counted(warning.notifications, 'notification')} {period}"
    food, source = FOOD_BY_ID[warning.food].name, FOOD_BY_ID[warning.source].name
    if warning.kind == "new":
        quiet = f"It had gone {QUIET_MONTHS // 12} years or more with none on record."
        return f"New to {food}, from any origin: {count}. {quiet}"
    if warning.kind == "rising":
        usual = "fewer than 1" if warning.expected < 1 else f"about {warning.expected:.0f}"
        return f"Rising in {food}, from any origin: {count}, where {usual} would be usual."
    return f"May spread to {food} from {source}, a related food with {count}."


def incidents_sentence(incidents: Sequence[AlertEvidence]) -> str:
    foods = listed(list(dict.fromkeys(FOOD_BY_ID[each.food].name for each in incidents)))
    origins = Counter(name for each in incidents for name in each.origins or ["an unstated origin"])
    where = some_of([name for name, _ in origins.most_common()], 3)
    total = counted(sum(each.count for each in incidents), "new incident")
    return f"{total} in {foods} from {where}."


def evidence_cells(evidence: AlertEvidence) -> tuple[str, ...]:
    """Return one cell for each of `EVIDENCE_COLUMNS`."""
    shipped = f"{counted(evidence.count, 'notification')} in the shipped counts"
    return (
        f"{evidence.date:%Y-%m}" if evidence.shipped else evidence.date.isoformat(),
        "your own" if evidence.source == "own" else evidence.source,
        evidence.reference,
        FOOD_BY_ID[evidence.food].name,
        ", ".join(evidence.origins) or "not stated",
        shipped if evidence.shipped else evidence.text,
    )
