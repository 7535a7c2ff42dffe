import datetime

import pytest

from core.analysis.incidents.matching import match_entries
from core.vocabulary.foods import FOOD_BY_ID, is_specific
from core.workspace.incidents.store import IncidentEntry


@pytest.fixture(scope="module")
def match(models):
    def run(source="own", product="", subject="", hazards=""):
        day = datetime.date(2025, 1, 1)
        entry = IncidentEntry("", source, False, day, "", "", "", product, subject, hazards, "", "")
        return match_entries([entry], models)[entry]

    return run


def ids(models, names):
    return [models.substances.resolve(name).id for name in names]


@pytest.mark.parametrize(
    ("hazards", "known", "new"),
    [
        ("2,4-D", ["2,4-D"], []),
        ("lead, cadmium and zorbamycin", ["lead", "cadmium"], ["zorbamycin"]),
        ("aflatoxin B1 (12.5 µg/kg)", ["aflatoxin B1"], []),
        ("chlorpyrifos unauthorised substance *** Chlorpyrifos", ["chlorpyrifos"], []),
        ("chlorpyrifos dimer", [], ["chlorpyrifos dimer"]),
        ("sodium nitrote", [], ["sodium nitrote"]),
        ("sample was positive for norovirus", ["norovirus"], []),
        ("=SUM(A1) *** <b>x</b> *** 12", [], []),
    ],
)
def test_listed_hazards(match, models, hazards, known, new):
    found = match(product="tea", hazards=hazards)
    assert (found.substances, found.new_hazards) == (ids(models, known), new)


@pytest.mark.parametrize(
    ("subject", "known", "new"),
    [
        ("Ethylene oxide in sesame seeds from India", ["ethylene oxide"], []),
        ("Beans rejected due to excess aflatoxin B1.", ["aflatoxin B1"], []),
        ("Quorvexatin in honey from Peru", [], ["Quorvexatin"]),
        ("Quorvexic acid in honey from Peru", [], ["Quorvexic acid"]),
        ("S. Kottbus in frozen chicken from Poland", ["Salmonella Kottbus"], []),
        ("Mistake in the date of cheese from France", [], []),
        ("Strange noises in pasta from Italy", [], []),
        ("Barley quorvexes in flour from Spain", [], []),
        ("Labelling irregularities in pasta from Italy", [], []),
        ("QVX in spoons from China", [], []),
        ("Höchstmengenüberschreitung in tea from China", [], []),
        ("Acetamipirid in tea from China", [], []),
        ("Silver scabbardfish packed in tins", [], []),
    ],
)
def test_subjects(match, models, subject, known, new):
    found = match("RASFF", subject=subject)
    assert (found.substances, found.new_hazards) == (ids(models, known), new)


def test_a_reason_for_recall_is_read(match, models):
    found = match("openFDA", "Salad", "Undeclared milk and soy. *** May hold pieces of metal.")
    assert set(found.substances) == set(ids(models, ["milk", "soy", "metal fragments"]))


def test_a_product_that_is_not_read_is_counted_for_no_named_food(match):
    assert not is_specific(FOOD_BY_ID[match(product="quorvex", hazards="lead").food])


def test_a_recall_counts_for_most_of_its_products(match):
    products = "Acme Honey, 8 oz *** Acme Ground Cinnamon 2 oz, packed for Tea Co *** 1 lb cinnamon"
    found = match("openFDA", products, "Lead")
    assert (found.food, found.product, found.origins) == ("cinnamon", "Acme Ground Cinnamon", [])
