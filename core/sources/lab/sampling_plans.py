"""Three-class sampling plans, as in Regulation (EC) No 2073/2005.

A lot is tested in n units. It fails if any unit is over M, or if more than c are over m.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from core.sources.lab.headings import has_limit_word, split_unit
from core.sources.lab.outcomes import ParsedResult
from core.sources.lab.wordings import Amount, is_result, read_limit
from core.sources.tables import Column, Table
from core.vocabulary.units import convert

_LETTERS = ("n", "c", "m", "M")
_STATED = re.compile(r"\b([ncmM]) ?= ?(.+?)(?=[,;]? +[ncmM] ?=|[,;][ncmM] ?=|$)")
_UNIT_NUMBER = re.compile(r"(.*?)[ #._-]*(\d{1,2})")
_UNIT_WORDS = ("unit", "sampleunit", "sub", "subsample")


@dataclass(frozen=True, slots=True)
class SamplingPlan:
    """The lower limit m, and n and c if they are stated. M is the result's own limit."""

    m: Amount
    n: int | None
    c: int | None


def plan_columns(table: Table) -> dict[str, Column]:
    """The columns headed n, c, m and M, by letter. Empty unless both m and M are there."""
    found = {}
    for column in (each for each in table.columns if each.parts and not each.chosen):
        words = re.findall(r"\w+", split_unit(column.parts[-1])[0])
        if len(rest := [x for x in words if not has_limit_word(x)]) == 1 and rest[0] in _LETTERS:
            found[rest[0]] = column
    return found if {"m", "M"} <= found.keys() else {}


def unit_columns(table: Table, *, has_plan: bool) -> list[Column]:
    """The columns "Unit 1", "Unit 2" and so on, which each hold a result of the row's lot.

    Beside a plan, any word will do, as in "Sample 1" or "Result 1".
    """
    by_word: dict[str, dict[int, Column]] = defaultdict(dict)
    for column in (each for each in table.columns if each.parts and not each.chosen):
        numbered = _UNIT_NUMBER.fullmatch(split_unit(column.parts[-1])[0])
        if numbered and any(is_result(cell.text) for cell in table.cells(column)):
            by_word[re.sub(r"\W", "", numbered[1].casefold())][int(numbered[2])] = column
    for word, columns in by_word.items():
        is_run = len(columns) > 1 and list(columns) == list(range(1, len(columns) + 1))
        if is_run and (has_plan or word in _UNIT_WORDS):
            return list(columns.values())
    return []


def stated_plan(limit: str) -> dict[str, str]:
    """The figures of a limit such as "n=5, c=2, m=100, M=1000", by letter. Empty for any other."""
    found = dict(_STATED.findall(limit)) if "=" in limit else {}
    return found if {"m", "M"} <= found.keys() else {}


def read_plan(cells: Mapping[str, str]) -> SamplingPlan | None:
    """The plan in these cells, by letter. None if m is not a level below M."""
    lower, upper = read_limit(cells.get("m", "")), read_limit(cells.get("M", ""))
    if not (lower and upper) or lower.value == upper.value:
        return None
    n, c = (int(x) if re.fullmatch(r"\d{1,4}", x := cells.get(k, "")) else None for k in "nc")
    return SamplingPlan(lower, n, c)


def judge_units(plan: SamplingPlan, units: Sequence[ParsedResult]) -> Iterator[ParsedResult]:
    """Yield the results of one lot's units, each with the limit that decides it.

    If more than c units are over m, then m is their limit. If the file leaves that open and gives
    no verdict, the units between m and M are asked about.
    """
    over_m = [_is_over(unit, plan.m) for unit in units]
    unseen = max((plan.n or 0) - len(units), 0)
    fails = plan.c is not None and sum(over_m) > plan.c
    is_whole = plan.n is not None or len(units) > 1
    passes = plan.c is not None and is_whole and sum(over_m) + unseen <= plan.c
    for unit, is_over in zip(units, over_m, strict=True):
        if not (is_over and unit.limit) or passes or _is_over(unit, unit.limit):
            yield unit
        elif fails or unit.verdict == "fail":
            yield replace(unit, limit=replace(plan.m, unit=plan.m.unit or unit.limit.unit))
        elif unit.verdict:
            yield unit
        else:
            yield replace(unit, unclear_verdict=unit.unclear_verdict or "a level between m and M")


def _is_over(unit: ParsedResult, limit: Amount) -> bool:
    level, measured_in = unit.outcome.level, unit.outcome.unit
    limited_in = limit.unit or (unit.limit.unit if unit.limit else "")
    if level and measured_in and limited_in:
        level = convert(level, measured_in, limited_in)
    return bool(level and (level >= limit.value if unit.outcome.at_least else level > limit.value))
