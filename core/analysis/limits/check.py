"""Compare a result with the limits that could hold for it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from core.analysis.limits.answer import LimitCheck
from core.models.limits.limit import Limit
from core.vocabulary.units import convert, read_unit, rescale

_Side = Literal["over", "under"] | None


def check_result(limits: Sequence[Limit], value: float | None, unit: str) -> LimitCheck:
    """Judge a find of `value` in `unit`; `value` is None if the substance was only detected.

    Limits on one thing are alternatives: a result is within them only if it is under all, and a
    breach only if it is over all. A part can breach the limit of its sum but cannot pass it, and a
    whole can pass the limit of its part but cannot breach it.
    """
    usable = [each for each in limits if each.fit != "raw commodity" and not each.special_use]
    if not usable:
        return _by_other_limits(limits, value, unit)
    own = [each for each in usable if not each.is_sum and not each.is_part]
    sums: dict[str, list[Limit]] = defaultdict(list)
    for limit in usable:
        if limit.is_sum:
            sums[limit.substance].append(limit)
    for alternatives in filter(None, (own, *sums.values())):
        compared = [(*_compare(each, value, unit), each) for each in alternatives]
        if all(side == "over" for side, _, _ in compared):
            _, share, limit = min(compared, key=lambda each: each[1] or float("inf"))
            return LimitCheck("breach", limit, share)
    deciding = own or [each for each in usable if each.is_part]
    compared = [(*_compare(each, value, unit), each) for each in deciding]
    if compared and all(side == "under" for side, _, _ in compared):
        _, share, limit = max(compared, key=lambda each: each[1] or 0)
        return LimitCheck("within", limit, share)
    may_breach = any(side != "under" for side, _, _ in compared)
    return LimitCheck(None, reason=_why_open(own, usable, value, unit), may_breach=may_breach)


def _by_other_limits(limits: Sequence[Limit], value: float | None, unit: str) -> LimitCheck:
    """Say if a find is over a limit for its raw commodity, or for the food if ready to eat."""
    for limit in (each for each in limits if each.general_or_ready_to_eat):
        if _compare(limit, value, unit)[0] == "over":
            holds = "if it is ready to eat" if limit.ready_to_eat else "before drying or processing"
            reason = f"It is over the limit that holds {holds} ({limit.level})."
            return LimitCheck(None, reason=reason, may_breach=True)
    return LimitCheck(None, reason="The limits held are for its raw commodity or a special use.")


def _compare(limit: Limit, value: float | None, unit: str) -> tuple[_Side, float | None]:
    """The side of the limit that a result surely lies on, and its share of the limit."""
    if limit.value is None:
        return "under" if value == 0 else "over", None
    if value is None:
        return None, None
    given, target = read_unit(unit), read_unit(limit.unit)
    level = convert(value, unit, limit.unit)
    if given and target and given.quantity == target.quantity:
        level = rescale(value, given, target)
    if level is None:
        return None, None
    side: _Side = "over" if level > limit.value else "under"
    basis = given.basis if given else ""
    if basis != limit.basis and not (basis and target and basis == target.basis):
        # A level in the fat or the dry matter is at least that in the whole food, which in turn
        # is at least that in the food once water is added. So one side is still certain.
        concentrated = limit.basis in ("fat", "dry matter")
        if (basis and concentrated) or side != ("over" if concentrated else "under"):
            return None, None
        return side, None
    return side, level / limit.value if limit.value else None


def _why_open(own: list[Limit], usable: list[Limit], value: float | None, unit: str) -> str:
    if not own:
        return f"The limit is on “{usable[0].substance}”, which this result does not settle."
    if value is None:
        return "The result has no level to compare with the limit."
    if not unit:
        return f"The result has no unit, so it cannot be compared with the limit of {own[0].level}."
    by_side = {_compare(each, value, unit)[0]: each.level for each in own}
    if len(by_side) > 1:
        levels = " and ".join(by_side.values())
        return f"It lies between limits that hold under different conditions ({levels})."
    return f"A result in “{unit}” does not settle a limit of {own[0].level}."
