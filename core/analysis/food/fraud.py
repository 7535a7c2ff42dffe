"""The fraud that has been reported in a food, with the known adulterants first.

RASFF often says only "adulteration", and its rows from mid-2012 to 2018 have no subject line that
would say with what. Such notifications are never attributed to an adulterant. They are listed last,
so that they do not hide the adulterants that other sources name.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

from core.analysis.food.answer import FraudReport
from core.models.checkpoints import Checkpoints
from core.models.recalls.model import Recalls
from core.vocabulary.foods import Food
from core.vocabulary.substances import Substance

_PRESS = "fraud_news"  # a source of `Recalls`


def ranked_fraud(
    reports: Sequence[FraudReport], foods: Sequence[Food], models: Checkpoints
) -> tuple[FraudReport, ...]:
    """Merge the foods' reports of each adulterant, add its press reports, and put them in order.

    Specific frauds come first, then faulty papers, then unspecified fraud. Within each group the
    most reported lead, and then the latest. Press reports are unverified, so they are counted only
    for a fraud that a study or an authority has reported too.
    """
    if not reports:
        return ()
    press: Counter[str] = Counter()
    press_year: Counter[str] = Counter()
    for food in foods:
        for row in models.model(Recalls.load).of_food(food.id):
            if row.source == _PRESS and (substance := models.substances.named(row.hazard)):
                key = _adulterant(substance)
                press[key] += row.events
                press_year[key] = max(press_year[key], row.month.year)
    groups: defaultdict[str, list[FraudReport]] = defaultdict(list)
    for report in reports:
        groups[_adulterant(report.substance)].append(report)
    merged = (
        FraudReport(
            own[0].substance,
            sum(each.literature for each in own),
            sum(each.notifications for each in own),
            max(press_year[key], *(each.last_year for each in own)),
            any(each.specific for each in own),
            press[key],
        )
        for key, own in groups.items()
    )
    return tuple(sorted(merged, key=_order))


def _adulterant(substance: Substance) -> str:
    """Return a name that is the same for "pork", "pork meat" and "ground pork meat"."""
    return substance.family if substance.name.endswith(" meat") else substance.name


def _order(report: FraudReport) -> tuple[bool, bool, int, int]:
    count = report.literature + report.notifications + report.press
    return report.unspecified, not report.specific, -count, -report.last_year
