"""Compile the table of ingredient names. This runs in training.

Taxonomies say which names are animals, and product labels which bought foods hold one. The training
recipes say which names have another sense in cooking, as "heart" and "chop" have.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from core.models.food_reader.lexicon import Lexicon
from core.models.recipe_classes.ingredient_names import (
    MAX_NAME_WORDS,
    NEVER_VEGETARIAN,
    NOT_ALWAYS_VEGETARIAN,
    PLANTS,
    IngredientNames,
    NameOrigin,
    OriginKind,
    Origins,
    name_stems,
)
from core.models.recipe_classes.label_names import label_names, read_products
from core.models.recipe_classes.recipe_parts import split_recipe
from core.models.recipe_classes.taxonomy_names import (
    COMMON_WORD,
    animal_names,
    defined_names,
    food_names,
)
from core.models.recipe_duplicates.ingredient_lines import UNITS, naming_stems
from core.models.records.incident_foods import trained_reader
from core.models.training_context import TrainingContext
from core.sources.foodex2 import read_foodex2
from core.sources.recipes import Recipe

# Model-written: what neither the taxonomies nor American labels say. These cheeses' protected
# designations require animal rennet.
_NOT_IN_THE_DATA: dict[OriginKind, str] = {
    "rennet": "parmesan, parmigiano, grana padano, pecorino, gorgonzola, gruyere, roquefort",
    "often": "rennet, dashi, kimchi, jello, worcestershire, red curry paste, green curry paste",
}
_OTHER_SENSE = 0.2  # the share of a name's uses that are in vegetarian recipes
_OTHER_SENSE_OF_CUT = 0.03  # lower, since meat recipes use "rib" so often
_MIN_USES = 2
_MIN_VERB_USES = 5  # vegetarian methods that use a name which they do not list, such as "char"
_SEASONING = 0.05  # a vegetable in this share of meat recipes seasons a steak, and is not one
_COMMON = 10  # vegetarian recipes
_TOO_COMMON = 100  # vegetarian recipes that use the name of a cut, such as "round" or "side"
_MIN_STEPS = 10  # sentences that a cooking verb begins
_VERBS_AMONG_STOP_WORDS = frozenset({"put", "fill", "top", "take"})
_ASIDE = re.compile(r"\([^()]*\)|,.*")


def compile_names(
    context: TrainingContext, vegetarian: Sequence[Recipe], meat: Sequence[Recipe]
) -> IngredientNames:
    """Build the table. `vegetarian` and `meat` are equal numbers of training recipes."""
    reader = trained_reader(context)
    foods = food_names(reader.lexicon, reader.catalogue)
    animals = animal_names(read_foodex2(context.data), reader.catalogue, context.knowledge)
    origins = _with_senses(foods, animals, reader.lexicon, vegetarian, meat)
    origins = _other_words(vegetarian, meat) | origins
    plain = _plain_names(IngredientNames(origins), vegetarian)
    origins |= {name: origin for name, origin in plain.items() if name not in animals}
    names = IngredientNames(dict(origins))
    uses = _uses(names, (each.ingredients for each in vegetarian))
    origins |= defined_names(names, context.knowledge, uses.keys())
    origins |= label_names(names, read_products(context.data), uses)
    origins |= _harmless_pairs(IngredientNames(origins), vegetarian, meat)
    for kind, stated in _NOT_IN_THE_DATA.items():
        for name in map(" ".join, map(name_stems, stated.split(", "))):
            longer = [each for each in origins if name in each.split()]
            origins |= dict.fromkeys([name, *longer], NameOrigin(kind))
    for verb in _cooking_verbs([*vegetarian, *meat]):
        origins[verb] = origins.get(verb, NameOrigin("word"))._replace(starts_step=True)
    return IngredientNames(origins)


def _cooking_verbs(recipes: Sequence[Recipe]) -> set[str]:
    """Return the words that often begin a step, and that take an object, as in "fry the onion"."""
    steps = [name_stems(step) for each in recipes for step in split_recipe(each).steps]
    first = Counter(step[0] for step in steps if step)
    with_object = Counter(step[0] for step in steps if step[1:2] == ["the"])
    verbs = {word for word, count in with_object.items() if first[word] >= _MIN_STEPS}
    return verbs - {*name_stems(" ".join(ENGLISH_STOP_WORDS - _VERBS_AMONG_STOP_WORDS))}


def _plain_names(names: IngredientNames, vegetarian: Sequence[Recipe]) -> Origins:
    """Return vegetarian ingredients that are named in plain words, as "mixed greens" are."""
    texts = (_ingredient_stems(line) for each in vegetarian for line in each.ingredients)
    plain = [text for text in texts if all(each.kind == "word" for each in names.match(text))]
    phrases = Counter(" ".join(text) for text in plain if 1 < len(text) <= MAX_NAME_WORDS)
    heads = Counter(stem for text in plain for stem in naming_stems(" ".join(text))[-1:])
    whole = {name: NameOrigin("plant", "product") for name, n in phrases.items() if n >= _COMMON}
    return whole | {stem: NameOrigin("word") for stem, n in heads.items() if n >= _MIN_USES}


def _ingredient_stems(line: str) -> list[str]:
    """Return the stems that name an ingredient: no unit, aside or preparation after a comma."""
    return [stem for stem in name_stems(_ASIDE.sub("", line)) if stem not in UNITS]


def _other_words(vegetarian: Sequence[Recipe], meat: Sequence[Recipe]) -> Origins:
    """Return the words that name no animal: those of vegetarian recipes, or only of methods.

    A word that usually ends a vegetarian ingredient's name, such as "greens", is a plant.
    """
    listed, in_meat = (
        {stem for each in side for line in each.ingredients for stem in name_stems(line)}
        for side in (vegetarian, meat)
    )
    of_vegetarian, of_meat = (
        {stem for each in side for stem in name_stems(each.instructions)}
        for side in (vegetarian, meat)
    )
    listed |= UNITS.keys()
    words = listed | of_vegetarian | (of_meat - in_meat)
    lines = [_ingredient_stems(line) for each in vegetarian for line in each.ingredients]
    uses = Counter(stem for line in lines for stem in line)
    origins = dict.fromkeys(words, NameOrigin("word", ambiguous=True))
    heads = Counter(line[-1] for line in lines if line)
    foods = (word for word, count in heads.items() if count >= max(_MIN_USES, uses[word] / 2))
    return origins | {word: NameOrigin("plant") for word in foods if naming_stems(word)}


def _uses(names: IngredientNames, texts: Iterable[Iterable[str]]) -> Counter[str]:
    """Count the texts, each given as lines, that use each name."""
    return Counter(name for lines in texts for name in {*_names_in(names, lines)})


def _names_in(names: IngredientNames, lines: Iterable[str]) -> Iterator[str]:
    for text in map(name_stems, lines):
        yield from (" ".join(text[each.start : each.end]) for each in names.match(text))


def _with_senses(
    foods: Origins,
    animals: Origins,
    lexicon: Lexicon,
    vegetarian: Sequence[Recipe],
    meat: Sequence[Recipe],
) -> Origins:
    """Merge the two tables, and mark or drop the names of animals that have another sense."""
    merged, sides = animals | foods, (vegetarian, meat)
    names = IngredientNames(merged)
    listed = [_uses(names, (each.ingredients for each in side)) for side in sides]
    methods = [_uses(names, (split_recipe(each).steps for each in side)) for side in sides]
    origins = {}
    for name, origin in merged.items():
        is_unused = not listed[0][name] and not methods[0][name]
        # To the reader, a grasshopper is a cocktail and "moose" is a milk.
        is_derived = origin in (NameOrigin("plant", "product"), NameOrigin("dairy"))
        if is_derived and is_unused and name in animals and animals[name].kind != "dairy":
            origins[name] = animals[name]._replace(ambiguous=True, rare=True)
            continue
        if origin.kind in PLANTS:
            is_seasoning = listed[1][name] > _SEASONING * len(meat) and origin.kind == "vegetable"
            origins[name] = origin._replace(
                kind="plant" if is_seasoning else origin.kind,
                common_produce=origin.common_produce and listed[0][name] >= _COMMON,
            )
            continue
        if origin.kind not in NEVER_VEGETARIAN:
            origins[name] = origin
            continue
        if origin == NameOrigin("meat") and animals.get(name, origin).names == "shape":
            origin = origin._replace(names="shape")  # the reader takes any steak for beef
        is_cut, in_vegetarian = origin.names == "shape", listed[0][name]
        is_food = name in foods and not origin.ambiguous
        is_in_use = listed[1][name] >= _MIN_USES and not _is_shared(name, listed)
        if is_cut:
            has_other_sense = _is_shared(name, listed, _OTHER_SENSE_OF_CUT) or not is_in_use
            ambiguous = has_other_sense and bool(in_vegetarian or methods[0][name])
            if in_vegetarian > _TOO_COMMON or (methods[0][name] > _TOO_COMMON and not is_in_use):
                continue
        elif is_food:
            ambiguous = origin.kind == "meat" and in_vegetarian >= _COMMON and not is_in_use
        elif in_vegetarian or methods[0][name]:
            continue  # "button" and "star" are shellfish only to a zoologist
        else:
            ambiguous = lexicon.count(name).in_prose > COMMON_WORD
        is_verb = methods[0][name] - in_vegetarian >= _MIN_VERB_USES and _is_shared(name, methods)
        origins[name] = origin._replace(
            ambiguous=ambiguous,
            ambiguous_in_method=ambiguous or (is_verb and origin.kind != "extract"),
            rare=not (is_food or (is_cut and is_in_use)),
        )
    return origins


def _is_shared(name: str, uses: Sequence[Counter[str]], share: float = _OTHER_SENSE) -> bool:
    """Whether vegetarian recipes, counted in `uses[0]`, have over `share` of the name's uses."""
    return uses[0][name] > share * (uses[0][name] + uses[1][name])


def _harmless_pairs(
    names: IngredientNames, vegetarian: Sequence[Recipe], meat: Sequence[Recipe]
) -> Origins:
    """Find an animal's name beside a plant's that vegetarian recipes use freely: "celery rib"."""

    def pairs(recipes: Sequence[Recipe]) -> Iterator[str]:
        for line in (line for recipe in recipes for line in recipe.ingredients):
            text = name_stems(line.partition(",")[0])
            for first, second in pairwise(names.match(text)):
                kinds = {first.kind, second.kind}
                if kinds.intersection(NOT_ALWAYS_VEGETARIAN) and kinds.intersection(PLANTS):
                    yield " ".join(text[first.start : second.end])

    uses = [Counter(pairs(side)) for side in (vegetarian, meat)]
    usual = (pair for pair, count in uses[0].items() if count >= _MIN_USES)
    return {pair: NameOrigin("plant") for pair in usual if _is_shared(pair, uses)}
