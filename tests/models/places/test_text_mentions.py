"""Reading the foods of a description, and weighing them."""

from random import Random

import numpy as np
import pytest

from core.arrays import shares
from core.models.text_foods.class_profiles import KEPT_FOODS, ClassProfiles
from core.models.text_foods.combine import put_first, with_limits, with_mentions
from core.models.text_foods.food_phrases import FoodPhrases
from core.models.text_foods.limited_foods import LegalEntry
from core.models.text_foods.mentions import find_mentions
from core.models.text_foods.train import MentionExample, fit_trust
from core.models.text_foods.trust import MentionTrust
from core.vocabulary.foods import FOODS

POSITION = {food.id: at for at, food in enumerate(FOODS)}
UNIFORM = shares(np.ones(len(FOODS)))


@pytest.fixture(scope="module")
def phrases(models):
    return models.model(FoodPhrases.load)


@pytest.mark.parametrize(
    ("text", "stated", "denied"),
    [
        ("It forms in fermented coconut and wet rice noodles.", ["coconut", "rice noodles"], []),
        (
            "A toxin of rye. It is not found in milk, eggs or beef.",
            ["rye"],
            ["milk", "eggs", "beef"],
        ),
        (
            "Unlike the toxins of mussels and oysters, it is in crab.",
            ["crab"],
            ["mussels", "oysters"],
        ),
        ("It occurs in rye, not wheat.", ["rye"], ["wheat"]),
        ("It hasn't been detected in honey, but is common in tea.", ["tea"], ["honey"]),
        ("It is in lentils rather than chickpeas.", ["lentils"], ["chickpeas"]),
        ("It gets into cheese. Butter is not affected.", ["cheese"], ["Butter"]),
        ("It is found not only in rice but in maize.", ["rice", "maize"], []),
        ("A dye that is not permitted in turmeric.", ["turmeric"], []),
        ("A bright orange dye that is sweet, soluble in oil and used to cut drugs.", [], []),
        ("A toxin that sweet potatoes produce.", ["sweet potatoes"], []),
        ("Cassava contains it.", ["Cassava"], []),
        ("A drug for pigs and cattle.", ["pigs", "cattle"], []),
        ("A water-soluble sodium salt of citric acid that eases pain.", [], []),
        ("A gas that smells of bitter almonds, with a garlic taste.", [], []),
        ("It is sprayed in Turkey and Chile on apricots.", ["apricots"], []),
    ],
)
def test_what_a_text_states_and_denies(phrases, text, stated, denied):
    mentions = find_mentions(text, phrases)
    assert [each.words for each in mentions if each.stated] == stated
    assert [each.words for each in mentions if each.denied] == denied


@pytest.mark.parametrize(
    ("words", "inside", "outside"),
    [
        ("dried grapes", "raisin", "grape"),
        ("shellfish", "mussel", "cod"),
        ("citrus", "lemon", "apple"),
        ("sheep", "lamb", "beef"),
        ("ackee", "other-fruit-and-vegetables", "mango"),
    ],
)
def test_processes_groups_and_animals(phrases, words, inside, outside):
    (mention,) = find_mentions(f"It is found in {words}.", phrases)
    assert mention.words == words
    assert inside in mention.foods
    assert outside not in mention.foods


def test_any_text_gives_ordered_spans_and_shares_that_sum_to_one(phrases, models):
    random, trust = Random(0), models.model(MentionTrust.load)
    parts = ["in", "not", "dried", "rice", "milk", "fish", "unlike", ",", ".", "İ", "ß", "-free"]
    for _ in range(200):
        text = " ".join(random.choices(parts, k=random.randint(0, 20)))
        mentions = find_mentions(text, phrases)
        edges = [edge for each in mentions for edge in (each.start, each.end)]
        assert edges == sorted(edges)
        assert all(text[each.start : each.end] == each.words for each in mentions)
        predicted = with_mentions(UNIFORM, mentions, trust)
        assert predicted.min() > 0
        assert predicted.sum() == pytest.approx(1)


@pytest.mark.parametrize("truthful", [0.2, 0.8])
def test_trust_is_the_share_of_texts_that_are_right(phrases, truthful):
    mentions = list(find_mentions("It is found in cumin.", phrases))
    foods = ["cumin" if at < 100 * truthful else "cod" for at in range(100)]
    counts = np.eye(len(FOODS), dtype=int)[[POSITION[food] for food in foods]]
    trust = fit_trust([MentionExample(mentions, UNIFORM, each, 1.0) for each in counts])
    assert trust.predict(UNIFORM, mentions)[POSITION["cumin"]] == pytest.approx(truthful, abs=0.05)


def test_foods_are_put_first_by_the_least_change():
    predicted = np.array([0.5, 0.3, 0.15, 0.05])
    np.testing.assert_allclose(put_first(predicted, predicted > 0.2), predicted)
    raised = put_first(predicted, predicted < 0.2)
    assert np.argsort(-raised).tolist() == [2, 3, 0, 1]
    assert raised[3] < 1.1 * raised[0]


def test_a_contaminants_limit_weighs_more_than_a_pesticides():
    contaminant, pesticide = (
        with_limits(UNIFORM, LegalEntry((kind,), ("apple",)))
        for kind in ("contaminant", "pesticide")
    )
    assert contaminant.argmax() == pesticide.argmax() == POSITION["apple"]
    assert contaminant.max() > 0.5 > pesticide.max()


def test_a_class_profile_keeps_the_leading_foods():
    profiles = ClassProfiles.of(("a",), shares(np.arange(len(FOODS)))[None])
    kept = np.flatnonzero(profiles.profile("a"))
    assert kept.tolist() == list(range(len(FOODS) - KEPT_FOODS, len(FOODS)))
    assert profiles.profile("b") is None
