from datetime import date

import pandas as pd
import pytest

from core.errors import InputError
from core.models.hazard_reader.model import HazardReader
from core.models.recalls.model import Recalls
from core.models.recalls.train import count_recalls
from core.sources.incidents.recalls import read_recalls

FILES = {
    "fda_recalls": (
        "Event ID|Center Classification Date|Product Description|Reason for Recall",
        "1|2020-01-05|cumin 2 oz, packed for Tea Co|Undeclared peanut and milk",
        "2|2024-03-01|cumin|Undeclared peanut",
        "3|2024-03-02|quorvex|Salmonella",
    ),
    "fsis_recalls": (
        "id|start_date|reasons|product|problem",
        "059-2015|2015-03-30|Unreported Allergens|beef|",
        "059-2015-EXP|2015-04-02|Unreported Allergens|beef|",
    ),
    "cfia_recalls": (
        "date|product|hazard|hazard_type",
        *["2021-10-15|cumin|Egg|Allergen"] * 2,
        "2021-09-15|To undeclared soy in beef|Soy|Allergen",
    ),
    "fda_import_refusals_in_vn_ec": (
        "shipment|ISO_CNTRY_CODE|PRDCT_CODE_DESC_TEXT|REFUSAL_DATE|REFUSAL_CHARGES",
        *["1|IN|cumin|30-Mar-20|9"] * 3,
        "2|VN|cumin|31-Mar-20|9, 11",
    ),
    "food_fraud_news": (
        "ID|Date|Pays|CATPROD|Produit|CATFRAU|OBJETFRAU",
        "G1|02/01/2025|Peru||cumin|Adulteration|Cumin was adulterated with starch.",
    ),
}


@pytest.fixture(scope="module")
def recalls(tmp_path_factory, models):
    data = tmp_path_factory.mktemp("data")
    (folder := data / "recalls").mkdir()
    for name, lines in FILES.items():
        header, *rows = (line.split("|") for line in lines)
        pd.DataFrame(rows, columns=header).to_parquet(folder / f"{name}.parquet")
    (folder / "fda_refusal_charges.csv").write_text(
        "ASC_ID,CHRG_STMNT_TEXT\n9,It contains Salmonella.\n11,It bears a pesticide residue."
    )
    count_recalls(
        read_recalls(data),
        lambda names, _: [name if name in ("cumin", "beef") else None for name in names],
        HazardReader.from_records(models.substances, models.records),
    ).save(data)
    return Recalls.load(data)


def cells(recalls, food, source):
    rows = (row for row in recalls.of_food(food) if row.source == source)
    return {(row.hazard, row.origin, f"{row.month:%Y-%m}"): row.events for row in rows}


def test_the_lines_of_one_shipment_count_once(recalls):
    assert cells(recalls, "cumin", "refusals") == {
        ("", "India", "2020-03"): 1,
        ("", "Vietnam", "2020-03"): 1,
        ("Salmonella", "India", "2020-03"): 1,
        ("Salmonella", "Vietnam", "2020-03"): 1,
        ("pesticide residues", "Vietnam", "2020-03"): 1,
    }


def test_an_expansion_or_a_repeated_row_is_no_second_recall(recalls):
    assert cells(recalls, "beef", "fsis")["undeclared allergen", "", "2015-03"] == 1
    assert sum(cells(recalls, "beef", "fsis").values()) == 2
    assert cells(recalls, "cumin", "cfia")["eggs", "", "2021-10"] == 1


def test_a_press_report_is_dated_day_first_and_has_no_origin(recalls):
    assert cells(recalls, "cumin", "fraud_news")["starch", "", "2025-01"] == 1


def test_a_recall_whose_food_is_not_read_is_counted_only_in_the_coverage(recalls):
    fda = recalls.coverage["fda"]
    assert (fda.events, fda.counted, fda.cutoff) == (3, 2, "2024-03-02")
    assert "Salmonella" not in {hazard for hazard, *_ in cells(recalls, "cumin", "fda")}


def test_shipped_fda_recalls_are_known_by_date_or_near_the_cut_off_by_number(recalls):
    asked = [("1", date(2020, 1, 20)), ("2", date(2024, 3, 20)), ("4", date(2024, 2, 20))]
    assert [recalls.holds_fda_event(*each) for each in asked] == [True, True, False]


def test_missing_data_is_a_sentence(tmp_path):
    with pytest.raises(InputError, match="cannot be read"):
        read_recalls(tmp_path)


def test_a_fragment_of_a_title_is_read_for_its_product_and_not_its_allergen(recalls):
    assert cells(recalls, "beef", "cfia")["soy", "", "2021-09"] == 1
