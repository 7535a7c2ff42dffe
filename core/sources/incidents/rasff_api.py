"""The European Commission's own feed of RASFF notifications."""

import datetime
import threading
from collections.abc import Iterator
from typing import Any
from urllib.parse import urljoin

from core.errors import InputError
from core.sources.incidents.rasff import Notification
from core.sources.incidents.records import Record, RecordBatch, hazard_columns, is_withdrawn
from core.sources.services import Service, ServiceError
from core.sources.tables import Rejection, tidy
from core.sources.tables.dates import read_date

SERVICE = Service("RASFF", "FOODRISK_RASFF_URL", "https://api.datalake.sante.service.ec.europa.eu")
MAX_PAGES = 500  # a month fills about five


def fetch_notifications(
    start: datetime.date, end: datetime.date, cancelled: threading.Event | None = None
) -> RecordBatch:
    """The notifications of these days, both included."""
    delivery = RecordBatch([], [])
    for number, row in enumerate(_rows(start, end, cancelled), start=1):
        reference = tidy(row.get("NOTIFICATION_REFERENCE"))
        try:
            delivery.records.append(_record(reference, row))
        except InputError as error:
            which = reference or f"A notification from {start} to {end}"
            delivery.rejected.append(Rejection(number, f"{which}: {error}"))
    if delivery.rejected and not delivery.records:  # the fields have been renamed
        raise SERVICE.unreadable()
    return delivery


def _rows(
    start: datetime.date, end: datetime.date, cancelled: threading.Event | None
) -> Iterator[dict[str, Any]]:
    # Written out, because the service does not take escaped colons.
    url = (
        f"{SERVICE.base}/rasff/irasff-general-info-view?format=json&api-version=v1.1"
        f"&NETWORK_DESC=RASFF&NOTIF_DATE_FROM={start}T00:00:00Z&NOTIF_DATE_TO={end}T23:59:59Z"
    )
    seen: set[str] = set()
    while url not in seen and len(seen) < MAX_PAGES:
        seen.add(url)
        page = SERVICE.get(url, cancelled)
        if page.get("error"):
            raise SERVICE.unreadable()
        yield from SERVICE.objects(page.get("value"))
        if not page.get("nextLink"):
            return
        url = urljoin(url, str(page["nextLink"]))
    raise ServiceError("RASFF's pages of results never end: try later.")


def _record(reference: str, row: dict[str, Any]) -> Record:
    if not reference:
        raise InputError("It has no reference.")
    words = Notification(
        read_date(tidy(row.get("NOTIF_DATE"))),
        reference=reference,
        type=tidy(row.get("NOTIFICATION_TYPE_DESC")),
        category=tidy(row.get("PRODUCT_CATEGORY_DESC")),
        product=tidy(row.get("PRODUCT_NAME")).replace("***", "/"),
        subject=tidy(row.get("NOTIF_SUBJECT")),
        origin=tidy(row.get("ORIGIN_COUNTRY_DESC")).replace(" *** ", ","),
        # The separator is added so that a lone hazard is not split at its commas.
        **hazard_columns(f"{tidy(row.get('HAZARD_CATEGORY_NAME'))} ***"),
    )
    status = tidy(row.get("NOTIFICATION_STATUS_DESC"))
    return Record("RASFF", reference.casefold(), words, is_withdrawn(status))
