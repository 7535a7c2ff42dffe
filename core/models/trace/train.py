"""Link each declared ingredient to the food that it is a form of, and count its products."""

from functools import cache
from pathlib import Path

import numpy as np

from core.models.records.label_corpus import LabelCorpus
from core.models.trace.model import NO_FOOD, Links
from core.models.training_context import Metrics, TrainingContext
from core.vocabulary.foods import FOODS, Food, is_specific, resolve_food
from core.vocabulary.places import FOOD_POSITION
from core.vocabulary.shelves import SHELVES
from core.vocabulary.substances import Substance
from core.vocabulary.tables import singular, words

# Whatever comes before these says which sort it is: parmesan cheese, rice vinegar.
_NAMED_LAST = frozenset({"cheese", "vinegar", "starch", "lecithin"})
_IMITATION = frozenset({"imitation", "vegan", "flavoured", "artificial"})
_MILLED = frozenset({"flour", "powder", "ground", "bran"})
_BAKED = frozenset({"bread", "cake", "pastry", "biscuit", "cracker", "pizza", "pasta", "tortilla"})


def train_trace(context: TrainingContext, out: Path) -> Metrics:
    foods = [
        food_of_ingredient(substance) if products else None
        for substance, products in zip(context.substances, context.records.products, strict=True)
    ]
    links = count_links(foods, context.corpus)
    links.save(out)
    linked = links.food != NO_FOOD
    return {
        "linked ingredients": int(linked.sum()),
        "mentions linked": float(
            context.records.products[linked].sum() / context.records.products.sum()
        ),
    }


def count_links(foods: list[Food | None], corpus: LabelCorpus) -> Links:
    food = np.array([FOOD_POSITION[each.id] if each else NO_FOOD for each in foods], np.int16)
    listed = food[corpus.substances]
    product = np.repeat(np.arange(len(corpus)), np.diff(corpus.offsets))
    pairs = np.unique((product * len(FOODS) + listed)[listed != NO_FOOD])
    products = np.zeros((len(FOODS), len(SHELVES)), dtype=np.int32)
    np.add.at(products, (pairs % len(FOODS), corpus.shelf[pairs // len(FOODS)]), 1)
    return Links(food, products)


def food_of_ingredient(ingredient: Substance) -> Food | None:
    """The food whose name this is, but for words of form: 'toasted sesame seeds'.

    Any other word breaks the link, so coconut milk is not milk, nor is strawberry flavour a fruit.
    """
    name = words(ingredient.name)
    if ingredient.e_number:  # an additive is refined far from its source: beetroot red
        food = next(filter(None, map(resolve_food, (ingredient.name, *ingredient.synonyms))), None)
    else:
        food = _form_of(name)
    if not food and name and name[-1] in _NAMED_LAST and _IMITATION.isdisjoint(name):
        food = resolve_food(name[-1])
    if food and not _MILLED.isdisjoint(name):
        if name[-1] == "flour" and food.id in _BAKED:  # cake flour is for cakes, not of them
            return None
        food = resolve_food(f"{food.name} seed") or food  # mustard powder is not the sauce
    return food if food and is_specific(food) else None


def _form_of(name: list[str]) -> Food | None:
    """The longest run of the words that names a food and leaves only words of form."""
    needed = [at for at, word in enumerate(name) if singular(word) not in _forms()]
    runs = [
        name[start:stop]
        for start in range(len(name))
        for stop in range(start + 1, len(name) + 1)
        if all(start <= at < stop for at in needed)
    ]
    foods = (resolve_food(" ".join(run)) for run in sorted(runs, key=len, reverse=True))
    return next(filter(None, foods), None)


@cache
def _forms() -> frozenset[str]:
    lines = Path(__file__).with_name("trace_forms.txt").read_text(encoding="utf-8").splitlines()
    return frozenset(
        singular(word) for line in lines if not line.startswith("#") for word in line.split()
    )
