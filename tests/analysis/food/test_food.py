import copy
import datetime
from dataclasses import replace

import numpy as np
import pytest

from core.analysis.food import answer_food, answer_foods, history
from core.errors import InputError
from core.models.records.model import ImportedIncident
from core.vocabulary.categories import CATEGORIES
from core.vocabulary.foods import resolve_food
from core.vocabulary.places import FOOD_POSITION
from core.vocabulary.substances import Substance, Substances


def names(answer, top=10):
    return [hazard.substance.name for hazard in answer.hazards[:top]]


@pytest.mark.parametrize(
    ("name", "food", "reading", "hazard"),
    [
        ("pistachios", "pistachio", "name", "aflatoxins"),
        ("SWORDFISH", "swordfish", "name", "mercury"),
        ("oysters", "oyster", "name", "norovirus"),
        ("palm oil", "palm oil", "name", "Sudan IV"),
        ("peanuts", "peanut", "name", "aflatoxin B1"),
        ("frozen yellowfin tuna loins", "tuna", "product", "histamine"),
        ("chicken breast fillets", "chicken", "product", "Salmonella Enteritidis"),
    ],
)
def test_a_known_food_needs_no_encoder(models, name, food, reading, hazard):
    answer = answer_food(name, None, models, encoder=None)
    assert (answer.status, answer.food.name, answer.reading) == ("known", food, reading)
    assert hazard in names(answer, 5)


@pytest.mark.parametrize(
    "name",
    [
        "qwxzt vbnmk",
        "12345",
        "XB-4471",
        "Item 12",
        "px200",
        "shampoo",
        "coconut shampoo",
        "lemon detergent 5 l",
        "engine oils",
        "wooden pallets",
        "Grand total",
        "car insurance",
        "apple iphone charger",
        "Salmonella",
        "Sudan I",
        "E102",
        "butter yellow",
        "chlorpyrifos",
        "2,6-dichloro-4-nitrobenzaldehyde",
    ],
)
def test_what_is_not_a_food_gets_no_answer(models, encoder, name):
    answer = answer_food(name, None, models, encoder)
    assert answer.abstained
    assert answer.reason
    assert not answer.hazards


@pytest.mark.parametrize("name", ["RM-1002 paprika", "skyr 2%", "omega-3", "beer bottle", "natto"])
def test_a_code_or_packaging_beside_a_food_is_no_reason_to_abstain(models, encoder, name):
    assert not answer_food(name, None, models, encoder).abstained


def test_a_new_food_is_predicted_and_nothing_is_called_reported(models, encoder):
    answer = answer_food("lionfish", None, models, encoder)
    assert (answer.status, answer.food, answer.incidents) == ("inferred", None, 0)
    assert "mercury" in names(answer)
    assert not any(hazard.reported or hazard.references for hazard in answer.hazards)


def test_a_near_name_is_only_suggested(models, encoder):
    answer = answer_food("turmerik", None, models, encoder)
    assert answer.food is None
    assert answer.suggestions[0].name == "turmeric"


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("Cinamon quills C5", "cinnamon"),
        ("Corriander seeds Eagle", "coriander"),
        ("Cummin seed 99.5%", "cumin"),
    ],
)
def test_a_slip_within_a_longer_name_is_only_suggested(models, encoder, name, meant):
    answer = answer_food(name, None, models, encoder)
    assert [food.name for food in answer.suggestions] == [meant]
    assert answer.food not in answer.suggestions


def test_origin_changes_the_prediction(models):
    def share(origin):
        hazards = answer_food("black pepper", origin, models, None).hazards
        return sum(each.probability for each in hazards if each.kind == "pathogen")

    assert share("Brazil") > 1.5 * share("India")
    assert (
        answer_food("figs", "turkey", models, None).origin
        == answer_food("figs", "Türkiye", models, None).origin
    )


@pytest.mark.parametrize(
    ("name", "origin", "message"),
    [
        ("rice", "Indai", "did you mean India"),
        ("rice", "India, Pakistan", "one origin at a time"),
        ("rice", "New Mexico", "No country is called"),
        (" ", None, "Give a food"),
        ("rice " * 100, None, "limit"),
    ],
)
def test_bad_input_is_an_error_alone_and_an_abstention_in_a_batch(models, name, origin, message):
    with pytest.raises(InputError, match=message):
        answer_food(name, origin, models, None)
    bad, good = answer_foods([(name, origin), ("rice", None)], models, None, 3)
    assert message in bad.reason
    assert len(good.hazards) == 3


def test_a_batch_agrees_with_single_answers(models):
    queries = [("rice", "India"), ("tuna", None), ("rice", "India"), ("dried figs", "Spain")]
    for query, answer in zip(queries, answer_foods(queries, models, None, 10), strict=True):
        single = answer_food(*query, models, None)
        assert names(answer) == names(single)
        assert answer.hazards[0].probability == pytest.approx(single.hazards[0].probability, 1e-3)


def test_counts_agree_with_the_history(models):
    answer = answer_food("sesame", "India", models, None)
    oxide = next(each for each in answer.hazards if each.substance.name == "ethylene oxide")
    own, whole = (history(answer.food, hazard, models) for hazard in (oxide.substance, None))
    assert sum(year.incidents for year in own.years) == oxide.reported
    assert own.origins["India"] == oxide.from_origin
    assert sum(year.incidents for year in whole.years) == answer.incidents
    assert whole.origins["India"] == answer.from_origin < answer.incidents
    assert not oxide.rising


def test_the_fraud_literature_is_kept_out_of_the_shares(models):
    answer = answer_food("olive oil", None, models, None)
    assert "hazelnut oil" in [each.substance.name for each in answer.fraud if each.literature]
    assert "hazelnut oil" not in names(answer, 100)


def test_an_imported_hazard_and_product_count_at_once(models):
    new, food = len(models.substances), resolve_food("nutmeg")
    place = FOOD_POSITION[food.id], CATEGORIES.index(food.category)
    incident = ImportedIncident(
        "own", "1", datetime.date(2026, 3, 1), "Zorblax 7", *place, (new,), ()
    )
    row = dict(zip(("food", "category"), place, strict=True))
    row |= {"substance": new, "literature": False, "year": 2026, "count": 20}
    reports = {
        name: np.append(column, row[name]) for name, column in models.records.reports.items()
    }
    extended = copy.copy(models)
    extended.imported = [incident] * 20
    extended.substances = Substances([*models.substances, Substance("new", "newtoxin")], {})
    extended.text_embeddings = np.vstack([models.text_embeddings, models.text_embeddings[:1]])
    extended.records = replace(models.records, size=new + 1, reports=reports)

    before, after = (answer_food("nutmeg", None, each, None) for each in (models, extended))
    assert after.incidents == before.incidents + 20
    assert "newtoxin" in names(after, 3)
    assert names(before)[0] in names(after, 3)
    product = answer_food("zorblax 7", None, extended, None)
    assert (product.reading, product.food, names(product)[0]) == ("imported", food, "newtoxin")
