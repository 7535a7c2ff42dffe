"""How many of the hazards expected for two lists of materials their control plans hold.

Run `python -m benchmarks.control_plan`, with `--misses` to name what is missed. The lists and
their expected hazards are model-labelled, and were not checked against the law.
"""

import csv
import re
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from core.analysis.analyst import Analyst
from core.analysis.control_plan.plan import PlanLine
from core.analysis.control_plan.textbook import RULES
from core.analysis.materials.decisions import decide
from core.analysis.screening import Screening, screen
from core.sources.materials import Material, MaterialList
from core.workspace.materials.store import Decision

LISTS = [Path(__file__).with_name("lists") / name for name in ("bakery.csv", "other_trades.csv")]
# The lists' shorthand, as patterns on a line's hazard. Any other entry must be part of its name.
_MEANS = {
    "DON": "deoxynivalenol",
    "OTA": "ochratoxin",
    "STEC": "Shiga",
    "Salmonella/STEC": "Salmonella|Shiga",
    "E. coli": "^Escherichia coli",
    "B. cereus": "cereus",
    "T-2/HT-2": "T-2",
    "3-MCPD/GE": "3-MCPD",
    "PAH": "polycyclic",
    "MOAH": "mineral oil",
    "GMO": "genetic modification",
    "pesticides": "pesticide residues",
    "veterinary drugs": "veterinary drug",
    "trans fat": "trans fatty",
    "nut allergen": "tree nuts|peanut",
    "sugar syrup": "sugar or syrup",
    "variety fraud": "species or variety",
    "cellulose/PDO fraud": "cellulose|false origin",
    "grade/seed-oil fraud": "origin or grade|cheaper oil",
    "nitrite or CO treatment": "nitrite|carbon monoxide",
    "nitrate": "^nitrates",
}


def holds(lines: Sequence[PlanLine], expected: str) -> bool:
    """A screen holds a single substance only if its line names it as a member."""
    pattern = re.compile(_MEANS.get(expected, re.escape(expected)), re.IGNORECASE)
    for line in lines:
        finding = line.finding
        members = [each.name for each in finding.members] if finding.kind == "pesticide" else []
        if any(map(pattern.search, [finding.hazard.name, *members])):
            return True
        if expected == "allergens" and finding.kind == "allergen":
            return True
    return False


def measure(screening: Screening, expected: Sequence[Sequence[str]]) -> tuple[str, list[str]]:
    """The figures as text, and a sentence for each material with a miss."""
    held, misses = 0, []
    for row, hazards in zip(screening.rows, expected, strict=True):
        lines = [line for line in screening.plan if line.row is row]
        missed = [hazard for hazard in hazards if not holds(lines, hazard)]
        held += len(hazards) - len(missed)
        if missed:
            misses.append(f"{row.material.name} ({row.read_as or 'no plan'}): {', '.join(missed)}")
    total, planned = sum(map(len, expected)), sum(bool(row.parts) for row in screening.rows)
    return (
        f"{held} of {total} hazards ({held / total:.0%}); {planned} of {len(expected)} rows read; "
        f"{len(screening.plan) / max(planned, 1):.1f} lines for each"
    ), misses


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        analyst = Analyst(home=Path(home))
        shared = analyst.models, analyst.encoder, analyst.database
        off = [Decision("textbook", "off", kind=rule.name) for rule in RULES]
        decide("no textbook", off, analyst.models.substances, analyst.database)
        for path in LISTS:
            with path.open(encoding="utf-8", newline="") as file:
                _, *rows = csv.reader(file)
            written = [Material(at, name, origin) for at, (name, origin, *_) in enumerate(rows, 2)]
            plain = [replace(each, name=row[2]) for each, row in zip(written, rows, strict=True)]
            for title, name, materials in (
                ("as written", "plan", written),
                ("without the textbook rules", "no textbook", written),
                ("from plain names", "plan", plain),
            ):
                screening = screen(name, MaterialList(path.name, tuple(materials)), *shared)
                figures, misses = measure(screening, [row[3].split(";") for row in rows])
                print(f"{path.stem}, {title}: {figures}")
                if "--misses" in sys.argv and name == "plan":
                    print(*(f"    {miss}" for miss in misses), sep="\n")
        analyst.database.close()


if __name__ == "__main__":
    main()
