import zipfile

import pandas as pd
import pytest

from core.errors import InputError
from core.sources.labels import read_products

BRANDED = """fdc_id,brand_owner,gtin_upc,ingredients,serving_size,branded_food_category
30,Acme,00012,"OLD, SALT",1,Candy
9,Acme,00012,"NEW,
SALT",1,Candy
99,NA,12,FIRST,1,
100,NA,12,SECOND,1,
5,Bolt,,OATS,1,Cereal
6,Bolt,,RICE,1,Cereal
"""
FOOD = """fdc_id,description,publication_date
30,a,2019-04-01
9,a,2021-10-28
99,b,2020-01-01
100,b,2020-01-01
5,c,2020-01-01
"""
FILES = {"branded_food.csv": BRANDED, "food.csv": FOOD}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "labels").mkdir()
    return tmp_path / "labels"


def unpacked(folder, files):
    (folder / "download").mkdir()
    for name, text in files.items():
        (folder / "download" / name).write_text(text, encoding="utf-8")


def zipped(folder, files):
    with zipfile.ZipFile(folder / "download.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(f"download/{name}", text)


@pytest.mark.parametrize("write", [unpacked, zipped])
def test_download_keeps_the_latest_revision_of_each_barcode(folder, write):
    write(folder, FILES)
    products = read_products(folder.parent)
    assert list(products) == ["gtin", "brand", "category", "statement"]
    assert products.to_numpy().tolist() == [
        ["00012", "Acme", "Candy", "NEW,\nSALT"],
        ["12", "NA", "", "SECOND"],
        ["", "Bolt", "Cereal", "OATS"],
        ["", "Bolt", "Cereal", "RICE"],
    ]


@pytest.mark.parametrize("write", [unpacked, zipped])
@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"branded_food.csv": BRANDED}, "has no food.csv"),
        (FILES | {"branded_food.csv": BRANDED.replace("gtin_upc", "x")}, "no column gtin_upc"),
        (FILES | {"food.csv": "fdc_id\n1\n"}, "food.csv has no column publication_date"),
        (FILES | {"food.csv": ""}, "food.csv is not a readable"),
    ],
)
def test_incomplete_download(folder, write, files, message):
    write(folder, files)
    with pytest.raises(InputError, match=message):
        read_products(folder.parent)


def test_parquet(folder):
    table = pd.DataFrame(
        {
            "gtin_upc": ["007"],
            "brand_owner": [None],
            "branded_food_category": ["Candy"],
            "ingredients": ["SUGAR"],
        }
    )
    table.to_parquet(folder / "usda_branded.parquet")
    assert read_products(folder.parent).to_numpy().tolist() == [["007", "", "Candy", "SUGAR"]]
    table.drop(columns="ingredients").to_parquet(folder / "usda_branded.parquet")
    with pytest.raises(InputError, match="no column ingredients"):
        read_products(folder.parent)


@pytest.mark.parametrize("name", ["usda_branded.parquet", "download.zip", "branded_food.csv"])
def test_damaged_file(folder, name):
    (folder / name).write_bytes(b"\xff\xfe\x00not a table")
    with pytest.raises(InputError, match="not a readable"):
        read_products(folder.parent)


def test_no_labels(tmp_path):
    with pytest.raises(InputError, match="holds neither"):
        read_products(tmp_path)
