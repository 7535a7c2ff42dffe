"""The substances that the tables of limits name, for the vocabulary to include."""

from pathlib import Path

from core.models.limits.analytes import analyte_of
from core.models.limits.train import european
from core.sources.limits.published import read_published


def limited_substances(data: Path) -> list[str]:
    """The name of each substance or group that has an EU limit in the data's `limits`."""
    compiled = (european.contaminant_levels, european.food_safety_criteria, european.drug_residues)
    analytes = [each.analyte for compile_table in compiled for each in compile_table(data)[0]]
    rows = read_published(data, "pesticides")
    analytes += map(analyte_of, dict.fromkeys(r["Name"] for r in rows if r["MRL"][:1].isdigit()))
    return list(dict.fromkeys(name for each in analytes for name in (each.hazard, each.names[0])))
