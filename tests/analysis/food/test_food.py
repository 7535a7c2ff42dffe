import json

import pytest

from core.analysis.food import answer_food, answer_foods
from core.analysis.food.ranking import hazard_matrix, history
from core.analysis.review import judge, predict
from core.cli.main import main
from core.errors import InputError
from core.vocabulary.places import resolve_place


def names(answer, top=10):
    return [hazard.substance.name for hazard in answer.hazards[:top]]


@pytest.mark.parametrize(
    ("name", "food", "reading", "hazard"),
    [
        ("pistachios", "pistachio", "name", "aflatoxins"),
        ("SWORDFISH", "swordfish", "name", "mercury"),
        ("oysters", "oyster", "name", "norovirus"),
        ("palm oil", "palm oil", "name", "Sudan dyes"),
        ("peanuts", "peanut", "name", "aflatoxins"),
        ("frozen yellowfin tuna loins", "tuna", "product", "histamine"),
        ("chicken breast fillets", "chicken", "product", "Salmonella"),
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
        "Grand total",
        "car insurance",
        "apple iphone charger",
        "Salmonella",
        "Sudan I",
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
def test_a_slip_within_a_longer_name_is_read_or_suggested(models, encoder, name, meant):
    answer = answer_food(name, None, models, encoder)
    assert (answer.food or answer.suggestions[0]).name == meant


def test_a_country_in_the_name_is_the_origin_unless_one_is_given(models):
    named, given = (
        answer_food("cumin from Turkey", each, models, None) for each in (None, "India")
    )
    assert (named.food.id, named.origin, given.origin) == ("cumin", "Türkiye", "India")


def test_references_come_from_the_origin_asked_about(models):
    def references(origin):
        hazards = answer_food("sesame", origin, models, None).hazards
        return set(next(each for each in hazards if each.substance.name == "Salmonella").references)

    assert references("India")
    assert references("India").isdisjoint(references("Nigeria"))
    assert not references("Norway")


def test_a_blend_has_the_record_of_all_its_foods(models):
    queries = [(name, None) for name in ("cumin and peanut blend", "cumin", "peanut")]
    blend, cumin, peanut = answer_foods(queries, models, None, 10)
    assert blend.incidents == cumin.incidents + peanut.incidents
    assert {names(cumin)[0], names(peanut)[0]} <= set(names(blend))


def test_packaging_has_the_hazards_of_food_contact_materials(models):
    answer = answer_food("ceramic mugs", None, models, None)
    assert (answer.status, answer.food, answer.read_as.kind) == ("known", None, "packaging")
    assert any("lead" in name for name in names(answer, 3))
    matrix = hazard_matrix([(answer.read_as, None)], models)
    leader = matrix.hazards[matrix.probabilities[0].argmax()]
    assert models.substances[leader] == answer.hazards[0].substance


def test_origin_changes_the_prediction(models):
    def share(origin):
        hazards = answer_food("black pepper", origin, models, None).hazards
        return sum(each.probability for each in hazards if each.kind == "pathogen")

    assert share("Brazil") > 1.5 * share("Vietnam")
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


def test_a_family_is_one_hazard_with_its_members_beneath(models):
    answer = answer_food("chicken", None, models, None)
    (salmonella,) = (each for each in answer.hazards if "Salmonella" in each.substance.name)
    assert salmonella.members[0].substance == models.substances.resolve("Salmonella Enteritidis")
    counts = [each.reported for each in salmonella.members]
    assert counts == sorted(counts, reverse=True)
    assert counts[0] < salmonella.reported < answer.incidents
    assert {"chlorpyrifos", "chlorpyrifos-methyl"} <= set(names(answer, None))
    for hazard in answer.hazards:
        assert models.substances.resolve(hazard.substance.name) == hazard.substance


def test_a_verdict_and_a_find_on_a_member_show_with_its_family(analyst, capsys):
    prediction = predict(analyst, "aflatoxin B1", resolve_place("peanut"))
    judge(analyst, prediction, "plausible", "seen before")
    assert main(["observe", "aflatoxin B1", "--in", "peanut"]) == 0
    capsys.readouterr()
    assert main(["food", "peanut", "--json"]) == 0
    family = json.loads(capsys.readouterr().out)["hazards"][0]
    assert (family["id"], family["present"], family["reviews"]) == ("aflatoxins", 1, [])
    member = family["members"][0]
    assert (member["name"], member["reviews"][0]["reason"]) == ("aflatoxin B1", "seen before")


def test_the_fraud_literature_is_kept_out_of_the_shares(models):
    answer = answer_food("olive oil", None, models, None)
    assert "hazelnut oil" in [each.substance.name for each in answer.fraud if each.literature]
    assert "hazelnut oil" not in names(answer, 100)


def test_an_imported_hazard_and_product_count_at_once(analyst, tmp_path):
    rows = [
        f"OWN-{number},2026-03-01,Zorblax 7,newtoxin,newtoxin in nutmeg" for number in range(20)
    ]
    file = tmp_path / "incidents.csv"
    file.write_text("\n".join(["reference,date,product,hazard,subject", *rows]))
    before = analyst.food("nutmeg")
    assert main(["import", str(file), "--incidents"]) == 0
    after = analyst.food("nutmeg")
    assert after.incidents == before.incidents + 20 == before.incidents + after.not_rasff
    assert {"newtoxin", names(before)[0]} <= set(names(after, 3))
    product = analyst.food("zorblax 7")
    assert (product.reading, product.food, names(product)[0]) == (
        "imported",
        after.food,
        "newtoxin",
    )
