"""openFDA's food enforcement reports. One recall event is one incident."""

import datetime
import threading
from collections.abc import Iterable
from typing import Any

from core.errors import InputError
from core.sources.incidents.rasff import Notification
from core.sources.incidents.records import JOIN, Record, RecordBatch
from core.sources.services import Service, ServiceError
from core.sources.tables import Rejection, tidy
from core.sources.tables.dates import read_date

SERVICE = Service("openFDA", "FOODRISK_OPENFDA_URL", "https://api.fda.gov")
LIMIT = 1_000
MAX_SKIP = 25_000
MOST_TEXTS = 20  # kept of one event, which may have hundreds of products
LONGEST_PRODUCT = 200  # the rest is packaging and codes


def fetch_recalls(
    start: datetime.date, end: datetime.date, cancelled: threading.Event | None = None
) -> RecordBatch:
    """The events reported on these days, both included. The firm's country is no origin."""
    events: dict[str, list[tuple[datetime.date, dict[str, Any]]]] = {}
    rejected = []
    for number, row in enumerate(_rows(start, end, cancelled), start=1):
        try:
            if not (event := tidy(row.get("event_id"))):
                raise InputError("It has no event number.")
            date = read_date(tidy(row.get("report_date")))
            events.setdefault(event, []).append((date, row))
        except InputError as error:
            which = tidy(row.get("recall_number")) or f"A recall from {start} to {end}"
            rejected.append(Rejection(number, f"{which}: {error}"))
    if rejected and not events:  # the fields have been renamed
        raise SERVICE.unreadable()
    records = []
    for event, rows in events.items():
        products = (tidy(row.get("product_description")) for _, row in rows)
        words = Notification(
            min(date for date, _ in rows),
            reference=event,
            product=joined(product[:LONGEST_PRODUCT].strip() for product in products),
            subject=joined(tidy(row.get("reason_for_recall")) for _, row in rows),
        )
        records.append(Record("openFDA", event, words))
    return RecordBatch(records, rejected)


def joined(texts: Iterable[str]) -> str:
    return JOIN.join(sorted(set(filter(None, texts)))[:MOST_TEXTS])


def _rows(
    start: datetime.date, end: datetime.date, cancelled: threading.Event | None
) -> list[dict[str, Any]]:
    search = f"report_date:[{start:%Y%m%d}+TO+{end:%Y%m%d}]"
    rows: list[dict[str, Any]] = []
    while True:
        url = f"{SERVICE.base}/food/enforcement.json?search={search}&limit={LIMIT}&skip={len(rows)}"
        page = SERVICE.get(url, cancelled, also=404)
        if "error" in page:
            code = page["error"].get("code") if isinstance(page["error"], dict) else None
            if code == "NOT_FOUND" and not rows:  # how it says that nothing matches
                return []
            raise ServiceError(
                f"openFDA answered with the error {tidy(code or page['error']):.80}: try later."
            )
        try:
            total = int(page["meta"]["results"]["total"])
        except (KeyError, TypeError, ValueError) as error:
            raise SERVICE.unreadable() from error
        if total > MAX_SKIP + LIMIT:
            if start == end:
                raise ServiceError(f"openFDA has more reports for {start} than it will send.")
            middle = start + (end - start) // 2
            after = middle + datetime.timedelta(days=1)
            return _rows(start, middle, cancelled) + _rows(after, end, cancelled)
        if not (results := SERVICE.objects(page.get("results"))) and len(rows) < total:
            raise SERVICE.unreadable()
        rows += results
        if len(rows) >= total:
            return rows
