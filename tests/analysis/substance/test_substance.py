"""The shipped checkpoints' answers."""

import pytest

from core.analysis.substance.evidence import history, neighbours, telling_words
from core.analysis.substance.landscape import place_on_map
from core.analysis.substance.replay import replay, replayable
from core.vocabulary.query import Query

DYE = (
    "Zorbite Scarlet[1] is a fat-soluble azo dye.[2][3] It is used to colour waxes, oils, "
    "petrol and shoe polish a bright red, and is classed as a possible carcinogen."
)
CLUB = (
    "Eastmoor Rovers is a professional football club that plays in the second division. Founded in "
    "1887, it has won two league titles and plays its home matches at Mill Lane."
)


def names(rows, top):
    return [row.name for row in rows[:top]]


@pytest.mark.parametrize(
    ("name", "view", "top", "expected"),
    [
        ("Sudan I", "foods", 6, {"chilli", "mixed spices", "palm oil"}),
        ("sildenafil", "foods", 1, {"food supplement"}),
        ("melamine", "foods", 5, {"milk", "sweets", "biscuit"}),
        ("histamine", "categories", 1, {"fish and fish products"}),
        ("tartrazine", "shelves", 1, {"candy"}),
        (
            "sodium nitrite",
            "shelves",
            3,
            {"pepperoni, salami & cold cuts", "sausages, hotdogs & brats"},
        ),
    ],
)
def test_known_substances(analyst, name, view, top, expected):
    answer = analyst.substance(name)
    assert answer.subject.status == "known"
    assert answer.adulterant == (view != "shelves")
    assert expected <= set(names(getattr(answer, view), top))
    assert sum(row.probability for row in getattr(answer, view)) == pytest.approx(1, abs=1e-4)


def test_synonyms_give_one_answer(analyst):
    first, *others = analyst.substances(["tartrazine", "E102", "Yellow 5", "1934-21-0"])
    assert all((other.shelves, other.foods) == (first.shelves, first.foods) for other in others)


@pytest.mark.parametrize("name", ["7439-92-1", "Pb", "lead (Pb)"])
def test_an_element_is_known_by_its_number_and_symbol(analyst, name):
    assert analyst.identify(name).name == "lead"


def test_a_stray_label_does_not_make_a_contaminant_an_ingredient(analyst):
    assert analyst.substitutes("ethylene oxide").reason
    answer = analyst.substitutes("salt", candidates=["ethylene oxide", "sea salt"])
    assert [each.substance.name for each in answer.substitutes] == ["sea salt"]


def test_a_typo_is_a_suggestion_and_not_a_match(analyst):
    subject = analyst.identify("tartrazene")
    assert subject.substance is None
    assert subject.suggestions[0].name == "tartrazine"


def test_a_new_dye_gets_a_plausible_list_with_reasons(analyst, models):
    answer = analyst.substance(Query(text=DYE))
    assert (answer.subject.status, answer.adulterant, answer.reported) == ("inferred", True, 0)
    assert {"chilli", "palm oil", "mixed spices", "paprika"} & set(names(answer.foods, 3))
    near = neighbours(answer.subject, "food", models, top=6)
    assert {"azorubine", "methyl yellow"} <= {each.substance.name for each in near}  # azo dyes
    words = telling_words(answer.subject, "food", models, analyst.encoder, top=5)
    assert {"dye", "azo"} & {word.text for word in words}


def test_a_whole_article_reads_like_its_lead(analyst):
    lead = " ".join([DYE] * 4)
    article = f"Jump to content\nMain menu\nSearch\n{lead}\nHistory[edit]\n" + f"{CLUB}\n" * 500
    assert analyst.substance(Query(text=article)).foods == analyst.substance(Query(text=lead)).foods


@pytest.mark.parametrize(
    "query",
    [Query(text=CLUB), "asdfghjkl", "Manchester United", "???", "E1234", "80-12-6", "你好世界"],
)
def test_nonsense_gets_no_numbers(analyst, query):
    answer = analyst.substance(query)
    assert answer.abstained
    assert answer.subject.reason
    assert answer.shelves == answer.foods == answer.categories == ()


def test_tableware_is_kept_out_of_melamines_answer(analyst, models):
    answer = analyst.substance("melamine")
    past = history(answer.subject, models.records)
    assert (
        past.not_food["food contact"]
        > answer.reported
        == sum(each.incidents for each in past.years)
    )
    assert next(iter(past.origins)) == "China"


def test_neighbours_share_a_use_and_not_just_a_spelling(analyst, models):
    near = neighbours(analyst.identify("tartrazine"), "shelf", models, top=6)
    assert "sunset yellow" in [each.substance.name for each in near]


def test_a_shelf_has_likely_substances(analyst):
    answer = analyst.shelf("canned tuna")
    assert "light tuna" in [each.substance.name for each in answer.ingredients[:3]]
    assert "histamine" in [
        each.substance.name for each in analyst.shelf("fish & seafood").hazards[:5]
    ]


def test_new_text_lands_among_its_neighbours(analyst, models):
    placement = place_on_map(analyst.identify(Query(text=DYE)), models, "UMAP")
    points = models.atlas.layouts["UMAP"]
    distances = abs(points - (placement.x, placement.y)).sum(axis=1)
    assert (distances < distances[list(placement.nearest)].min()).mean() < 0.01
    assert not placement.far


def test_in_replays_the_bayesian_update_beats_not_learning(models):
    replays = [replay(name, models) for name in replayable(models)[:10]]
    loss = {
        method: sum(each.running_loss[method][-1] for each in replays)
        for method in replays[0].running_loss
    }
    assert loss["True"] < loss["Bayesian"] < loss["Baseline"] < loss["Uniform"]
