"""Generate labelled names in the styles of item lists, recalls and notifications."""

import random
import re
import string
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from core.models.food_reader.lexicon import (
    BLEND,
    LANGUAGES,
    NOT_FOOD,
    PACKAGING,
    UNKNOWN,
    Lexicon,
    LexiconEntry,
    NameSource,
)
from core.models.food_reader.mentions import made_from
from core.models.food_reader.train.filler import Filler
from core.models.food_reader.train.targets import GROWN
from core.vocabulary.food_forms import form_words, forms_named
from core.vocabulary.foods import FOOD_BY_ID, FOODS, Food, is_specific
from core.vocabulary.names import read_rows

_OFF_TOPIC = Path(__file__).parents[2] / "gate" / "gate_texts" / "off_topic.txt"
_MARKERS = re.compile("veg|plant|free|imitation|substitute|alternative|analogue|mock|dairi")
_WRITTEN = NameSource.OWN_NAME | NameSource.MODEL_WRITTEN


@dataclass(frozen=True, slots=True)
class GeneratedName:
    text: str
    label: str
    hidden: str = ""  # a lexicon key that the reader is to do without


class NameGenerator:
    def __init__(self, lexicon: Lexicon, brands: Sequence[str], seed: int) -> None:
        self._random = random.Random(seed)
        self._filler = Filler(lexicon, brands, self._random)
        self._lexicon = lexicon
        self._names: dict[tuple[str, str], list[LexiconEntry]] = defaultdict(list)
        for entry in lexicon.entries:
            if entry.label.endswith(("substitute", "plant-milk")) and _MARKERS.match(entry.key):
                continue
            copies = 12 if entry.sources & _WRITTEN else 3 if " " not in entry.key else 1
            for bit, language in enumerate(LANGUAGES):
                if (entry.languages or 1) >> bit & 1:
                    self._names[entry.label, language] += [entry] * copies
        self._plain = [food for food in FOODS if food.kind == "food" and is_specific(food)]
        self._grown = [food for food in self._plain if food.category in GROWN]
        self._tastes = [*self._grown, *(FOOD_BY_ID[each] for each in _TASTES * 4)]
        self._products = [
            food for food in FOODS if food.kind == "compound" or food.id in _FLAVOURED
        ]
        self._off_topic = [row[0] for row in read_rows(_OFF_TOPIC) if len(row[0]) < 40]

    def names(self, count: int) -> Iterator[GeneratedName]:
        styles: dict[Callable[[str], GeneratedName], float] = {
            self._single: 42,
            self._in_form: 8,
            self._unlisted: 10,
            self._flavoured: 9,
            self._accompanied: 6,
            self._translated: 3,
            self._flavouring: 2.5,
            self._imitation: 3.5,
            self._for_product: 2,
            self._blend: 3,
            self._packaging: 7,
            self._not_food: 5.5,
            self._unknown: 3,
        }
        for style in self._random.choices(list(styles), list(styles.values()), k=count):
            yield style(self._random.choices(LANGUAGES, (60, 8, 8, 7, 7, 7, 3))[0])

    def _entry(self, label: str, language: str) -> LexiconEntry:
        found = self._names.get((label, language)) or self._names[label, "en"]
        return self._random.choice(found)

    def _name(self, foods: Sequence[Food], language: str) -> str:
        return self._entry(self._random.choice(foods).id, language).key

    def _finished(self, text: str, label: str, language: str) -> GeneratedName:
        return GeneratedName(self._filler.finish(text, FOOD_BY_ID.get(label), language), label)

    def _single(self, language: str) -> GeneratedName:
        food = self._random.choice(FOODS)
        name = self._filler.reordered(self._entry(food.id, language).key)
        return self._finished(name, food.id, language)

    def _in_form(self, language: str) -> GeneratedName:
        food = self._random.choice(self._plain)
        fitting = [word for word in form_words() if forms_named([word], food.category)]
        word = self._random.choice(fitting)
        forms = set(forms_named([word], food.category))
        made = made_from(food, forms)
        pressed = forms & {"oil", "juice", "flour", "starch"}
        if pressed and not made and (food.forms or food.category not in (*GROWN, _CEREALS)):
            return self._single(language)
        label = made.id if made else "juice" if "juice" in forms else food.id
        parts = [self._entry(food.id, language).key, word]
        self._random.shuffle(parts)
        return self._finished(" ".join(parts), label, language)

    def _unlisted(self, language: str) -> GeneratedName:
        """A catalogue's name, read as if it were not in the lexicon."""
        entry = self._random.choice(self._lexicon.entries)
        while (
            not entry.sources & (NameSource.FOODEX2 | NameSource.OPEN_FOOD_FACTS)
            or (" " not in entry.key and (len(entry.key) < 9 or entry.languages & 1))
            or entry.additive
        ):
            entry = self._random.choice(self._lexicon.entries)
        return GeneratedName(entry.key, entry.label, entry.key)

    def _flavoured(self, language: str) -> GeneratedName:
        product, word = self._random.choice(self._products), self._filler.word
        name, taste = self._entry(product.id, language).key, self._name(self._tastes, language)
        if self._random.random() < 0.25:
            taste += f" {word('and')} {self._name(self._tastes, language)}"
        orders = [f"{name} {taste}", f"{name} {word('with')} {taste}", f"{name}, {taste}"]
        if language in ("en", "de", "nl"):
            orders += [f"{taste} {name}", f"{taste} {name}", f"{taste} {word('flavoured')} {name}"]
        orders.append(f"{name} {taste} {word('flavoured')}")
        return self._finished(self._random.choice(orders), product.id, language)

    def _accompanied(self, language: str) -> GeneratedName:
        food, word = self._random.choice(FOODS), self._filler.word
        name, other = self._entry(food.id, language).key, self._name(FOODS, language)
        allergen = self._random.choice(("gluten", "sugar", "nut", "egg", "lactose", "fat", "msg"))
        text = self._random.choice(
            [
                f"{name} {word('with')} {other}",
                f"{name} {word('with')} {other}",
                f"{name} {word('for')} {other}",
                f"{name} {word('without')} {other}",
                f"{name} {word('without')} {allergen}",
                f"{name} ({word('without')} {other})",
                f"{allergen}-free {name}",
                f"{name} {allergen} free",
                f"{name}, {word('boilerplate')} {self._filler.strange()} {other}",
                f"{word('vegan')} {name}"
                if food in self._products and not _is_animal(food)
                else name,
            ]
        )
        return self._finished(text, food.id, language)

    def _for_product(self, language: str) -> GeneratedName:
        """An ingredient with what it is for, such as "margarine, puff pastry"."""
        label = self._random.choice(_MADE_FOR_PRODUCTS)
        use = self._name(self._products if self._random.random() < 0.7 else self._tastes, language)
        parts = [self._entry(label, language).key, use]
        self._random.shuffle(parts)
        return self._finished(" ".join(parts), label, language)

    def _translated(self, language: str) -> GeneratedName:
        food = self._random.choice(FOODS)
        first = self._entry(food.id, self._random.choice(LANGUAGES)).key
        if self._random.random() < 0.3:
            first = f"{self._filler.strange()} {self._filler.strange()}"
        second = self._entry(food.id, language).key
        text = self._random.choice(("{} // {}", "{} - {}", "{} ({})", "{1} ({0})", "{1} / {0}"))
        return GeneratedName(text.format(first, second), food.id)

    def _flavouring(self, language: str) -> GeneratedName:
        parts = [self._name(self._tastes, language), self._filler.word("flavour")]
        self._random.shuffle(parts)
        return self._finished(" ".join(parts), "flavouring", language)

    def _imitation(self, _: str) -> GeneratedName:
        copied = self._random.choice(list(_IMITATED))
        name, word = self._entry(copied, "en").key, self._filler.word
        text = self._random.choice(
            [
                f"{word('vegan')} {name} {word('shape')}",
                f"{name} {word('vegan')}",
                f"{word('vegan')} {name}",
                f"{name} {self._random.choice(('alternative', 'substitute', 'analogue'))}",
                f"{name}-free {word('shape')}"
                if "meat" in _IMITATED[copied]
                else f"dairy-free {name}",
            ]
        )
        return self._finished(text, _IMITATED[copied], "en")

    def _blend(self, language: str) -> GeneratedName:
        first = self._random.choice(self._grown if self._random.random() < 0.7 else self._plain)
        alike = [food for food in self._plain if food.category == first.category]
        second = self._name(alike if self._random.random() < 0.7 else self._grown, language)
        ending = self._random.choice(("blend", "mix", "mixture", "", ""))
        text = f"{self._entry(first.id, language).key} {self._filler.word('and')} {second} {ending}"
        return self._finished(text, BLEND, language)

    def _packaging(self, _: str) -> GeneratedName:
        word, article = self._filler.word, self._entry(PACKAGING, "en").key
        parts = [article, *(word("material") for _ in range(self._random.randrange(3)))]
        self._random.shuffle(parts)
        text, food = " ".join(parts), self._name(FOODS, "en")
        text = self._random.choice(
            [
                text,
                text,
                f"{text} {self._filler.strange()} {word('size')}",
                f"{text} {word('size')} {word('for')} {food}",
                f"{text} {word('for')} {food}",
                f"{article} {word('material')} {food} {word('size')}",
                f"{word('material')} {food} {article}",
                f"{article} {food} {word('size')}",
                f"{article} {self._filler.strange()} {word('size')} {food}",
            ]
        )
        return self._finished(text, PACKAGING, "en")

    def _not_food(self, _: str) -> GeneratedName:
        thing, filler = self._entry(NOT_FOOD, "en").key, self._filler
        taste = self._name(self._tastes, "en")
        text = self._random.choice(
            [
                thing,
                f"{thing} {filler.word('en')} {filler.word('size')}",
                f"{filler.strange()} {thing}",
                f"{thing} {filler.prose()}",
                f"{filler.prose()} {thing}",
                f"{taste} {thing}",
                f"{thing} {self._name(self._plain, 'en')}",
                f"{filler.strange()} {thing} {taste} {filler.word('size')}",
                f"{thing} {filler.word('material')} {self._entry(PACKAGING, 'en').key}",
                self._random.choice(self._off_topic),
                self._random.choice(self._off_topic),
            ]
        )
        return GeneratedName(text, NOT_FOOD)

    def _unknown(self, _: str) -> GeneratedName:
        filler = self._filler
        letters = "".join(
            self._random.choices(string.ascii_lowercase, k=self._random.randint(2, 8))
        )
        text = self._random.choice(
            [
                letters,
                f"{letters[:3]}-{self._random.randrange(9999)}",
                f"{filler.strange()} {filler.word('size')}",
                filler.finish(filler.strange(), FOODS[0], "en"),
                f"{filler.strange()}, {filler.word('boilerplate')}",
                f"{self._name(self._tastes, 'en')} {filler.prose()}",
            ]
        )
        return GeneratedName(text, UNKNOWN)


def _is_animal(food: Food) -> bool:
    return any(word in food.category for word in ("meat", "fish", "milk"))


_CEREALS = "cereals and bakery products"
_TASTES = (
    *("chocolate", "cheese", "honey", "butter", "cream", "coffee", "cocoa", "vanilla", "milk"),
    *("chicken", "beef", "bacon", "ham", "tuna", "egg", "salt", "oats", "wheat", "rice", "maize"),
)
_MADE_FOR_PRODUCTS = ("margarine", "seasoning", "modified-starch", "food-enzyme", "starter-culture")
_FLAVOURED = ("yoghurt", "tea", "herbal-tea", "pasta", "spirits", "beer", "syrup", "vinegar")
_IMITATED = {
    **dict.fromkeys(
        ("chicken", "beef", "pork", "duck", "bacon", "ham", "sausage", "burger", "minced-meat"),
        "meat-substitute",
    ),
    **dict.fromkeys(("shrimp", "tuna", "salmon", "meatball", "chicken-nugget"), "meat-substitute"),
    **dict.fromkeys(
        ("cheese", "mozzarella", "cream", "yoghurt", "curd-cheese"), "dairy-substitute"
    ),
    "milk": "plant-milk",
}
