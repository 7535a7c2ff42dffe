"""Read new incidents from RASFF and openFDA, a month at a time, so that a stop loses little."""

import datetime
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from core.analysis.incidents.coverage import shipped_cutoff
from core.analysis.incidents.importing import Importer, ImportReport
from core.errors import InputError
from core.sources.incidents import openfda, rasff_api
from core.sources.incidents.records import RecordBatch
from core.sources.services import BackgroundCall, Service, ServiceError
from core.sources.tables import dates

DAY = datetime.timedelta(days=1)
PERIOD = 31 * DAY
OVERLAP = 90 * DAY  # records this young are still revised and withdrawn, so they are read again


@dataclass(frozen=True, slots=True)
class Feed:
    kind: str
    service: Service
    fetch: Callable[[datetime.date, datetime.date, threading.Event], RecordBatch]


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
    waited: float = 0  # seconds for which the period being read has not arrived


def next_start(feed: Feed, importer: Importer) -> datetime.date:
    """Return the first day that has not been read, or was still open to revision when read."""
    settled = (part.settled_to for part in importer.store.update_parts(feed.kind))
    return max(filter(None, settled), default=shipped_cutoff(importer.shipped)) + DAY


def update(
    feed: Feed, importer: Importer, since: datetime.date | None = None
) -> Iterator[Progress]:
    """Read a service up to today, and store each period once it has arrived whole.

    Yields at the start, after each period, and about once a second while waiting. A service's
    failure is the last item. Closing the iterator cancels the update and keeps the stored periods.
    """
    today, resume = dates.today(), next_start(feed, importer)
    if since and not dates.EARLIEST <= since <= today:
        raise InputError(f"The first day to read must lie between {dates.EARLIEST} and today.")
    first = start = since or resume
    read_before = importer.store.read_to(feed.kind) or resume - DAY
    progress = Progress(ImportReport(feed.kind, f"from {first}"), None, 0)
    yield progress
    while start <= today:
        end, total = min(start + PERIOD - DAY, today), progress.report
        call = BackgroundCall(partial(feed.fetch, start, end))
        for seconds in call.ticks():
            yield replace(progress, waited=seconds)
        try:
            batch = call.result()
        except ServiceError as error:
            yield replace(progress, error=str(error))
            return
        settled = min(end, today - OVERLAP)
        # Starting late leaves a gap, which the next update must not skip.
        settled_to = settled if first <= resume <= settled and start <= settled else None
        read_to = end if first <= resume and end > read_before else None
        preview = importer.preview(total.kind, total.name, batch)
        part = importer.commit(preview, total.number, settled_to, read_to)
        progress = Progress(_sum(total, part), end, (end - first + DAY) / (today - first + DAY))
        yield progress
        start = end + DAY


def update_all(
    feeds: Sequence[Feed], importer: Importer, since: datetime.date | None = None
) -> Iterator[tuple[Feed, Progress]]:
    """Run `update` for each feed. While one waits the next goes on, so delays do not add up."""
    running = [(feed, update(feed, importer, since)) for feed in feeds]
    while running:
        feed, steps = running.pop(0)
        for progress in steps:
            yield feed, progress
            if progress.waited:
                running.append((feed, steps))
                break


def _sum(total: ImportReport, part: ImportReport) -> ImportReport:
    return replace(
        part,
        number=part.number or total.number,
        added=total.added + part.added,
        updated=total.updated + part.updated,
        unchanged=total.unchanged + part.unchanged,
        rejected=total.rejected + part.rejected,
        not_counted=dict(Counter(total.not_counted) + Counter(part.not_counted)),
        new_hazards=tuple(dict.fromkeys(total.new_hazards + part.new_hazards)),
        notes=tuple(dict.fromkeys(total.notes + part.notes)),
    )
