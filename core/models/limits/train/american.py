"""Compile the FDA's contaminant levels and the EPA's pesticide tolerances."""

import re
from dataclasses import replace
from pathlib import Path

from core.models.limits.analytes import analyte_of
from core.models.limits.limit import Limit
from core.models.limits.model import Provision
from core.models.limits.train.european import Compiled
from core.models.limits.train.tables import scope_rows
from core.sources.limits.published import as_of, read_published

_LEVEL = re.compile(r"([\d.]+) ?(ppm|ppb|%|Bq/kg)\s*(.*)")
_PESTICIDE_GUIDE = "CPG 575.100"
_SUMMED = "A tolerance may cover the sum of a pesticide and its metabolites."


def us_levels(data: Path) -> Compiled:
    """The levels whose commodity is a food in tables/us_scopes.txt and whose level is a number."""
    scopes = {row.name: replace(row, name=f"US {row.name}") for row in scope_rows("us_scopes")}
    provisions = []

    def add(limit: Limit) -> None:
        names = (limit.applies_to, limit.applies_to.partition(" (")[0])
        if scope := next((scopes[name] for name in names if name in scopes), None):
            provisions.append(Provision(limit, analyte_of(limit.substance), scope.name))

    for row in read_published(data, "us-contaminants"):
        if not (level := _LEVEL.fullmatch(row["Level"])):
            continue
        value, unit, remark = level.groups()
        add(
            Limit(
                "Methyl mercury" if "methyl mercury" in remark else row["Contaminant"],
                float(value),
                unit,
                row["Commodity"],
                f"FDA {row['Contaminant Level Type'].lower()}",
                row["Reference"],
                as_of("us-contaminants"),
                "pesticide" if row["Reference"] == _PESTICIDE_GUIDE else "contaminant",
                "US",
                note=remark.strip("()"),
                basis="fat" if "fat basis" in remark else "",
            )
        )
    for row in read_published(data, "us-pesticides"):
        if re.fullmatch(r"[\d.]+", row["EPA_TV"]):  # not NT (no tolerance) or EX (exempt)
            add(
                Limit(
                    row["Pesticide Name"],
                    float(row["EPA_TV"]),
                    "ppm",
                    row["Commodity Name"],
                    "EPA tolerance or action level",
                    "as listed by USDA's Pesticide Data Program",
                    as_of("us-pesticides"),
                    "pesticide",
                    "US",
                    note=_SUMMED,
                    old=True,
                )
            )
    return provisions, list(scopes.values())
