"""Read the table of RASFF notifications."""

import datetime
from dataclasses import dataclass, fields
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from core.errors import InputError


@dataclass(frozen=True, slots=True)
class Notification:
    """One row in the source's own words. Unknown text is empty."""

    date: datetime.date
    reference: str = ""
    type: str = ""
    category: str = ""
    product: str = ""
    subject: str = ""
    hazards: str = ""
    hazard_categories: str = ""
    origin: str = ""


_TEXT_COLUMNS = [field.name for field in fields(Notification) if field.name != "date"]


def read_notifications(data: Path) -> list[Notification]:
    """The notifications in `incidents/rasff.parquet`. Of one reference, the last row counts.

    Rows without a reference are all kept, since distinct notifications often read alike.
    """
    path = data / "incidents" / "rasff.parquet"
    if not path.is_file():
        raise InputError(f"{path} is missing.")
    try:
        table = pq.read_table(path)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{path} is not a readable Parquet file.") from error
    if missing := [name for name in ("date", *_TEXT_COLUMNS) if name not in table.column_names]:
        raise InputError(f"{path} has no column {', '.join(missing)}.")

    notifications: dict[str | int, Notification] = {}
    for number, row in enumerate(table.select(["date", *_TEXT_COLUMNS]).to_pylist(), start=1):
        date = row.pop("date")
        if not isinstance(date, datetime.date):
            raise InputError(f"Row {number} of {path} has no date.")
        for column, value in row.items():
            if not isinstance(value, str | None):
                raise InputError(f"The column {column} of {path} does not hold text.")
        notification = Notification(
            datetime.date(date.year, date.month, date.day),
            **{column: (value or "").strip() for column, value in row.items()},
        )
        notifications[notification.reference or number] = notification
    return list(notifications.values())
