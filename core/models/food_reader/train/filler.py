"""What real lists add to a food's name: grades, sizes, brands, origins, abbreviations and slips."""

import random
import re
from collections.abc import Sequence
from pathlib import Path

from core.models.food_reader.lexicon import Lexicon
from core.models.food_reader.spelling import TRADE_ABBREVIATIONS
from core.vocabulary.countries import country_names
from core.vocabulary.food_forms import TREATMENTS, form_words
from core.vocabulary.foods import Food

_WORDS = {
    row[0].strip(): [word.strip() for word in row[1:]]
    for line in Path(__file__).with_name("filler_words.txt").read_text("utf-8").splitlines()[1:]
    if (row := line.split("|"))
}
_SHORT_FORM = {full: short for short, words in TRADE_ABBREVIATIONS.items() for full in words}
_TREATED = [
    word
    for word, forms in form_words().items()
    if forms[0][0] in TREATMENTS and forms[0][0] not in ("dried", "smoked")
]
_ANIMAL = re.compile("meat|fish|crustacean|mollusc|cephalopod")


class Filler:
    def __init__(self, lexicon: Lexicon, brands: Sequence[str], generator: random.Random) -> None:
        self._random, self._brands = generator, brands
        free = {
            word: counts
            for word, counts in sorted(lexicon.counts.items())
            if word.isalpha() and word not in lexicon.meanings and word not in form_words()
        }
        self._strange = [word for word, counts in free.items() if 2 <= counts.in_foods <= 400]
        self._prose = [
            w for w, counts in free.items() if counts.in_prose > 5 and not counts.in_foods
        ]
        self._countries = [*country_names(), *["turkey"] * 40, *["chile", "china", "brazil"] * 6]

    def word(self, group: str) -> str:
        """A random entry of a row of `filler_words.txt`."""
        return self._random.choice(_WORDS[group])

    def strange(self) -> str:
        """A word that a few product names have, such as a brand or variety, or a made-up one."""
        word = self._random.choice(self._strange)
        if self._random.random() < 0.1:
            return "".join(self._random.choices("bcdfghklmnprstvw", k=self._random.randint(2, 4)))
        if self._random.random() < 0.35:
            return word[:3] + self._random.choice(self._strange)[-3:]
        return word

    def prose(self) -> str:
        """An English word that no product name has."""
        return self._random.choice(self._prose)

    def reordered(self, name: str) -> str:
        """Sometimes noun first: "olive oil" as "oil, olive"."""
        *qualifiers, noun = name.split()
        if not qualifiers or self._random.random() > 0.2:
            return name
        between = self._random.choice((" ", " ", ", ", f" {self.word('en')} "))
        return noun + between + " ".join(qualifiers)

    def finish(self, text: str, food: Food | None, language: str) -> str:
        """Decorate a name in one of several styles, none of which changes what it is."""
        chance = self._random.random
        for _ in range(self._random.choice((0, 0, 1, 1, 1, 2, 2, 3))):
            word = self._qualifier(food, language)
            text = self._random.choice((f"{word} {text}", f"{text} {word}", f"{text}, {word}"))
        if chance() < (0.3 if language == "en" else 0.1):
            text = " ".join(
                self._shortened(word) if chance() < 0.4 else word for word in text.split()
            )
        elif chance() < 0.06:
            text = " ".join(map(self._misspelt, text.split()))
        style = chance()
        if style < 0.3:
            text += (
                f" {self.word('size')} {self.word('container') if food and chance() < 0.45 else ''}"
            )
        elif style < 0.38:
            text += f" {self.word('from')} {self._random.choice(self._countries)}"
        elif style < 0.5 and food:
            text = self.as_recall(text, self._random.choice(self._brands))
        elif style < 0.55 and food:
            text += self._random.choice((" ({})", ", {}")).format(self.word("heading"))
        elif style < 0.58 and food:
            text = f"{self.word('size')} {self.word('container')} of {text}"
        return text

    def as_recall(self, text: str, brand: str) -> str:
        """As a recall describes a product: its maker first, and its packaging after."""
        maker = " ".join(brand.split()[: self._random.randint(1, 2)])
        opening = self._random.choice((maker, maker, f"{maker} brand", "[firm]", ""))
        endings = [self.word("boilerplate") for _ in range(self._random.randint(0, 3))]
        if self._random.random() < 0.4:
            strange = (self.strange() for _ in range(self._random.randint(1, 5)))
            endings.insert(self._random.randint(0, len(endings)), " ".join(strange))
        return self._random.choice((", ", " ", "; ", ". ")).join([f"{opening} {text}", *endings])

    def _qualifier(self, food: Food | None, language: str) -> str:
        chance = self._random.random()
        if chance < 0.25:
            return self.strange()
        if food and chance < 0.37:
            return self._random.choice(_TREATED)
        if food and chance < 0.6 and food.kind == "food":
            return self.word("animal" if _ANIMAL.search(food.category) else "plant")
        return self.word(language if language in _WORDS else "en")

    def _shortened(self, word: str) -> str:
        if word in _SHORT_FORM:
            return _SHORT_FORM[word]
        if len(word) < 6 or not word.isalpha():
            return word
        skeleton = re.sub(r"(.)\1", r"\1", word[0] + re.sub("[aeiou]", "", word[1:]))
        return self._random.choice((skeleton, word[: self._random.randint(4, 6)]))

    def _misspelt(self, word: str) -> str:
        if len(word) < 6:
            return word
        at = self._random.randrange(1, len(word) - 1)
        slips = ("", word[at] * 2, self._random.choice("aeiou"))
        return word[:at] + self._random.choice(slips) + word[at + 1 :]
