"""Youyang Gu's reference tables for the thesis, with their names matched to the vocabulary."""

from pathlib import Path

import pandas as pd

from core.errors import InputError
from core.vocabulary.label.parser import parse_label
from core.vocabulary.substances import Substances


def read_thesis_table(data: Path, name: str) -> pd.DataFrame:
    """Read the CSV or Parquet file `data/thesis/name`, or raise InputError."""
    path = data / "thesis" / name
    try:
        return pd.read_parquet(path) if path.suffix == ".parquet" else pd.read_csv(path)
    except (OSError, ValueError) as error:
        raise InputError(f"{path} is missing or damaged.") from error


def read_ingredients(data: Path, substances: Substances) -> pd.DataFrame:
    """Return the thesis's ingredients that are in the vocabulary, commonest first.

    The added column `substance` holds each one's position in `substances`. Several rows may share a
    position: the thesis keeps "organic carrot" apart from "carrot".
    """
    table = read_thesis_table(data, "ingredients.csv")
    table["substance"] = [ingredient_position(str(name), substances) for name in table["name"]]
    return table.dropna(subset="substance").astype({"substance": int})


def ingredient_position(name: str, substances: Substances) -> int | None:
    """Return the position in `substances` of an ingredient as a label words it, or None."""
    found = parse_label(name, substances).substances()
    substance = found[0] if len(found) == 1 else substances.named(name)
    return substances.position(substance.id) if substance else None
