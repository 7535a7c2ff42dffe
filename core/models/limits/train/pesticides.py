"""Compile the EU's pesticide residue levels and approvals."""

import re
from collections import defaultdict
from datetime import date
from pathlib import Path

from core.models.limits.model import ResidueLevels
from core.sources.limits.published import Row, as_of, read_published

_STANDING = {"Approved": "approved pesticide", "Not approved": "unapproved pesticide"}
_CAS = re.compile(r"\d{2,7}-\d\d-\d")
_OTHER_NAME = re.compile(r"\s*\((?:aka|formerly|incl|ISO|see) ?[^)]*\)")


def residue_levels(data: Path) -> tuple[list[ResidueLevels], dict[str, str]]:
    """The levels of each residue definition, and the name of each product code."""
    by_definition: dict[str, dict[str, Row]] = defaultdict(dict)
    names = {}
    for row in read_published(data, "pesticides"):
        by_definition[row["Name"]][row["Product_code"]] = row
        names[row["Product_code"]] = row["Product_name"]
    residues = []
    for definition, rows in by_definition.items():
        kept = [row for code, row in rows.items() if row["MRL"] and _holds_throughout(code, rows)]
        if kept:
            (law,) = {row["directive"] for row in kept}
            residues.append(
                ResidueLevels(
                    definition,
                    law,
                    as_of("pesticides"),
                    tuple(row["Product_code"] for row in kept),
                    tuple(row["MRL"] for row in kept),
                    tuple(_day(row["ApplicationDate"]) for row in kept),
                )
            )
    return residues, _full_names(names)


def _stem(code: str) -> str:
    """What a group's code shares with its members' codes, or the whole code of a product."""
    return code if code[4:] != "000" else code[:4].rstrip("0").ljust(2, "0")


def _holds_throughout(code: str, rows: dict[str, Row]) -> bool:
    """False for a group whose own level is not that of all its members."""
    if (stem := _stem(code)) == code:
        return True
    levels = {row["MRL"] for other, row in rows.items() if other.startswith(stem)}
    return len(levels - {""}) == 1


def _full_names(names: dict[str, str]) -> dict[str, str]:
    """Put its group before a name that says too little alone, such as "Muscle" or "Others"."""
    plain = {c: re.sub(r"^\(?[a-g]\) | \(\d+\)$", "", name) for c, name in names.items()}
    plain["1010000"] = "Commodities from terrestrial animals"  # the source cuts it short
    return {
        code: f"{plain[group]}: {name}".capitalize()
        if (code.startswith(("06", "08", "10")) or name == "Others")
        and (group := f"{code[:4]}000") in plain
        and group != code
        else name
        for code, name in plain.items()
    }


def _day(text: str) -> date:
    day, month, year = map(int, text.split("/"))
    return date(year, month, day)


def approvals(data: Path) -> list[tuple[str, str]]:
    """Each active substance's name and CAS number with its standing. Pending ones are left out."""
    return [
        (name, _STANDING[status])
        for row in read_published(data, "approvals")
        if (status := row["Status under Reg. (EC) No 1107/2009"]) in _STANDING
        for name in (_OTHER_NAME.sub("", row["Substance"]), row["CAS Number"])
        if name != row["CAS Number"] or _CAS.fullmatch(name)
    ]
