"""Dates as people and spreadsheets spell them."""

import datetime
import re
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Literal

from core.errors import InputError
from core.vocabulary.tables import words

if TYPE_CHECKING:
    from dateutil.parser import parser

Order = Literal["day-first", "month-first"]

EARLIEST = datetime.date(1979, 1, 1)  # when RASFF began

# English, German, French, Spanish, Italian and Dutch, without accents.
_MONTHS = (
    "january jan januar janner janvier janv enero ene gennaio gen januari",
    "february feb februar fevrier fevr fev febrero febbraio februari",
    "march mar marz maerz mrz mars marzo maart mrt",
    "april apr avril avr abril abr aprile",
    "may mai mayo maggio mag mei",
    "june jun juni juin junio giugno giu",
    "july jul juli juillet juil julio luglio lug",
    "august aug aout agosto ago augustus",
    "september sep sept septembre septiembre settembre set",
    "october oct oktober okt octobre octubre ottobre ott",
    "november nov novembre noviembre",
    "december dec dezember dez decembre diciembre dic dicembre",
)
_FILLERS = (
    "er de del le il den am montag dienstag mittwoch donnerstag freitag samstag sonntag lundi "
    "mardi mercredi jeudi vendredi samedi dimanche lunes martes miercoles jueves viernes sabado "
    "domingo lunedi martedi mercoledi giovedi venerdi sabato domenica maandag dinsdag woensdag "
    "donderdag vrijdag zaterdag zondag"
)
_TIME = r"(?:[ T,]+(?:at )?\d\d?[:.]\d\d.*)?"
_NUMERIC = re.compile(rf"(\d\d?)([-./ ]) ?(\d\d?)\2 ?(\d{{4}}|\d\d){_TIME}")
_YEAR_FIRST = re.compile(rf"(\d{{4}})(?:[-./ ](\d\d?)[-./ ](\d\d?)|(\d\d)(\d\d)){_TIME}")
_CLOCK = re.compile(r"[ T,]+(?:at )?\d\d?:\d\d.*")
_SERIAL = re.compile(r"([2-6]\d{4})(?:[.,]\d+)?")  # a date cell that has lost its format
_SERIAL_START = datetime.date(1899, 12, 30)


def read_date(text: str, order: Order = "day-first") -> datetime.date:
    """Return the day of a record, or raise InputError if it is no date or an implausible one."""
    if not text:
        raise InputError("It has no date.")
    try:
        date = _date(text, order)
    except (ValueError, OverflowError) as error:
        how = f", read {order.replace('-', ' ')}," if _NUMERIC.fullmatch(text) else ""
        raise InputError(f"“{text[:40]}”{how} is not a date: write it as 2025-04-30.") from error
    # A day's grace, since tomorrow has begun somewhere.
    if not EARLIEST <= date <= today() + datetime.timedelta(days=1):
        raise InputError(f"The date “{text[:40]}” is in the future, or before {EARLIEST.year}.")
    return date


def iso_date(text: str, order: Order) -> str | None:
    """Return a date as 2025-04-30, or None if the text is not a date."""
    try:
        return _date(text, order).isoformat()
    except (ValueError, OverflowError):
        return None


def order_evidence(texts: Iterable[str]) -> tuple[set[Order], list[str]]:
    """Return the orders that some dates prove, and the dates that could be in either."""
    orders: set[Order] = set()
    ambiguous = []
    for match in filter(None, map(_NUMERIC.fullmatch, texts)):
        first, second = int(match[1]), int(match[3])
        if first > 12 >= second:
            orders.add("day-first")
        elif second > 12 >= first:
            orders.add("month-first")
        elif 12 >= first != second:
            ambiguous.append(match.string[: match.end(4)])
    return orders, ambiguous


def today() -> datetime.date:
    return datetime.datetime.now(datetime.UTC).date()


def _date(text: str, order: Order) -> datetime.date:
    if match := _YEAR_FIRST.fullmatch(text):
        return datetime.date(*map(int, filter(None, match.groups())))
    if match := _NUMERIC.fullmatch(text):
        day, month = (match[1], match[3]) if order == "day-first" else (match[3], match[1])
        return datetime.date(_year(match[4]), int(month), int(day))
    if match := _SERIAL.fullmatch(text):
        return _SERIAL_START + datetime.timedelta(days=int(match[1]))
    return _worded_date(text)


def _worded_date(text: str) -> datetime.date:
    parts = words(_CLOCK.sub("", text[:80]))
    if len(re.findall(r"\d+", " ".join(parts))) != 2:  # dateutil would fill in a day or a year
        raise ValueError(text)
    defaults = (datetime.datetime(2000 + x, x, x, tzinfo=datetime.UTC) for x in (1, 3))
    dates = {_parser().parse(" ".join(parts), default=each).date() for each in defaults}
    if len(dates) > 1:
        raise ValueError(text)
    return dates.pop()


@cache
def _parser() -> "parser":
    from dateutil.parser import parser, parserinfo

    class SixLanguages(parserinfo):
        MONTHS = [tuple(names.split()) for names in _MONTHS]  # type: ignore[misc]  # noqa: RUF012
        JUMP = [*parserinfo.JUMP, *_FILLERS.split()]  # noqa: RUF012

        def convertyear(self, year: int, century_specified: bool = False) -> int:
            return year if century_specified or year > 99 else _year(f"{year:02}")

    return parser(SixLanguages(dayfirst=True))


def _year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) == 4 else EARLIEST.year + (year - EARLIEST.year) % 100
