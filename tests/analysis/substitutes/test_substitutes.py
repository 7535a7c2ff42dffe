import pytest

from core.analysis.substitutes.answer import MIN_ON_SHELF, MIN_PRODUCTS, find_substitutes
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


@pytest.mark.parametrize("options", [{"shelf": "spaceships"}, {"kind": "metal"}, {"label": " "}])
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
