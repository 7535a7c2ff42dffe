"""Right answers, read from the legal texts."""

from datetime import date

import pytest

from core.analysis.limits.answer import PESTICIDE_RESIDUES, VETERINARY_RESIDUES, FoodItem
from core.analysis.limits.book import LimitBook
from core.analysis.limits.describe_limits import hazard_summary, regulated_json
from core.analysis.limits.questions import answer_limit, foods_limited
from core.vocabulary.foods import FOODS

DAY = date(2026, 6, 1)


@pytest.fixture(scope="module")
def book(models):
    return LimitBook(models)


def item(text):
    """A food's id or a FoodEx2 code, followed by its forms."""
    name, *forms = text.split()
    return FoodItem(None, tuple(forms), name) if name.isupper() else FoodItem(name, tuple(forms))


def own_levels(book, substance, food, market="EU", on=DAY):
    limits = book.limits(substance, item(food), market, on).limits
    usual = (x for x in limits if x.fit != "raw commodity" and not x.special_use and not x.is_sum)
    return sorted(each.value or 0 for each in usual)


@pytest.mark.parametrize(
    ("substance", "food", "levels"),
    [
        ("lead", "cinnamon", [2]),
        ("lead", "cinnamon powder", [2]),
        ("lead", "cinnamon extract", []),
        ("lead", "turmeric", [1.5]),
        ("lead", "turmeric fresh", [0.8]),
        ("lead", "ginger", [0.8, 1.5]),
        ("lead", "paprika", []),
        ("lead", "salt", [1]),
        ("lead", "apple", [0.1]),
        ("lead", "apple dried", []),
        ("lead", "apple-juice", [0.03]),
        ("lead", "grape-juice", [0.05]),
        ("lead", "A011P", []),  # boiled potato, which FoodEx2 files as a raw commodity
        ("DON", "wheat-flour", [600]),
        ("DON", "wheat flour", [600]),
        ("DON", "maize-flour", [750, 1000]),
        ("DON", "rice-flour", []),
        ("DON", "biscuit", [400]),
        ("aflatoxin B1", "peanut", [2]),
        ("aflatoxins", "peanut roasted", [2, 4]),
        ("aflatoxin B1", "peanut-butter", [2]),
        ("aflatoxin B1", "hazelnut paste", [5]),
        ("aflatoxin B1", "pistachio", [8]),
        ("aflatoxin B1", "walnut", [2]),
        ("aflatoxin B1", "fig dried", [6]),
        ("aflatoxin B1", "fig", []),
        ("aflatoxin M1", "milk", [0.05]),
        ("aflatoxin M1", "milk-powder", []),
        ("ochratoxin A", "raisin", [8]),
        ("ochratoxin A", "paprika", [20]),
        ("ochratoxin A", "A0C6A roasted", [3]),  # a heading that also has instant coffee under it
        ("ochratoxin A", "A0C6A", [3, 5]),
        ("ochratoxin A", "A03GQ", [5]),
        ("cadmium", "cocoa powder", [0.6]),
        ("cadmium", "A037R", []),  # cocoa butter
        ("cadmium", "A034J", [0.1, 0.3]),  # milk chocolate
        ("cadmium", "poppy-seed", [1.2]),
        ("mercury", "tuna", [1]),
        ("mercury", "salmon", [0.3]),
        ("mercury", "haddock", [0.5]),
        ("mercury", "cod", [0.3, 0.5]),
        ("mercury", "squid", [0.3]),
        ("hydrocyanic acid", "apricot-kernel", [20]),
        ("pyrrolizidine alkaloids", "oregano dried", [1000]),
        ("pyrrolizidine alkaloids", "thyme dried", [400]),
        ("pyrrolizidine alkaloids", "oregano fresh", []),
        ("nitrate", "spinach", [3500]),
        ("nitrate", "spinach frozen", [2000]),
        ("nitrite", "spinach", []),
        ("3-MCPD", "sunflower-oil", [1250]),
        ("3-MCPD", "palm-oil", [2500]),
        ("3-MCPD", "A0F5Z", [2500]),  # shea butter, whose nut is filed with palm kernels
        ("3-MCPD", "A036Q", []),  # virgin olive oil
        ("melamine", "infant-formula powder", [1]),
        ("histamine", "tuna", [100, 200]),
        ("Salmonella", "milk-powder", [0]),
        ("chlorpyrifos", "rice", [0.01]),
        ("chlorpyrifos", "rice-flour", []),
        ("carbendazim", "apple", [0.2]),
        ("ethylene oxide", "sesame", [0.05]),
        ("ethylene oxide", "locust-bean-gum", [0.1]),
        ("ethion", "bee-pollen", []),
        ("fenpicoxamid", "wheat", [0.6]),  # which the vocabulary need not have
        ("enrofloxacin", "A01XZ", [200]),  # chicken liver
        ("danofloxacin", "beef", [200]),
        ("danofloxacin", "pork", [100]),
        ("oxytetracycline", "shrimp", [100]),
    ],
)
def test_the_limits_of_a_food_in_a_form(book, substance, food, levels):
    assert own_levels(book, substance, food) == levels


def test_the_us_has_its_own_levels(book):
    assert own_levels(book, "deoxynivalenol", "wheat-flour", "US") == [1]
    assert own_levels(book, "aflatoxin M1", "milk", "US") == [0.5]
    assert own_levels(book, "lead", "cinnamon", "US") == []
    assert own_levels(book, "trifloxystrobin", "grape", "US") == [2]
    assert own_levels(book, "trifloxystrobin", "A0DVD", "US") == []  # filed beside grapes


def test_a_later_level_replaces_the_earlier_on_its_day(book):
    assert own_levels(book, "ergot alkaloids", "rye flour", on=date(2028, 6, 30)) == [500]
    assert own_levels(book, "ergot alkaloids", "rye flour", on=date(2028, 7, 1)) == [250]


def test_a_limit_is_cited(book):
    (limit,) = book.limits("lead", item("cinnamon")).limits
    assert limit.citation == "Regulation (EU) 2023/915, Annex I, 3.1.12.3, as of 2025-01-01"
    assert (limit.level, limit.applies_to) == ("2 mg/kg", "Dried spices: Bark spices")


def test_a_missing_limit_is_not_in_this_copy(book):
    for substance in ("acetamiprid", "nickel", "Sudan I"):
        found = book.limits(substance, item("rice"))
        assert not found.limits
        assert "not in this copy" in found.reason


def test_a_raw_commodity_lends_its_limit_only_to_be_shown(book):
    (limit,) = book.limits("cadmium", item("wheat-flour")).limits[:1]
    assert limit.fit == "raw commodity"
    assert book.check("cadmium", item("wheat-flour"), 9, "mg/kg").outcome is None
    blended = FoodItem("cumin", in_blend=True)
    assert {each.fit for each in book.limits("lead", blended).limits} == {"raw commodity"}


@pytest.mark.parametrize(
    ("substance", "food", "value", "unit", "outcome"),
    [
        ("lead", "cinnamon", 2300, "mg/kg", "breach"),
        ("lead", "cinnamon", 2000, "ppb", "within"),
        ("lead", "cinnamon", 2001, "ppb", "breach"),
        ("lead", "cinnamon", 1, "mg/l", None),
        ("lead", "cinnamon", 1, "", None),
        ("lead", "cinnamon", None, "", None),
        ("DON", "wheat-flour", 0.6, "mg/kg", "within"),
        ("aflatoxin B1", "peanut", 5, "µg/kg", "breach"),  # only if "to be sorted" is it 8
        ("aflatoxins", "peanut", 3, "µg/kg", "within"),
        ("aflatoxin G1", "peanut", 5, "µg/kg", "breach"),
        ("aflatoxin G1", "peanut", 1, "µg/kg", None),
        ("arsenic", "rice-flour", 0.1, "mg/kg", "within"),
        ("arsenic", "rice-flour", 0.9, "mg/kg", None),  # the limit is on inorganic arsenic
        ("inorganic arsenic", "rice", 0.2, "mg/kg", None),  # white rice or brown?
        ("inorganic arsenic", "rice", 0.3, "mg/kg", "breach"),
        ("dioxins", "egg", 1, "pg/g", None),  # the limit is on the fat
        ("dioxins", "egg", 1, "pg WHO-TEQ/g fat", "within"),
        ("dioxins", "egg", 3, "pg/g", "breach"),
        ("dioxins", "palm-oil", 0.5, "pg/g", "within"),
        ("patulin", "apple-juice", 80, "µg/kg", "breach"),
        ("patulin", "apple-juice concentrate", 80, "µg/kg", None),
        ("3-MCPD", "soy-sauce", 30, "µg/kg", None),
        ("histamine", "tuna", 150, "mg/kg", None),
        ("histamine", "tuna", 250, "mg/kg", "breach"),
        ("Listeria monocytogenes", "smoked-salmon", 50, "cfu/g", None),
        ("Listeria monocytogenes", "smoked-salmon", 500, "cfu/g", "breach"),
        ("Salmonella Agona", "milk-powder", None, "", "breach"),
        ("chloramphenicol", "honey", 0.3, "µg/kg", "breach"),
        ("2-chloroethanol", "sesame", 1, "mg/kg", "breach"),
    ],
)
def test_a_result_is_judged_only_where_the_limits_settle_it(
    book, substance, food, value, unit, outcome
):
    checked = book.check(substance, item(food), value, unit, on=DAY)
    assert checked.outcome == outcome
    assert bool(checked.limit) == bool(outcome) != bool(checked.reason)


def test_a_pass_cites_the_strictest_limit_and_its_age(book):
    checked = book.check("inorganic arsenic", item("rice"), 0.075, "mg/kg")
    assert (checked.limit.value, checked.share) == (0.15, 0.5)
    assert book.check("chlorpyrifos", item("rice"), 0.005, "mg/kg").limit.old


def test_regulated_hazards_follow_the_food_and_its_origin(book):
    def controls(food, origin):
        hazards = book.regulated(item(food), [origin])
        return {each.id: each.controls[0].frequency for each in hazards if each.controls}

    assert controls("sesame", "India") == {"salmonella": 30, "ethylene-oxide": 20}
    salmonella = next(x for x in book.regulated(item("sesame"), ["India"]) if x.id == "salmonella")
    assert hazard_summary(salmonella) == "not detected in 25 g"
    assert controls("sesame", "Spain") == controls("sesame-oil", "India") == {}
    assert controls("black-pepper", "Brazil") == {"salmonella": 30}
    assert controls("black-pepper powder", "Brazil") == {}
    assert controls("tomato", "Türkiye") == {PESTICIDE_RESIDUES: 20}
    assert controls("goji-berry", "Türkiye") == {}
    usual = {each.id for each in book.regulated(item("smoked-salmon")) if not each.general}
    assert {"listeria-monocytogenes", VETERINARY_RESIDUES} <= usual
    assert "melamine" not in usual


def test_a_back_test_sees_no_later_law(models):
    early = LimitBook(models, known_by=date(2023, 12, 31))
    hazards = early.regulated(item("sesame"), ["India"])
    assert not [each for each in hazards if each.controls or each.kind == "contaminant"]
    assert PESTICIDE_RESIDUES in {each.id for each in hazards}
    assert not early.limits("lead", item("cinnamon")).limits


def test_standing(book):
    assert book.standing("chloramphenicol") == book.standing("furazolidone") == "banned drug"
    assert book.standing("chlorpyrifos") == "unapproved pesticide"
    assert book.standing("acetamiprid") == "approved pesticide"
    assert book.standing("aflatoxin B1") is None


def test_every_food_can_be_described(book):
    for food in FOODS:
        hazards = book.regulated(FoodItem(food.id), ["India"])
        assert all(map(hazard_summary, hazards))
        assert len({each["id"] for each in regulated_json(hazards[:3])}) == len(hazards[:3])


def test_a_near_name_is_only_suggested(models):
    answer = answer_limit("cadmiun", "rice", models)
    assert not answer.limits
    assert answer.suggestions[0] == "cadmium"


def test_a_substance_lists_the_foods_of_each_limit(book):
    by_point = {x.point: foods for x, foods in foods_limited(book, "patulin").items()}
    assert "apple-juice" in {food.id for food in by_point["Annex I, 1.3.1"]}
    assert "Annex I, 1.3.4" in by_point  # though no plain food falls under it
