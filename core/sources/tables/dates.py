"""Dates as people and spreadsheets spell them."""

import datetime
import re
from collections.abc import Iterable
from typing import Literal

from core.errors import InputError

Order = Literal["day-first", "month-first"]

EARLIEST = datetime.date(1979, 1, 1)  # when RASFF began

_MONTHS = "january february march april may june july august september october november december"
_TIME = r"(?:[ T,]+(?:at )?\d\d?[:.]\d\d.*)?"
_NUMERIC = re.compile(rf"(\d\d?)([-./ ]) ?(\d\d?)\2 ?(\d{{4}}|\d\d){_TIME}")
_YEAR_FIRST = re.compile(rf"(\d{{4}})(?:[-./ ](\d\d?)[-./ ](\d\d?)|(\d\d)(\d\d)){_TIME}")
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DAY, _MONTH = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?", r"(?P<month>[a-z]{3,9})\.?"
_WORDED = [
    re.compile(rf"{_WEEKDAY}{first}[-/ ]?{second}[-/, ]+(?P<year>\d{{4}}|\d\d){_TIME}", re.I)
    for first, second in ((_DAY, _MONTH), (_MONTH, _DAY))
]
_SERIAL = re.compile(r"([2-6]\d{4})(?:[.,]\d+)?")  # a date cell that has lost its format
_SERIAL_START = datetime.date(1899, 12, 30)


def read_date(text: str, order: Order = "day-first") -> datetime.date:
    if not text:
        raise InputError("It has no date.")
    try:
        date = _date(text, order)
    except ValueError as error:
        how = f", read {order.replace('-', ' ')}," if _NUMERIC.fullmatch(text) else ""
        raise InputError(f"“{text[:40]}”{how} is not a date: write it as 2025-04-30.") from error
    # A day's grace, since tomorrow has begun somewhere.
    if not EARLIEST <= date <= today() + datetime.timedelta(days=1):
        raise InputError(f"The date “{text[:40]}” is in the future, or before {EARLIEST.year}.")
    return date


def today() -> datetime.date:
    return datetime.datetime.now(datetime.UTC).date()


def date_order(texts: Iterable[str], usual: Order | None) -> Order:
    """How a column writes its dates. Only with slashes is the month ever taken to come first."""
    slashed = [match for text in texts if (match := _NUMERIC.fullmatch(text)) and match[2] == "/"]
    if any(int(match[1]) > 12 >= int(match[3]) for match in slashed):
        return "day-first"
    if any(int(match[3]) > 12 >= int(match[1]) for match in slashed):
        return "month-first"
    unclear = (match[0] for match in slashed if 12 >= int(match[1]) != int(match[3]))
    if usual is None and (example := next(unclear, None)):
        raise InputError(
            f"The date {example} could be day first or month first: say which (--dates on the "
            "command line), or write dates as 2025-04-30."
        )
    return usual or "day-first"


def _date(text: str, order: Order) -> datetime.date:
    if match := _YEAR_FIRST.fullmatch(text):
        return datetime.date(*map(int, filter(None, match.groups())))
    if match := _NUMERIC.fullmatch(text):
        day, month = (match[1], match[3]) if order == "day-first" else (match[3], match[1])
        return datetime.date(_year(match[4]), int(month), int(day))
    if match := _WORDED[0].fullmatch(text) or _WORDED[1].fullmatch(text):
        named = [name.startswith(match["month"].lower()) for name in _MONTHS.split()]
        return datetime.date(_year(match["year"]), named.index(True) + 1, int(match["day"]))
    if match := _SERIAL.fullmatch(text):
        return _SERIAL_START + datetime.timedelta(days=int(match[1]))
    raise ValueError(text)


def _year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) == 4 else EARLIEST.year + (year - EARLIEST.year) % 100
