import datetime
from functools import cache

import pandas as pd
import pytest

from core.errors import InputError
from core.models.food_reader.model import FoodReader
from core.models.records.incident_table import (
    hazard_texts,
    incident_of_fraud_record,
    incident_table,
)
from core.paths import SHIPPED_CHECKPOINTS
from core.sources.incidents.fraud_literature import FraudRecord
from core.sources.incidents.notifications import incident_of_notification
from core.sources.incidents.rasff import Notification
from core.vocabulary.substances import Substance, Substances

NAMES = ["ethylene oxide", "melamine", "acetamiprid", "Sudan I", "Sudan IV", "histamine", "fish"]
SUBSTANCES = Substances(
    [Substance(name.lower().replace(" ", "-"), name, (), None, None, (), name) for name in NAMES]
)


def notified(**fields):
    return incident_of_notification(Notification(datetime.date(2021, 4, 3), **fields))


@cache
def reader():
    return FoodReader.load(SHIPPED_CHECKPOINTS)


def table(*incidents):
    return incident_table(incidents, SUBSTANCES, reader())


def test_blanks_come_from_the_subject():
    row = table(notified(subject="Ethylene oxide in sesame seeds from India")).iloc[0]
    assert (row.substance, row.food, row.origins) == ("ethylene-oxide", "sesame", ["India"])
    assert (row.source, row.scope, row["product"]) == ("rasff", "food", "sesame seeds")
    assert (row.date, row.year) == (pd.Timestamp("2021-04-03"), 2021)


def test_a_utensil_has_no_food():
    row = table(notified(type="food", subject="Migration of melamine from bamboo cups")).iloc[0]
    assert (row.substance, row.scope) == ("melamine", "food contact")
    assert pd.isna(row.food)
    assert row.materials == ["wood"]


def test_a_brand_name_gives_way_to_the_subject():
    incident = notified(product="Zing", subject="Sudan I in ginger", category="Herbs and spices")
    row = table(incident).iloc[0]
    assert (row["product"], row.food) == ("Zing", "ginger")


@pytest.mark.parametrize(
    ("hazards", "subject", "substances"),
    [
        ("Pesticide residues", "Acetamiprid in tea", ["acetamiprid"]),
        ("melamine", "Acetamiprid in tea", ["melamine"]),
        ("colour Sudan 1", "Sudan 1 and Sudan 4 in palm oil", ["sudan-i", "sudan-iv"]),
        ("acetamiprid *** Acetamiprid - unauthorised substance *** qzx", "", ["acetamiprid"]),
    ],
)
def test_one_row_for_each_distinct_substance(hazards, subject, substances):
    assert list(table(notified(hazards=hazards, subject=subject)).substance) == substances


def test_categories_line_up_with_hazards():
    incident = notified(hazards="a,b *** lead *** tin", hazard_categories="n/a *** Metals")
    assert [(hazard.text, hazard.category) for hazard in incident.hazards] == [
        ("a,b", None),
        ("lead", "heavy metals"),
        ("tin", None),
    ]


def test_running_text_is_searched_for_known_hazards_only():
    known = notified(hazards="histamine", hazard_categories="biocontaminants")
    rows = table(known, known, known, notified(subject="Fish, histamine, Peru"))
    assert list(rows[rows.incident == 3].substance) == ["histamine"]


def test_the_literature_takes_its_category_from_the_food():
    milk = incident_of_fraud_record(FraudRecord("Other", "Milk (fluid)", "Melamine", 2009, "NMR"))
    feed = incident_of_fraud_record(FraudRecord("Other", "Chicken feed", "Melamine", 2009, None))
    rows = table(milk, feed)
    row = rows.iloc[0]
    assert (row.food, row.category, row.method) == ("milk", "milk and milk products", "NMR")
    assert list(rows.scope) == ["food", "feed"]
    assert rows.date.isna().all()


def test_hazard_texts_count_incidents():
    incidents = [notified(hazards="lead *** lead *** tin"), notified(subject="lead in tea")]
    assert hazard_texts(incidents) == {"lead": 2, "tin": 1}


def test_a_table_with_no_known_substance_is_refused():
    with pytest.raises(InputError, match="known substance"):
        table(notified(hazards="qzx"))


def test_the_subject_adds_what_the_hazard_field_leaves_out():
    rows = table(notified(subject="Allergen fish not listed on the label"))
    assert list(rows.substance) == ["fish"]
