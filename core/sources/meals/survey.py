"""Read the public meals, and the substitutes that experts accept."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd
import pyarrow as pa

from core.errors import InputError


def read_survey_meals(data: Path) -> pd.DataFrame:
    """NHANES recalls, a row for each food in a meal."""
    columns = ["meal_id", "food_code", "food_description", "major_group"]
    return _read(data / "meals" / "nhanes_meals.parquet", columns)


def read_candidates(data: Path) -> pd.DataFrame:
    """A row an id. Its later rows are synonyms, which would be counted as answers of their own."""
    table = _read(data / "meals" / "substitute_candidates.csv", ["food_id", "food", "category"])
    return table.drop_duplicates("food_id", ignore_index=True).fillna({"category": ""})


def read_expert_substitutes(data: Path) -> pd.DataFrame:
    return _read(data / "meals" / "expert_substitutes.csv", ["food_id", "substitute_id"])


def _read(path: Path, columns: Sequence[str]) -> pd.DataFrame:
    try:
        if path.suffix == ".csv":
            return pd.read_csv(path, usecols=list(columns), dtype=str)
        return pd.read_parquet(path, columns=list(columns))
    except (OSError, ValueError, pa.ArrowException) as error:
        raise InputError(f"{path} is missing or cannot be read.") from error
