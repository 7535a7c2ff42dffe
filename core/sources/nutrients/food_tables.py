"""Read the public tables of foods and their nutrients. An unknown amount is NaN.

Every table has the columns `name` and `group`, and a column for each of `AMOUNTS`.
"""

import zipfile
from collections.abc import Mapping
from pathlib import Path

import pandas as pd
import pyarrow as pa

from core.errors import InputError

_FNDDS_AMOUNTS = {
    "Energy (kcal)": "energy_kcal",
    "Protein (g)": "protein_g",
    "Carbohydrate (g)": "carbohydrate_g",
    "Total Fat (g)": "fat_g",
    "Fiber, total dietary (g)": "fiber_g",
    "Sugars, total (g)": "sugars_g",
    "Cholesterol (mg)": "cholesterol_mg",
    "Fatty acids, total saturated (g)": "saturated_fat_g",
    "Sodium (mg)": "sodium_mg",
    "Vitamin A, RAE (mcg_RAE)": "vitamin_a_ug",
    "Vitamin C (mg)": "vitamin_c_mg",
    "Calcium (mg)": "calcium_mg",
    "Iron (mg)": "iron_mg",
}
AMOUNTS = tuple(_FNDDS_AMOUNTS.values())
_ON_LABELS = ("energy_kcal", "protein_g", "carbohydrate_g", "fat_g", "fiber_g", "sugars_g")


def read_fndds(data: Path) -> pd.DataFrame:
    """Foods as eaten, per 100 g, with an integer `code`. `group` is the WWEIA category."""
    columns = {
        "Food code": "code",
        "Main food description": "name",
        "WWEIA Category description": "group",
    }
    return _read(data / "nutrition" / "fndds_nutrients.xlsx", columns | _FNDDS_AMOUNTS)


def read_fndds_ingredients(data: Path) -> pd.DataFrame:
    """Columns code, ingredient, grams and ingredient_code, which is of SR28 or of FNDDS."""
    columns = {
        "Food code": "code",
        "Ingredient code": "ingredient_code",
        "Ingredient description": "ingredient",
        "Ingredient weight (g)": "grams",
    }
    return _read(data / "nutrition" / "fndds_ingredients.xlsx", columns)


def read_sr28(data: Path) -> pd.DataFrame:
    """USDA's Standard Reference, per 100 g, with a five-digit text `code`."""
    columns = {"ndb_no": "code", "name": "name", "food_group": "group"}
    columns |= {name: name for name in AMOUNTS if name != "vitamin_a_ug"}
    columns["vitamin_a_rae_ug"] = "vitamin_a_ug"
    return _read(data / "nutrition" / "usda_sr28.parquet", columns)


def read_menustat(data: Path) -> pd.DataFrame:
    """Chains' menu items, per serving, with `restaurant`."""
    columns = {"restaurant": "restaurant", "item_name": "name", "category": "group"}
    known = (*_ON_LABELS, "sodium_mg", "cholesterol_mg", "saturated_fat_g")
    columns |= {name: name for name in known}
    return _padded(_read(data / "nutrition" / "menustat_2017.parquet", columns))


def read_label_nutrients(data: Path) -> pd.DataFrame:
    """Branded products, per 100 g, with `brand`. They give no saturated fat or cholesterol."""
    columns = {"brand_owner": "brand", "description": "name", "branded_food_category": "group"}
    columns |= {name: name for name in (*_ON_LABELS, "sodium_mg")}
    table = _padded(_read(data / "labels" / "usda_branded.parquet", columns))
    return table.fillna({"brand": "", "name": "", "group": ""})


def _padded(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(**{name: float("nan") for name in AMOUNTS if name not in table})


def _read(path: Path, columns: Mapping[str, str]) -> pd.DataFrame:
    try:
        if path.suffix == ".xlsx":  # below a title, with line breaks in the headings
            table = pd.read_excel(path, header=1).rename(columns=lambda c: " ".join(str(c).split()))
        else:
            table = pd.read_parquet(path)
    except (OSError, ValueError, zipfile.BadZipFile, pa.ArrowException) as error:
        raise InputError(f"{path} is missing or cannot be read.") from error
    if missing := [column for column in columns if column not in table]:
        raise InputError(f"{path.name} has no column {', '.join(missing)}.")
    return table[list(columns)].rename(columns=columns)
