"""Limits in words and as JSON, the same for every command and page."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import date
from typing import Any

from core.analysis.limits.answer import RegulatedHazard, Standing
from core.models.limits.limit import BorderControl, Limit

CAUTION = (
    "Regulated: from a dated copy of the law, which has gaps. A limit that is not shown may still "
    "exist, so check the law in force before you act."
)
STANDING: dict[Standing, str] = {
    "banned drug": "Its use in food-producing animals is prohibited in the EU.",
    "unapproved pesticide": "It is not approved as a pesticide in the EU.",
    "approved pesticide": "It is approved as a pesticide in the EU.",
}


def holds(limit: Limit) -> str:
    """When a limit holds for the food that was asked about, or "" if it simply does."""
    parts = ["for the raw commodity, not this product"] if limit.fit == "raw commodity" else []
    if limit.conditions:
        parts.append(f"only {limit.conditions}" if limit.special_use else limit.conditions)
    if limit.is_sum:
        parts.append("for a sum that includes it")
    if limit.old:
        parts.append(f"the limit of {limit.as_of.year}, which may have changed")
    return "; ".join(parts)


def control_sentence(control: BorderControl) -> str:
    if control.frequency is None:
        action = f"Entry from {control.origin} is suspended"
    else:
        action = f"{control.frequency}% of consignments from {control.origin} are checked"
    named = f", naming {', '.join(control.named)}" if control.named else ""
    conditions = f" ({control.conditions})" if control.conditions else ""
    return f"{action} at the EU border{named}{conditions}."


def hazard_summary(hazard: RegulatedHazard) -> str:
    """A hazard's limits in one line, leaving out special uses and its raw commodity's if it can."""
    limits = [each for each in hazard.limits if not each.special_use] or list(hazard.limits)
    limits = [each for each in limits if each.fit != "raw commodity"] or limits
    levels: dict[str, list[str]] = {}
    for limit in limits:
        measured = "specification" if limit.kind == "specification" else limit.substance
        levels.setdefault(measured, []).append(limit.level)
    parts = [
        " or ".join(dict.fromkeys(each)) + (f" ({_short(measured)})" if len(levels) > 1 else "")
        for measured, each in levels.items()
    ]
    if limits and all(each.fit == "raw commodity" for each in limits):
        parts[-1] += ", for the raw commodity"
    elif limits and all(each.special_use for each in limits):
        use = "if ready to eat" if limits[0].ready_to_eat else limits[0].conditions
        parts[-1] += f", only {use}"
    elif limits and all(each.fit == "conditional" for each in limits):
        parts[-1] += ", under conditions"
    return "; ".join(parts) or hazard.note or "No limit is in this copy."


def _short(measured: str) -> str:
    """For example "B1" from "Aflatoxins, B1"."""
    return measured.partition(", ")[2].partition(":")[0].partition(" (")[0] or measured


def limit_json(limit: Limit) -> dict[str, Any]:
    return _dated(asdict(limit)) | {"level": limit.level}


def regulated_json(hazards: Sequence[RegulatedHazard]) -> list[dict[str, Any]]:
    return [
        asdict(each)
        | {
            "limits": list(map(limit_json, each.limits)),
            "controls": [_dated(asdict(control)) for control in each.controls],
        }
        for each in hazards
    ]


def _dated(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: x.isoformat() if isinstance(x, date) else x for key, x in fields.items()}
