"""Read one result from its cell and the cells beside it. What is not understood is left to ask.

Many laboratories write their reporting limit as the result, and say elsewhere in the row that
nothing was found. So a number is a find only if the rest of its row agrees.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, NamedTuple

from core.errors import InputError
from core.sources.lab.headings import is_unit
from core.sources.lab.wordings import (
    SIGNS,
    Amount,
    Outcome,
    footnote_mark,
    is_non_detect,
    meaning,
    read_limit,
    read_result,
    says_nothing,
    warning_in,
)
from core.vocabulary.units import LOG_CEILING, convert, unit_under_log

Verdict = Literal["", "pass", "fail"]
_LEAST_COUNT = 10


class Remark(NamedTuple):
    """A cell of a flag, status, note or unknown column."""

    heading: str
    field: str  # empty for an unknown column
    text: str
    shared: bool = False  # it stands for several results, and may be meant for another


class ResultCells(NamedTuple):
    """The cells that bear on one result, with decimal points and no thousands separators."""

    result: str = ""
    level: str = ""
    detected: str = ""
    unit: str = ""
    limit: str = ""
    limit_unit: str = ""
    loq: str = ""
    loq_unit: str = ""
    lod: str = ""
    verdict: str = ""
    verdict_heading: str = ""
    shared_verdict: bool = False  # it is the verdict of a whole sample
    remarks: tuple[Remark, ...] = ()


@dataclass(frozen=True, slots=True)
class ParsedResult:
    """A result as read. Each `unclear_` field holds words that the user must explain."""

    outcome: Outcome  # with `unclear_result`, what it would be if the answer is "present"
    limit: Amount | None = None
    verdict: Verdict = ""
    unclear_result: str = ""
    unclear_limit: str = ""
    unclear_verdict: str = ""


@lru_cache(maxsize=16384)
def read_finding(cells: ResultCells) -> ParsedResult:
    """Raises InputError if a result and its level contradict each other."""
    if cells.unit.isdecimal() and cells.unit != "1":
        raise InputError("Its unit is a number: has a decimal comma split its result in two?")
    limit = None if says_nothing(cells.limit) else read_limit(cells.limit)
    unclear_limit = "" if limit or says_nothing(cells.limit) else cells.limit
    if limit and limit.value and not limit.unit and is_unit(cells.limit_unit):
        limit = replace(limit, unit=cells.limit_unit)
    verdict, unclear_verdict = _verdict(cells)
    written, outcome = _stated(cells, limit)
    if not outcome:
        return ParsedResult(Outcome(True), limit, verdict, written, unclear_limit, unclear_verdict)
    unit = outcome.unit or ("" if says_nothing(cells.unit) else cells.unit)
    if unit_under_log(unit) and max(outcome.level or 0, outcome.loq or 0) >= LOG_CEILING:
        raise InputError(f"Its result “{written[:40]}” is too large to be in {unit}.")
    if limit and limit.value and not limit.unit and any(map(unit_under_log, (unit, cells.unit))):
        limit = _beside_logs(limit, cells.unit if is_unit(cells.unit) else unit)
    loq = _in_unit(cells.loq or cells.lod, cells.loq_unit, unit)
    outcome = replace(outcome, unit=unit, loq=outcome.loq or loq)
    outcome, unclear = _checked(written, outcome, cells, loq)
    if verdict == "fail" and cells.shared_verdict and meaning(cells.verdict) == "fail":
        verdict, unclear_verdict = "", cells.verdict if outcome.present and not limit else ""
    if verdict == "fail" and not outcome.present and not unclear:
        verdict, unclear = "", f"{written}, with the verdict {cells.verdict or 'fail'}"
    return ParsedResult(outcome, limit, verdict, unclear, unclear_limit, unclear_verdict)


def _beside_logs(limit: Amount, unit: str) -> Amount:
    """Give a bare limit its column's unit. A limit of 10 or 1000 beside logs is a plain count."""
    is_count = limit.value >= _LEAST_COUNT and unit_under_log(unit)
    return replace(limit, unit=unit_under_log(unit) if is_count else unit)


def _stated(cells: ResultCells, limit: Amount | None) -> tuple[str, Outcome | None]:
    """The words that decide the result, and what they say."""
    sign = next((x.text for x in cells.remarks if x.text in SIGNS and x.field == "flag"), "")
    flagged = next((x.text for x in cells.remarks if _flags_absence(x)), "")
    result, level = cells.result, "" if says_nothing(cells.level) else cells.level
    if level and (says_nothing(result) or meaning(result) in ("pass", "fail")):
        result, level = level, ""
    if says_nothing(result):
        result = cells.detected or flagged or result or cells.level
    if sign and level[:1].isdigit():
        level = f"{sign} {level}"
    elif sign and result[:1].isdigit():
        result = f"{sign} {result}"
    elif sign and not result:
        result = sign
    if not result and cells.remarks:
        remark = min(cells.remarks, key=lambda each: each.field not in ("flag", "status"))
        return f"{remark.heading}: {remark.text}", None
    said, measured = read_result(result), read_result(level) if level else None
    if not said and limit and not limit.value and meaning(result) in ("pass", "fail"):
        return result, Outcome(meaning(result) == "fail")  # "Complies" with "Absent in 25 g"
    if said and level and not measured:
        return f"{result}, {level}", None
    if not (said and measured):
        return result, said
    if said.present != measured.present and (said.level or measured.present):
        raise InputError(f"Its result “{result[:40]}” and its level “{level[:40]}” disagree.")
    if said.level and measured.level and said.level != measured.level:
        raise InputError(f"It has two levels, “{result[:40]}” and “{level[:40]}”: choose a column.")
    return result, measured if said.present == measured.present and not said.level else said


def _checked(
    written: str, outcome: Outcome, cells: ResultCells, loq: float | None
) -> tuple[Outcome, str]:
    """The outcome once its row has been heard, and the words to ask about, if any.

    Those words leave out the level, so that one answer serves every row that is flagged alike.
    """
    absent = Outcome(False, unit=outcome.unit, loq=outcome.level or outcome.loq)
    for remark in cells.remarks:
        if warning_in(remark.text) == "void":
            said = f"{remark.heading}: {remark.text}"
            return outcome, said if outcome.level else f"{written}, {said}"
    if not says_nothing(cells.detected):
        detected = read_result(cells.detected)
        if detected and outcome.level and not detected.present:
            return absent, ""
        if not detected or detected.present != outcome.present:
            return outcome, f"{'' if outcome.level else f'{written}, '}Detected: {cells.detected}"
    if not outcome.level:
        return outcome, _contradiction(written, outcome, cells.remarks)
    if any(map(_flags_absence, cells.remarks)):
        return absent, ""
    if doubt := next((x for x in cells.remarks if _casts_doubt(x, outcome.level)), None):
        is_copy = doubt.text[0].isdigit() and read_limit(doubt.text) == Amount(outcome.level)
        return outcome, f"{doubt.heading}: {'the same number' if is_copy else doubt.text}"
    if outcome.unit.casefold() in ("ct", "cq"):  # a PCR's last cycle stands for no signal
        return Outcome(True), f"{outcome.level:g} {outcome.unit}"
    if mark := footnote_mark(written):
        return outcome, f"a level marked {mark}"  # the footnote may say "below the LOQ"
    floor = cells.loq or cells.lod
    if any(map(str.isdigit, floor)) and not read_limit(floor):
        return outcome, f"a level beside the LOQ {floor}"
    if loq and outcome.level <= loq and not outcome.at_least:
        return outcome, f"a level {'below' if outcome.level < loq else 'at'} the stated limit"
    return outcome, ""


def _contradiction(written: str, outcome: Outcome, remarks: Sequence[Remark]) -> str:
    """Another cell that says the opposite of a result with no level, as in "<LOQ, trace"."""
    for remark in (x for x in remarks if x.field != "note" and not x.shared):
        found = (
            remark.field and len(remark.text) > 3 and meaning(remark.text) in ("present", "doubt")
        )
        if is_non_detect(remark.text) if outcome.present else found:
            return f"{written}, {remark.heading}: {remark.text}"
    return ""


def _flags_absence(remark: Remark) -> bool:
    return remark.field == "flag" and not remark.shared and is_non_detect(remark.text)


def _casts_doubt(remark: Remark, level: float) -> bool:
    if remark.text in SIGNS:
        return remark.shared
    if remark.field == "flag":
        return meaning(remark.text) not in ("pass", "fail")
    if remark.text.startswith(("<", "\u2264")) or warning_in(remark.text):
        return True
    # An unknown column that repeats the result may hold the reporting limit.
    return not remark.field and read_limit(remark.text) == Amount(level)


def _verdict(cells: ResultCells) -> tuple[Verdict, str]:
    """The verdict, or else words under that heading that are not understood."""
    texts = [
        cells.verdict,
        cells.result,
        *(x.text for x in cells.remarks if x.field == "status" and not x.shared),
    ]
    meanings = set(map(meaning, texts))
    if "fail" in meanings:
        return "fail", ""
    if failed := next((x for x in cells.remarks if meaning(x.text) == "fail"), None):
        return "", f"{failed.heading}: {failed.text}"
    if "pass" in meanings:
        return "pass", ""
    return "", "" if says_nothing(cells.verdict) else f"{cells.verdict_heading}: {cells.verdict}"


def _in_unit(text: str, headed: str, unit: str) -> float | None:
    """A limit of quantification in the result's unit, if it can be read and converted."""
    if not (amount := read_limit(text)) or not amount.value:
        return None
    own = amount.unit or headed
    return convert(amount.value, own, unit) if own and unit else amount.value
