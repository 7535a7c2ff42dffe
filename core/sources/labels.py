"""Read product labels from USDA FoodData Central's Branded Foods."""

import zipfile
from pathlib import Path, PurePosixPath
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from core.errors import InputError

_PARQUET = "usda_branded.parquet"
_BRANDED = "branded_food.csv"
_FOOD = "food.csv"
_COLUMNS = {
    "gtin_upc": "gtin",
    "brand_owner": "brand",
    "branded_food_category": "category",
    "ingredients": "statement",
}
_NEEDED = {_BRANDED: ["fdc_id", *_COLUMNS], _FOOD: ["fdc_id", "publication_date"]}


def read_products(data: Path) -> pd.DataFrame:
    """Return a table with one row per product, and text columns gtin, brand, category, statement.

    `data/labels` holds usda_branded.parquet, or USDA's own CSV download, zipped or unpacked. Of
    several downloads, the one whose name sorts last is read, since USDA names them by date.
    """
    folder = data / "labels"
    if (folder / _PARQUET).is_file():
        table = _read_parquet(folder / _PARQUET)
    elif unpacked := sorted(folder.rglob(_BRANDED)):
        table = _latest_revisions(*(_read_file(unpacked[-1].with_name(name)) for name in _NEEDED))
    elif archives := sorted(folder.glob("*.zip")):
        table = _latest_revisions(*(_read_member(archives[-1], name) for name in _NEEDED))
    else:
        raise InputError(f"{folder} holds neither {_PARQUET} nor USDA's Branded Foods download.")
    products = table[list(_COLUMNS)].rename(columns=_COLUMNS)
    return products.astype("str").fillna("").reset_index(drop=True)


def _read_parquet(path: Path) -> pd.DataFrame:
    try:
        _require(path.name, pq.read_schema(path).names, list(_COLUMNS))
        return pd.read_parquet(path, columns=list(_COLUMNS))
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{path} is not a readable Parquet file.") from error


def _read_file(path: Path) -> pd.DataFrame:
    if not path.is_file():
        raise InputError(f"USDA's download in {path.parent} has no {path.name}.")
    return _read_csv(path, path.name)


def _read_member(path: Path, name: str) -> pd.DataFrame:
    try:
        with zipfile.ZipFile(path) as archive:
            members = [each for each in archive.namelist() if PurePosixPath(each).name == name]
            if not members:
                raise InputError(f"{path} has no {name}.")
            with archive.open(members[0]) as stream:
                return _read_csv(stream, name)
    except zipfile.BadZipFile as error:
        raise InputError(f"{path} is not a readable zip file.") from error


def _read_csv(source: Path | IO[bytes], name: str) -> pd.DataFrame:
    needed = _NEEDED[name]
    try:
        table = pd.read_csv(
            source, usecols=lambda column: column in needed, dtype=str, keep_default_na=False
        )
    except ValueError as error:
        raise InputError(f"{name} is not a readable UTF-8 CSV file.") from error
    _require(name, list(table.columns), needed)
    return table


def _require(name: str, present: list[str], needed: list[str]) -> None:
    if missing := [column for column in needed if column not in present]:
        raise InputError(f"{name} has no column {', '.join(missing)}.")


def _latest_revisions(branded: pd.DataFrame, food: pd.DataFrame) -> pd.DataFrame:
    """Keep the last published row for each barcode; the higher fdc_id breaks a tie."""
    table = branded.merge(food, on="fdc_id", how="left")
    table = table.assign(
        published=pd.to_datetime(table["publication_date"], format="mixed", errors="coerce"),
        number=pd.to_numeric(table["fdc_id"], errors="coerce"),
        gtin_upc=table["gtin_upc"].str.strip(),
    ).sort_values(["published", "number"], na_position="first")
    superseded = table.duplicated("gtin_upc", keep="last") & (table["gtin_upc"] != "")
    return table[~superseded].sort_index()
