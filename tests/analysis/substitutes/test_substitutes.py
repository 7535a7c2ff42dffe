import pytest

from core.analysis.substitutes import describe_substitutes
from core.analysis.substitutes.answer import MIN_PRODUCTS, find_substitutes
from core.analysis.substitutes.filters import MIN_ON_SHELF, Requirements
from core.errors import InputError
from core.vocabulary.places import SHELF_POSITION

CRISPS = "potatoes, palm oil, salt"
SPREAD = "sugar, palm oil, hazelnuts, cocoa, skim milk"


@pytest.fixture
def ask(analyst):
    return lambda name, **options: find_substitutes(
        analyst.identify(name), analyst.models, **options
    )


def ranking(answer):
    return [each.substance for each in answer.substitutes]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("sugar", "dextrose"),
        ("salt", "potassium chloride"),
        ("palm oil", "coconut oil"),
        ("aspartame", "sucralose"),
        ("xanthan gum", "guar gum"),
        ("tartrazine", "sunset yellow"),
        ("honey", "maple syrup"),
        ("sodium benzoate", "potassium sorbate"),
        ("citric acid", "malic acid"),
        ("soy lecithin", "sunflower lecithin"),
        ("almond", "cashew"),
        ("BHT", "BHA"),
    ],
)
def test_common_ingredients(analyst, name, expected):
    assert analyst.models.substances.resolve(expected) in ranking(analyst.substitutes(name))[:10]


@pytest.mark.parametrize(
    ("name", "wanted", "unwanted"),
    [
        ("carmine", ["E162", "anthocyanins", "allura red"], ["indigo carmine", "colour", "crab"]),
        ("titanium dioxide", ["calcium carbonate", "rice starch"], ["titanium oxide"]),
        ("gelatin", ["pectin", "agar"], ["beef gelatin", "kosher gelatin"]),
        ("egg", ["soy lecithin", "corn starch"], ["egg yolks", "egg whites"]),
        ("potassium bromate", ["ascorbic acid"], ["broth"]),
    ],
)
def test_substitutes_do_the_same_job(ask, models, name, wanted, unwanted):
    answer = ask(name)
    assert {models.substances.resolve(each) for each in wanted} <= set(ranking(answer)[:10])
    assert not {models.substances.resolve(each) for each in unwanted} & set(ranking(answer))
    assert all("Same function" in describe_substitutes.why(each) for each in answer.substitutes)


def test_a_function_picks_one_of_several_jobs_or_lifts_the_limit(ask):
    binders = ask("egg", requirements=Requirements(function="Binders"))
    assert "flaxseed" in [each.name for each in ranking(binders)[:10]]
    assert all("binder" in each.functions for each in binders.substitutes)
    anything = ask("titanium dioxide", requirements=Requirements(function="any"))
    assert "No main function" in describe_substitutes.why(anything.substitutes[-1])


def test_unknown_is_not_free_from(ask):
    names = ["soy lecithin", "lecithin", "sunflower lecithin"]
    answer = ask("egg", candidates=names, requirements=Requirements(free_from=["soya"]))
    assert [each.name for each in ranking(answer)] == ["sunflower lecithin"]
    assert [x.reason for x in answer.left_out] == ["a source of soy", "its allergens are unknown"]

    names = ["gelatin", "mono- and diglycerides", "agar"]
    answer = ask("pectin", candidates=names, requirements=Requirements(no_animal=True))
    assert [each.reason for each in answer.left_out] == [
        "of animal origin",
        "its origin is unknown",
    ]


def test_eu_status_is_dated_and_knows_of_a_later_withdrawal(ask):
    assert "withdrawn by Regulation (EU) 2022/63" in describe_substitutes.about_subject(ask("E171"))
    assert "titanium dioxide" in [each.name for each in ranking(ask("calcium carbonate"))]
    lawful = ask("calcium carbonate", requirements=Requirements(eu_status=["authorised"]))
    assert {(x.eu.status, x.eu.as_of) for x in lawful.substitutes} == {("authorised", "2020-11")}


def test_a_colour_that_only_the_eu_allows_is_no_adulterant(ask):
    assert "allura red" in [each.name for each in ranking(ask("ponceau 4R"))[:5]]


def test_only_common_ingredients_of_other_families_best_first(ask):
    answer = ask("carrot")
    scores = [each.score for each in answer.substitutes]
    assert scores == sorted(scores, reverse=True)
    assert min(each.declared for each in answer.substitutes) >= MIN_PRODUCTS
    family = answer.subject.substance.family
    assert family not in {each.family for each in ranking(answer)}
    with_variants = ranking(ask("carrot", variants=True))
    assert family in {each.family for each in with_variants}
    assert answer.subject.substance not in with_variants


def test_restrictions(ask, models):
    assert {each.kind for each in ask("butter", kind="Oil").substitutes} == {"oil"}
    on_shelf = [models.substances.position(each.id) for each in ranking(ask("sugar", shelf="soda"))]
    assert models.records.declared[on_shelf, SHELF_POSITION["soda"]].min() >= MIN_ON_SHELF


@pytest.mark.parametrize(
    "options",
    [
        {"shelf": "spaceships"},
        {"kind": "metal"},
        {"label": " "},
        {"requirements": Requirements(function="levitation")},
        {"requirements": Requirements(free_from=["kryptonite"])},
        {"requirements": Requirements(eu_status=["fine"])},
    ],
)
def test_bad_input(ask, options):
    with pytest.raises(InputError):
        ask("butter", **options)


def test_candidates(ask):
    answer = ask("tartrazine", candidates=["lard", "E110", "E102", "Sudan I", "aspartamme"])
    assert [each.name for each in ranking(answer)] == ["sunset yellow", "lard"]
    assert [each.reason for each in answer.left_out] == [
        "another name for the same thing",
        "no label lists it",
        "not known; did you mean aspartame?",
    ]


@pytest.mark.parametrize("name", ["Sudan I", "Salmonella", "xqzv jjkw"])
def test_abstention(ask, name):
    answer = ask(name)
    assert answer.reason
    assert not answer.substitutes


def test_a_new_name_borrows_from_its_neighbours(ask):
    answer = ask("cold-pressed camelina seed cooking oil")
    assert answer.subject.status == "inferred"
    assert "oil" in answer.substitutes[0].substance.name


def test_the_label_decides_between_candidates(ask):
    candidates = ["cocoa butter", "corn oil"]
    assert ranking(ask("palm oil", candidates=candidates, label=CRISPS))[0].name == "corn oil"
    assert ranking(ask("palm oil", candidates=candidates, label=SPREAD))[0].name == "cocoa butter"


def test_what_the_label_already_lists_is_no_replacement(ask, models):
    answer = ask("palm oil", label=f"{CRISPS}, canola oil")
    assert models.substances.resolve("canola oil") not in ranking(answer)
    assert answer.note is None


@pytest.mark.parametrize(
    ("label", "note", "used"),
    [("potatoes, salt", "does not list palm oil", True), ("palm oil", "no other", False)],
)
def test_a_label_that_cannot_be_used_as_asked_says_so(ask, label, note, used):
    answer = ask("palm oil", label=label)
    assert note in answer.note
    assert (answer.substitutes[0].times is not None) == used
