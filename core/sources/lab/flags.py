"""Cells beside a result that can overturn it.

Many laboratories write the limit as the result, and say in another column that nothing was found.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from core.sources.lab.wordings import meaning, read_result
from core.vocabulary.tables import words

Purpose = Literal["limit", "target", "flag", "detected", ""]

_HINT = re.compile(r"[(\[][^()\[\]]*[)\]]|\w+/\w+")
_ANY_COLUMN_MAY_SAY = ("no", "n", "false", "nil")


@lru_cache(maxsize=4096)
def purpose(heading: str) -> Purpose:
    """What a column is for, as in 'Lead LOQ', 'MRL (mg/kg)', 'Lab flag' and 'Detected?'."""
    named = words(_HINT.sub(" ", heading[:100]))
    if _is_non_detect(heading):
        return "flag"  # such as '<LOQ', under which yes means absent
    if named and meaning(named[0]) == "present" and named[1:] in ([], ["flag"]):
        return "detected"
    if any(meaning(" ".join(named[at:])) == "limit" for at in range(len(named))):
        return "limit"
    if "target" in map(meaning, named):
        return "target"
    return "flag" if named and meaning(named[-1]) == "flag" else ""


def tells(heading: str, cell: str) -> bool:
    """A target, such as 'absent in 25 g', says what should be found and not what was."""
    if not cell or purpose(heading) == "target":
        return False
    if purpose(heading):
        return meaning(cell) not in ("verdict", "unflagged") and bool(
            cell.strip("-=<>\u2264\u2265")
        )
    return meaning(cell) in ("void", "limit", "doubt") or _is_non_detect(cell)


def overruling(result: str, beside: Sequence[tuple[str, str]], decimal: str) -> str:
    """The words to read in place of the result, or to ask about. Empty if the result stands.

    They leave out a level, so that one answer serves every row that is flagged alike.
    """
    if not beside or not (outcome := read_result(result, decimal)):
        return ""
    is_level = bool(outcome.level or outcome.unclear)
    for heading, cell in beside:
        said = read_result(cell) if purpose(heading) == "detected" else None
        if said and is_level and not said.present:
            return cell
        if meaning(cell) == "void" or (said and said.present != outcome.present):
            return f"{heading}: {cell}" if is_level else f"{result}, {heading}: {cell}"
    for heading, cell in beside if is_level else ():
        if purpose(heading) == "flag" and _is_non_detect(cell):
            return cell
        if purpose(heading) in ("flag", ""):
            return f"{heading}: {cell}"
    limits = (_limit(cell, decimal) for heading, cell in beside if purpose(heading) == "limit")
    if outcome.level and outcome.level <= (limit := max(limits, default=0)):
        return f"a level {'below' if outcome.level < limit else 'at'} the stated limit"
    return ""


def _is_non_detect(cell: str) -> bool:
    outcome = read_result(cell)
    worded = any(map(str.isalpha, cell)) and "".join(words(cell)) not in _ANY_COLUMN_MAY_SAY
    return bool(outcome and not outcome.present and worded)


def _limit(cell: str, decimal: str) -> float:
    outcome = read_result(cell.lstrip("<\u2264 "), decimal)
    return (outcome and outcome.level) or 0
