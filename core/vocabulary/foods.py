"""Foods: commodities such as turmeric or tuna, and which one a product's free text means.

The table is model-written. A food's `names` are its synonyms and varieties. Its `cues` count only
inside a product's text, where one cue may belong to several foods and the category decides
('pepper'). Its `category_cues` count only in its own category ('rape' among fish). Its `role` is:

- `general`: gives way to a more exact food on its shelf ('gorgonzola cheese');
- `overriding`: wins wherever it stands ('turmeric in capsules', 'porridge for babies');
- `other`: the remainder of a category, whose cues count only when nothing else does.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal, cast

from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.vocabulary.categories import current_category
from core.vocabulary.tables import entries, read_table, singular, words

# A compound is made of several ingredients. Packaging and other materials are no `Food`.
MaterialKind = Literal["food", "additive", "flavouring", "compound", "packaging", "other"]


@dataclass(frozen=True, slots=True)
class Food:
    id: str
    name: str
    category: str
    shelf: str
    kind: MaterialKind
    term: str  # its FoodEx2 code, or that of the narrowest term that includes it
    raw: str | None  # the id of the food that it is made from: rye for rye flour
    parent: str | None  # the id of the broader food that it is a sort of: cheese for mozzarella
    forms: tuple[str, ...]  # those that it always has: flour for rye flour


@dataclass(frozen=True, slots=True)
class _Mention:
    food: Food
    clause: int
    accompanies: bool  # it follows 'with', 'in' or the like, so is not the product itself


_ROWS = read_table("foods.csv")
FOODS = tuple(
    Food(
        row["id"],
        row["name"],
        row["category"],
        row["shelf"],
        cast(MaterialKind, row["kind"]),
        row["term"],
        row["raw"] or None,
        row["parent"] or None,
        tuple(entries(row["forms"])),
    )
    for row in _ROWS
)
FOOD_BY_ID = {food.id: food for food in FOODS}
# A FoodEx2 term belongs to the food that covers it or its nearest ancestor.
FOOD_COVERING = {term: FOOD_BY_ID[row["id"]] for row in _ROWS for term in entries(row["covers"])}
_ROLE = {row["id"]: row["role"] for row in _ROWS}
_OTHER = {food.category: food for food in FOODS if _ROLE[food.id] == "other"}
_UNCLASSIFIED = "other food product / mixed"

# A fruit or a spice named in one of these is a flavour or an ingredient, seldom the product.
_MADE = frozenset(
    {
        "alcoholic beverages",
        "confectionery",
        "dietetic foods, food supplements and fortified foods",
        "ices and desserts",
        "non-alcoholic beverages",
        "prepared dishes and snacks",
        "soups, broths, sauces and condiments",
    }
)
_GROWN = frozenset({"fruits and vegetables", "herbs and spices", "nuts, nut products and seeds"})

_STATES = frozenset(
    words("fresh frozen chilled organic bio raw whole pitted sliced refined unrefined crude pure")
)
_ACCOMPANIMENT = frozenset(
    words("in with containing contains for on used al alla all con au aux avec en mit met z w cu")
    + words("without no sans senza ohne")
)
_ATTRIBUTE = frozenset(words("of from de di du d"))
_ABSENT_BEFORE = frozenset(words("without no sans senza ohne"))
_CONTAINERS = frozenset(words("jar jars bottle bottles can cans box boxes lid lids packaging"))
_ABSENT_AFTER = frozenset(
    words("free flavour flavoured flavor flavored taste shaped style coated covered filled based")
)
# Translations stand side by side, parted by slashes or dashes; brackets hold glosses.
_PARTS = re.compile(r"[/;()\[\]]| [-\u2013] ")
_LONGEST_NAME = 6
# Shorter words are often one letter from another food: pear and peas, batter and butter.
_SHORTEST_MISSPELLING = 7


def _words(text: str) -> list[str]:
    return [word for word in words(text) if word not in _STATES]


def _key(phrase: list[str]) -> str:
    return " ".join(map(singular, phrase))


@cache
def _by_name() -> dict[str, Food]:
    return {
        _key(_words(name)): food
        for food, row in zip(FOODS, _ROWS, strict=True)
        for name in (food.name, *entries(row["names"]))
    }


@cache
def _by_phrase(category: str | None) -> dict[str, Food]:
    """What each phrase means in a category. Later entries outrank earlier ones."""
    cues = [
        (_key(_words(cue)), food)
        for food, row in zip(FOODS, _ROWS, strict=True)
        for column in ("cues", "category_cues")
        if column == "cues" or food.category == category
        for cue in entries(row[column])
    ]
    meanings = [*reversed(cues), *_by_name().items()]
    meanings.sort(
        key=lambda pair: (pair[1].category == category, {pair[1].category, category} <= _GROWN)
    )
    return dict(meanings)


@cache
def _closed_up(category: str) -> dict[str, Food]:
    return {
        phrase.replace(" ", ""): food
        for phrase, food in _by_phrase(category).items()
        if food.category == category and is_specific(food)
    }


def resolve_food(name: str) -> Food | None:
    """The food with this id, name, synonym or variety. An ambiguous or near name is no match."""
    return _by_name().get(_key(_words(name)))


def is_specific(food: Food) -> bool:
    """False for the remainder of a category, such as 'other fish'."""
    return _ROLE[food.id] != "other"


def food_of_product(product: str, category: str | None) -> Food | None:
    """The food that a product is, or else the remainder of its category.

    None if the category is not one of food, or if there is no category and no food is named.
    """
    category = current_category(category) if category else None
    if category and category not in _OTHER:
        return None
    whole = _by_phrase(category).get(_key(_words(product)))
    if whole and whole.category == category:  # brackets and all: 'Milk (powder)'
        return whole
    parts = [list(_mentions(_words(part), category)) for part in _PARTS.split(product)]
    mentions = [mention for part in parts for mention in part]
    for mention in mentions:
        if _ROLE[mention.food.id] == "overriding":
            return mention.food
    heads = [head for part in parts if (head := _head(part, category))]
    if heads:
        head = next((food for food in heads if food.category == category), heads[0])
        return _most_exact(head, mentions)
    if category and category != _UNCLASSIFIED:
        return _misspelt(product, category) or _OTHER[category]
    vague = (m.food for m in mentions if not is_specific(m.food) and not m.accompanies)
    return next(vague, _OTHER[category] if category else None)


def _mentions(text: list[str], category: str | None) -> Iterator[_Mention]:
    """The foods named in the text, from left to right, longest phrase first."""
    stems = [singular(word) for word in text]
    phrases = _by_phrase(category)
    start, clause, accompanies = 0, 0, False
    while start < len(text):
        end = start + 1
        for stop in range(min(start + _LONGEST_NAME, len(text)), start, -1):
            if food := phrases.get(" ".join(stems[start:stop])):
                end = stop
                if _is_present(text, start, end):
                    yield _Mention(food, clause, accompanies)
                break
        else:
            clause += text[start] in _ACCOMPANIMENT or text[start] in _ATTRIBUTE
            # What a jar contains is the product itself.
            contents = clause == 1 and start > 0 and text[start - 1] in _CONTAINERS
            accompanies |= text[start] in _ACCOMPANIMENT and not contents
        start = end


def _is_present(text: list[str], start: int, end: int) -> bool:
    """False for 'without sugar' and 'strawberry flavoured', and for 'sweet' as an adjective."""
    return (
        text[start:end] != ["sweet"]
        and _ABSENT_BEFORE.isdisjoint(text[max(start - 1, 0) : start])
        # 'Biscuits coated with chocolate' are biscuits; 'chocolate coated biscuits' too.
        and (
            _ABSENT_AFTER.isdisjoint(text[end : end + 1])
            or text[end + 1 : end + 2] in (["with"], ["on"], ["in"])
        )
    )


def _head(mentions: list[_Mention], category: str | None) -> Food | None:
    """The last food of the first clause, as in 'milk chocolate biscuits with nuts'."""
    candidates = [
        mention
        for mention in mentions
        if is_specific(mention.food)
        and (mention.food.category == category or not mention.accompanies)
    ]
    if category in _MADE or category == _UNCLASSIFIED:
        candidates = [m for m in candidates if m.food.category not in _GROWN] or candidates
    fitting = [m for m in candidates if m.food.category == category and not m.accompanies]
    if fitting and (candidates[0].clause < fitting[0].clause or category not in _GROWN):
        candidates = [
            m for m in candidates if m.food.category == category or m.food.category in _MADE
        ]
    if not candidates:
        return None
    return [m.food for m in candidates if m.clause == candidates[0].clause][-1]


def _most_exact(head: Food, mentions: list[_Mention]) -> Food:
    if _ROLE[head.id] != "general":
        return head
    exact = (
        m.food
        for m in mentions
        if m.food.shelf == head.shelf and not _ROLE[m.food.id] and not m.accompanies
    )
    return next(exact, head)


def _misspelt(product: str, category: str) -> Food | None:
    """A food of the category written as one word or with one slip: 'currypowder', 'meckerel'."""
    spellings = _closed_up(category)
    for word in _words(product):
        if len(word) >= _SHORTEST_MISSPELLING and (
            near := process.extractOne(
                singular(word), spellings.keys(), scorer=OSA.distance, score_cutoff=1
            )
        ):
            return spellings[near[0]]
    return None
