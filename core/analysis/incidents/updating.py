"""Read new incidents from RASFF and openFDA, a month at a time, so that a stop loses little."""

import datetime
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from core.analysis.incidents.extension import shipped_cutoff
from core.analysis.incidents.importing import Importer, ImportReport
from core.errors import InputError
from core.sources.incidents import openfda, rasff_api
from core.sources.incidents.records import RecordBatch
from core.sources.services import Service, ServiceError
from core.sources.tables import dates

DAY = datetime.timedelta(days=1)
PERIOD = 31 * DAY
OVERLAP = 90 * DAY  # records this young are still revised and withdrawn, so they are read again


@dataclass(frozen=True, slots=True)
class Feed:
    kind: str
    service: Service
    fetch: Callable[[datetime.date, datetime.date], RecordBatch]


FEEDS = {
    "rasff": Feed("rasff_api", rasff_api.SERVICE, rasff_api.fetch_notifications),
    "openfda": Feed("openfda", openfda.SERVICE, openfda.fetch_recalls),
}


@dataclass(frozen=True, slots=True)
class Progress:
    report: ImportReport  # of everything stored so far
    read_to: datetime.date | None
    done: float  # the share of the days
    error: str | None = None


def next_start(feed: Feed, importer: Importer) -> datetime.date:
    """The day after the last that was read when already settled, or after the shipped counts."""
    settled = (
        part.settled_to
        for each in importer.store.history()
        if each.kind == feed.kind and not each.undone_at
        for part in each.parts
    )
    return max(filter(None, settled), default=shipped_cutoff(importer.shipped)) + DAY


def update(
    feed: Feed, importer: Importer, since: datetime.date | None = None
) -> Iterator[Progress]:
    """Yields at the start and after each stored period. A service's failure is the last item."""
    today, resume = dates.today(), next_start(feed, importer)
    if since and not dates.EARLIEST <= since <= today:
        raise InputError(f"The first day to read must lie between {dates.EARLIEST} and today.")
    first = start = since or resume
    progress = Progress(ImportReport(feed.kind, f"from {first}"), None, 0)
    yield progress
    while start <= today:
        end, total = min(start + PERIOD - DAY, today), progress.report
        try:
            delivery = feed.fetch(start, end)
        except ServiceError as error:
            yield replace(progress, error=str(error))
            return
        # Starting late leaves a gap, which the next update must not skip.
        settled_to = max(min(end, today - OVERLAP), resume - DAY) if first <= resume else None
        preview = importer.preview(total.kind, total.name, delivery)
        part = importer.commit(preview, total.number, settled_to)
        progress = Progress(_sum(total, part), end, (end - first + DAY) / (today - first + DAY))
        yield progress
        start = end + DAY


def _sum(total: ImportReport, part: ImportReport) -> ImportReport:
    return replace(
        part,
        added=total.added + part.added,
        updated=total.updated + part.updated,
        unchanged=total.unchanged + part.unchanged,
        rejected=total.rejected + part.rejected,
        not_counted=dict(Counter(total.not_counted) + Counter(part.not_counted)),
        new_hazards=tuple(dict.fromkeys(total.new_hazards + part.new_hazards)),
        notes=tuple(dict.fromkeys(total.notes + part.notes)),
    )
