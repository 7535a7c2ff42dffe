"""Check what a person types for a result, the same in a form and on the command line."""

import re
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from typing import Any

from core.analysis.observations.catalogue import to_record
from core.analysis.substance.identify import Subject
from core.errors import InputError
from core.vocabulary.places import Place
from core.vocabulary.query import Query
from core.vocabulary.substances import Substance, Substances
from core.vocabulary.units import read_unit, unit_under_log
from core.workspace.entries import Details

TYPED = (
    *("date", "samples", "level", "unit", "limit", "verdict"),
    *("material", "supplier", "code", "origin", "lot", "reference", "note"),
)
_PLAIN_NUMBER = re.compile(r"(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d{1,3})?")
_GROUPED_NUMBER = re.compile(r"[1-9]\d{0,2}([ .,])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_DECIMAL_OR_THOUSANDS = re.compile(r"([1-9]\d{0,2})([.,])(\d{3})")
_NUMBER_AND_UNIT = re.compile(r"(.*?\d)\s*((?![eE][-+]?\d)(?:[^\W\d]|%).*)?")
_MUST_BE_ABSENT = re.compile(r"(?i)(?:must be )?(?:absent|not detected|nd)(?: in \d+ ?(?:g|ml))?")
_LOOK_ALIKES = ("1", "I"), ("1", "l"), ("l", "I"), ("l", "1"), ("0", "O"), ("O", "0")


def read_number(text: str, what: str, *, point_is_decimal: bool = False) -> float:
    """Read a number with a decimal point or comma, such as "0,52", "1 200.5" or "1.2E+03".

    "1,234" could be either, so it is refused. So is "1.234", unless `point_is_decimal`.
    `what` names the field in the message of an `InputError`.
    """
    text = " ".join(text.split())
    unclear = _DECIMAL_OR_THOUSANDS.fullmatch(text)
    if unclear and not (point_is_decimal and unclear[2] == "."):
        whole, _, rest = unclear.groups()
        raise InputError(
            f"The {what} “{text}” could have a decimal mark or a thousands mark: write "
            f"{whole}{rest} or {whole}.{rest}0."
        )
    if _PLAIN_NUMBER.fullmatch(text):
        return float(text.replace(",", "."))
    if grouped := _GROUPED_NUMBER.fullmatch(text):
        return float(text.replace(grouped[1], "").replace(",", "."))
    raise InputError(
        f"The {what} must be a number above zero, such as 0.52, and not “{text[:40]}”."
    )


def number_text(value: float) -> str:
    """Write a number so that `read_number` reads exactly the same one."""
    text = format(Decimal(repr(float(value))).normalize(), "f")
    return f"{text}0" if _DECIMAL_OR_THOUSANDS.fullmatch(text) else text


def level_text(details: Details) -> str:
    """The level as it would be typed: "0.52" or ">1000"."""
    if details.level is not None:
        return (">" if details.at_least else "") + number_text(details.level)
    return ""


def limit_text(details: Details) -> str:
    """The result's own limit as it would be typed: "2", "600 µg/kg" or "absent"."""
    if details.limit is None:
        return ""
    return (
        f"{number_text(details.limit)} {details.limit_unit}".strip() if details.limit else "absent"
    )


def with_typed(
    details: Details, typed: Mapping[str, Any], *, present: bool, point_is_decimal: bool = False
) -> Details:
    """Return `details` with the fields of TYPED that were typed. Empty text clears a field.

    `level` and `limit` are text, and may end in a unit. `level` may be ">1000" for a find, or
    "<0.01" for an absence. Raises `InputError` for anything that cannot be read.
    """
    changes: dict[str, Any] = {
        name: each.strip() if isinstance(each, str) else each for name, each in typed.items()
    }
    if "samples" in changes:
        if not re.fullmatch(r"\d{1,9}", str(changes["samples"])):
            raise InputError("The number of samples must be a whole number, 1 or more.")
        changes["samples"] = int(changes["samples"])
    if "level" in changes:
        changes |= _level(changes["level"], changes.get("unit"), present, point_is_decimal)
    if "limit" in changes:
        changes |= _limit(changes["limit"], point_is_decimal)
    if changes.get("material", details.material) != details.material:
        changes["forms"] = ()  # they are read again from the new name
    return replace(details, **changes)


def with_result(details: Details, *, was_present: bool, present: bool) -> Details:
    """Drop the level and the verdict when a correction turns a find into an absence, or back."""
    if present == was_present:
        return details
    return replace(details, level=None, at_least=False, verdict="")


def named_as(text: str, place: Place, details: Details) -> Details:
    """Keep the words that named a food, since "cocoa butter" has other limits than cocoa."""
    name = text.strip().removeprefix("food:").strip() if place.kind == "food" else ""
    return replace(details, material=name, forms=() if details.material else details.forms)


def looks_like_known(subject: Subject, substances: Substances) -> list[str]:
    """The known names that differ from a new one only in characters that look alike."""
    name = "" if subject.substance else subject.query.name
    variants = (name.replace(typed, meant) for typed, meant in _LOOK_ALIKES if typed in name)
    return list(dict.fromkeys(each.name for each in map(substances.resolve, variants) if each))


def substance_to_record(
    subject: Subject, substances: Substances, *, correcting: bool, new: bool
) -> Substance | Query:
    """The substance to store, unless its name may be a slip and the user has not called it `new`.

    A correction is questioned for any near name. A new result is questioned only for a name that
    looks the same as a known one, as "Sudan 1V" does, since new substances are expected there.
    """
    near = looks_like_known(subject, substances)
    if correcting and not near:
        near = [each.name for each in subject.suggestions]
    if near and not (new or subject.substance or subject.query.text or subject.reason):
        raise InputError(
            f"Nothing was stored: “{subject.name}” is not a known substance. Did you mean "
            f"{' or '.join(near[:3])}? If not, mark it as a new substance."
        )
    return to_record(subject)


def _number_and_unit(text: str, what: str, point_is_decimal: bool) -> tuple[float, str]:
    parts = _NUMBER_AND_UNIT.fullmatch(text.strip())
    number, unit = (parts[1], parts[2] or "") if parts else (text, "")
    value = read_number(number, what, point_is_decimal=point_is_decimal)
    if unit and not (read_unit(unit) or unit_under_log(unit)):
        raise InputError(
            f"The {what} “{text[:40]}” is not a number, or a number with a known unit."
        )
    return value, unit


def _level(text: str, unit: str | None, present: bool, point_is_decimal: bool) -> dict[str, Any]:
    if not text:
        return {"level": None, "at_least": False}
    sign = text[0] if text[0] in "<>" else ""
    value, own_unit = _number_and_unit(text.removeprefix(sign), "level", point_is_decimal)
    if own_unit and unit and read_unit(own_unit) != read_unit(unit):
        raise InputError(f"The level is in {own_unit}, but the unit says {unit}.")
    units = {"unit": own_unit} if own_unit else {}
    if sign != "<":
        return {"level": value, "at_least": sign == ">", **units}
    if present:
        raise InputError(f"A level of “{text}” means that nothing was found: record it as absent.")
    return {"level": None, "at_least": False, "loq": value, **units}


def _limit(text: str, point_is_decimal: bool) -> dict[str, Any]:
    if not text:
        return {"limit": None, "limit_unit": ""}
    if _MUST_BE_ABSENT.fullmatch(text):
        return {"limit": 0.0, "limit_unit": ""}
    value, unit = _number_and_unit(text.lstrip("<≤="), "limit", point_is_decimal)
    return {"limit": value, "limit_unit": unit}
