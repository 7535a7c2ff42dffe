"""Keep negative, passed and pending results out of a team's table of incidents."""

import re
from collections.abc import Mapping, Sequence

from core.errors import InputError
from core.sources.lab.wordings import meaning, read_limit, read_result
from core.sources.tables import Reading, Schema, Table, shorten, tidy
from core.vocabulary.units import convert

NOTHING_FOUND = "Nothing was found, so it is no incident: record it as an observation."

# 'Gram-negative bacteria' is a finding, and so is 'absence of a health certificate'.
_SAYS_NOT_FOUND = re.compile(
    r"\b(?:not|none) (?:detected|found|present)\b|^no [^,;]* (?:detected|found|present)\b"
    r"|(?<!-)(?<!gram )(?<!coagulase )\bnegative\b|\bundetected$|^absent\b",
    re.IGNORECASE,
)
_UNFOUNDED = re.compile(
    r"\b(?:not (?:upheld|confirmed|substantiated)|false (?:alarm|positive)|un(?:founded|justified)"
    r"|unsubstantiated)\b",
    re.IGNORECASE,
)
_CONFIRMED = frozenset(["confirmed", "upheld", "substantiated", "bestätigt", "confirmé"])
_PLAIN_NO = 5  # letters: 'no', 'false' or 'nein' in another column may answer any question
_ANSWERS = {"yes": "A find: import it", "no": "No find: leave it out"}


def use_result_columns(table: Table, schema: Schema) -> None:
    """Read an unused column as a result if it is headed like one or holds a negative result."""
    for column in table.columns:
        texts = {cell.text for cell in table.cells(column)} if not column.role else ()
        is_long = (text for text in texts if len(text) > _PLAIN_NO or text.upper() == "ND")
        if any(meaning(text) == "absent" for text in is_long):
            column.use("result", "it holds negative results")
        elif texts and (
            column.heading.casefold().rstrip("?") in _CONFIRMED
            or "result" in schema.matches(column.heading)
        ):
            column.use("result")


def check_is_find(cells: Mapping[str, str], reading: Reading) -> None:
    """Raise InputError unless the row reports a find. Ask about a result that is not understood."""
    if _UNFOUNDED.search(cells["status"]):
        raise InputError(f"Its status, “{shorten(cells['status'])}”, is no find.")
    hazard = cells["hazard"]
    worded = [cells["status"], cells["subject"], "" if "***" in hazard else hazard]
    if any(map(_SAYS_NOT_FOUND.search, worded)) or meaning(hazard) in ("absent", "pass"):
        raise InputError(NOTHING_FOUND)
    if any(map(_SAYS_NOT_FOUND.search, hazard.split("***"))):
        raise InputError("It lists finds and negative results together: give the finds only.")
    results = list(filter(None, map(tidy, cells["result"].splitlines())))
    if _is_within(results, cells["limit"]):
        raise InputError("Its level is within its limit, so it is no incident.")
    for text in results:
        outcome, said = read_result(text), meaning(text)
        if said == "void":
            raise InputError(f"Its result, “{shorten(text)}”, is no find.")
        if said == "pass" or (outcome and not outcome.present) or _SAYS_NOT_FOUND.search(text):
            raise InputError(NOTHING_FOUND)
        if not outcome and said not in ("fail", "nothing") and not text[0].isdigit():
            question = f"Does the result “{shorten(text)}” report a find?"
            if reading.ask(f"result {shorten(text)}", question, _ANSWERS) == "no":
                raise InputError(NOTHING_FOUND)


def _is_within(results: Sequence[str], stated: str) -> bool:
    """Whether a row's levels are all at most its limit, and no cell says that it failed."""
    limit = read_limit(stated) if stated else None
    finds = [each for each in map(read_result, results) if each and each.level]
    if not (limit and finds) or "fail" in map(meaning, results):
        return False
    if any(each.at_least or bool(each.unit) != bool(limit.unit) for each in finds):
        return False
    levels = (convert(x.level or 0, x.unit, limit.unit) if x.unit else x.level for x in finds)
    return all(level is not None and level <= limit.value for level in levels)
