"""The names of the pesticides, veterinary drugs and contaminants that the law lists."""

import re
from pathlib import Path

import pandas as pd

_FORMER_NAME = re.compile(r" \((?:aka|formerly|former|a\.k\.a\.?|trade name|ISO)\b[^()]*\)")


def read_regulated_names(data: Path) -> dict[str, str | None]:
    """Each listed name, with its CAS number where the list gives exactly one."""
    folder = data / "limits"
    pesticides = pd.read_parquet(folder / "eu_active_substances.parquet")
    numbers = pesticides["CAS Number"].str.strip().str.extract(r"^(\d{2,7}-\d\d-\d)$")[0]
    others = [
        *pd.read_csv(folder / "eu_veterinary_mrls.csv")["substance"],
        *pd.read_csv(folder / "us_contaminant_levels.csv")["Contaminant"],
    ]
    listed = dict.fromkeys(others) | dict(zip(pesticides["Substance"], numbers, strict=True))
    return {
        " ".join(_FORMER_NAME.sub("", name).split()): cas if isinstance(cas, str) else None
        for name, cas in listed.items()
    }
