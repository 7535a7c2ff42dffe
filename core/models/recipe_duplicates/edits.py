"""Seeded edits of a recipe: those that leave it the same dish, and those that make another."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from core.models.recipe_duplicates.features import WordStatistics
from core.models.recipe_duplicates.ingredient_lines import (
    NUMBER,
    naming_stems,
    parse_ingredient_line,
    stems,
    value_of,
)
from core.sources.recipes import Recipe
from core.vocabulary.tables import entries, read_table

MINOR = 0.16  # the prominence below which an ingredient is a seasoning, a fat or the like
MAIN = 0.25
SPOONFULS = 45  # millilitres

_SENTENCE = re.compile(r"(?<=[.!;])\s+")
_ROWS = [(row["kind"], entries(row["text"])) for row in read_table("duplicate_edits.csv", __file__)]
_PHRASES = dict(_ROWS)
_SYNONYMS = {word: group for kind, group in _ROWS if kind == "synonyms" for word in group}


class RecipeEditor:
    """Makes random edits of recipes, borrowing new lines and wordings from `recipes`."""

    def __init__(self, recipes: Sequence[Recipe], lexicon: WordStatistics, random: Random) -> None:
        self.recipes, self.lexicon, self.random = recipes, lexicon, random
        lines = [
            line
            for each in recipes
            for line in each.ingredients
            if parse_ingredient_line(line).name
        ]
        self.minor = [line for line in lines if self._is_minor(line)]
        self.main = [line for line in lines if self._prominence(line) >= MAIN]
        self.wordings = defaultdict(list)
        for line in lines:
            self.wordings[self._food(line)].append(line)

    def chance(self, probability: float) -> bool:
        """Return True with this probability."""
        return self.random.random() < probability

    def restyled(self, recipe: Recipe, similar: Recipe) -> Recipe:
        """Reword, rescale and reorder the same dish, borrowing sentences from a `similar` one."""
        strength = self.random.choice([0, 0.02, 0.05, 0.15, 0.15, 0.3, 0.3, 0.5, 0.8])
        lines = [self._reworded(line, strength / 2) for line in recipe.ingredients]
        if self.chance(0.15):
            factor = self.random.choice([0.5, 1.5, 2, 3])
            lines = [_scaled(line, factor) for line in lines]
        if self.chance(0.06):
            lines = [self._metric(line) for line in lines]
        elif self.chance(0.1):
            lines = [" ".join(parse_ingredient_line(line).name) for line in lines]
        if self.chance(0.3):
            self.random.shuffle(lines)
        steps = self._reworded_steps(recipe.instructions, similar.instructions, strength)
        title = self._retitled(recipe, freely=strength <= 0.3)
        return replace(recipe, title=title, ingredients=tuple(lines), instructions=steps)

    def rewritten(self, recipe: Recipe, similar: Recipe) -> Recipe:
        """Keep the list of ingredients, and rewrite the title and the instructions."""
        steps = self._reworded_steps(recipe.instructions, similar.instructions, 1.6)
        return replace(recipe, title=self._retitled(recipe, freely=True), instructions=steps)

    def tweaked(self, recipe: Recipe) -> Recipe:
        """Change up to two minor ingredients and a few amounts."""
        for _ in range(
            self.random.choice([0, 0, 0, 1, 1, 2]) if self._has_minor_ingredients(recipe) else 0
        ):
            minor = [line for line in recipe.ingredients if self._is_minor(line)]
            old = self.random.choice(minor) if minor and self.chance(0.6) else ""
            new = self.random.choice(self.minor) if not old or self.chance(0.4) else ""
            recipe = self._swapped(recipe, old, new)
        lines = list(recipe.ingredients)
        named = set(stems(recipe.title))
        unnamed = [line for line in lines if named.isdisjoint(parse_ingredient_line(line).name)]
        if len(lines) > 5 and unnamed and self.chance(0.1):  # forgotten, but still in the method
            lines.remove(self.random.choice(unnamed))
        changed = min(self.random.choice([0, 0, 0, 1, 1, 2, 3]), len(lines) // 3)
        for number, at in enumerate(self.random.sample(range(len(lines)), changed)):
            factors = [0.67, 0.75, 1.25, 1.5] if number else [0.33, 0.5, 0.75, 1.33, 2]
            lines[at] = _scaled(lines[at], self.random.choice(factors))
        return replace(recipe, ingredients=tuple(lines))

    def with_other_main(self, recipe: Recipe) -> Recipe:
        """Swap or add a main ingredient, which makes another dish."""
        named = set(naming_stems(recipe.title))
        mains = [line for line in recipe.ingredients if self._prominence(line) >= MAIN]
        mains = [line for line in mains if self._food(line) in named] or mains
        old = self.random.choice(mains) if mains and self.chance(0.65) else ""
        new = self._new_line(self.main, recipe)
        if old and (amount := NUMBER.match(old)):
            new = f"{amount[0]} {_unit_word(old)} {' '.join(parse_ingredient_line(new).name)}"
        recipe = self._swapped(recipe, old, new)
        if self.chance(0.8):
            gone = parse_ingredient_line(old).name
            kept = [word for word in recipe.title.split() if set(stems(word)).isdisjoint(gone)]
            recipe = replace(recipe, title=" ".join([self._food(new), *kept]))
        return recipe

    def with_many_changes(self, recipe: Recipe) -> Recipe:
        """Add, remove or swap three to five ingredients, which makes another dish."""
        lines = list(recipe.ingredients)
        self.random.shuffle(lines)
        for _ in range(self.random.randint(3, 5)):
            old = lines.pop() if len(lines) > 1 and self.chance(0.6) else ""
            pool = self.minor if self.chance(0.7) else self.main
            new = self._new_line(pool, recipe) if not old or self.chance(0.6) else ""
            recipe = self._swapped(recipe, old, new)
        return recipe

    def with_other_proportions(self, recipe: Recipe) -> Recipe:
        """Scale each amount by its own factor, which makes another dish."""
        factors = [0.33, 0.5, 0.67, 1, 1, 1.5, 2, 3]
        lines = (_scaled(line, self.random.choice(factors)) for line in recipe.ingredients)
        return replace(recipe, ingredients=tuple(lines))

    def within_another(self, recipe: Recipe) -> Recipe:
        """Append the recipe to another one, as if it were its sauce or crust."""
        dish = self.random.choice(self.recipes)
        lines = (*dish.ingredients, *recipe.ingredients)
        return Recipe(dish.title, lines, f"{dish.instructions}\n{recipe.instructions}")

    def stub(self) -> str:
        """Return placeholder instructions that say nothing about the dish."""
        return self.random.choice(_PHRASES["stub"])

    def _has_minor_ingredients(self, recipe: Recipe) -> bool:
        """Mostly False for five ingredients or fewer, as in a drink, where each one matters."""
        return len(recipe.ingredients) > 5 or self.chance(0.2)

    def _food(self, line: str) -> str:
        return max(parse_ingredient_line(line).name, key=self.lexicon.prominence_of, default="")

    def _prominence(self, line: str) -> float:
        return max(map(self.lexicon.prominence_of, parse_ingredient_line(line).name), default=0)

    def _is_minor(self, line: str) -> bool:
        item = parse_ingredient_line(line)
        small = not item.amount or (item.measure == "volume" and item.amount <= SPOONFULS)
        return bool(item.name) and self._prominence(line) < (MAIN + 0.1 if small else MINOR / 2)

    def _new_line(self, pool: list[str], recipe: Recipe) -> str:
        present = set(stems(" ".join(recipe.ingredients)))
        drawn = self.random.choices(pool, k=10)
        return next((line for line in drawn if self._food(line) not in present), drawn[0])

    def _swapped(self, recipe: Recipe, old: str, new: str) -> Recipe:
        """Replace line `old` by `new`, in the instructions too. Either may be empty."""
        lines = [line for line in recipe.ingredients if line != old]
        if new:
            lines.append(new)
        gone, name = self._food(old), " ".join(parse_ingredient_line(new).name)
        steps = recipe.instructions.split()
        if old:
            steps = [name if gone in stems(word) else word for word in steps]
        elif self.chance(0.85):
            steps.insert(self.random.randint(0, len(steps)), f"and the {name},")
        return replace(recipe, ingredients=tuple(lines), instructions=" ".join(steps))

    def _reworded(self, line: str, probability: float) -> str:
        item = parse_ingredient_line(line)
        if not (item.name and self.chance(probability)):
            return line
        amount = NUMBER.match(line)
        opening = f"{amount[0]} {_unit_word(line)}" if amount and "(" not in line else ""
        match self.random.randrange(5):
            case 3 if opening and self.chance(0.4):
                other = " ".join(parse_ingredient_line(self.random.choice(self.minor)).name)
                return f"{opening} {other} or {' '.join(item.name)}"
            case 0 if opening:
                return f"{opening} {self.random.choice(_PHRASES['brand'])} {' '.join(item.name)}"
            case 1 if opening and len(item.name) > 1:
                dropped = min(item.name, key=self.lexicon.prominence_of)
                return " ".join([opening, *(stem for stem in item.name if stem != dropped)])
            case 2 if opening:
                drawn = self.random.choices(self.wordings[self._food(line)] or [line], k=3)
                names = (parse_ingredient_line(each).name for each in drawn)
                near = (name for name in names if len(set(name) ^ set(item.name)) <= 2)
                return " ".join([opening, *next(near, item.name)])
        return line + self.random.choice(_PHRASES["aside"])

    def _metric(self, line: str) -> str:
        item = parse_ingredient_line(line)
        if item.measure not in ("volume", "weight") or item.amount <= SPOONFULS:
            return line
        unit = "g" if item.measure == "weight" or self.chance(0.6) else "ml"
        return f"{round(item.amount, -1):.0f} {unit} {' '.join(item.name)}"

    def _retitled(self, recipe: Recipe, *, freely: bool) -> str:
        kept = recipe.title.split()
        if self.chance(0.45):
            return recipe.title
        if freely and self.chance(0.2):
            return f"{self.random.choice(_PHRASES['title'])} {self._dish_word()}"
        if len(kept) > 2 and self.chance(0.5):
            del kept[self.random.randrange(len(kept))]
        if recipe.ingredients and self.chance(0.3):
            kept.append(self._food(self.random.choice(recipe.ingredients)))
        return " ".join([self.random.choice(_PHRASES["title"]), *kept])

    def _dish_word(self) -> str:
        return self.random.choice(self.recipes).title.rpartition(" ")[2]

    def _reworded_steps(self, steps: str, similar: str, strength: float) -> str:
        """Change words, and replace sentences by a similar recipe's, keeping the foods."""
        others, own = _SENTENCE.split(similar), set(stems(steps))
        words_out = []
        for sentence in _SENTENCE.split(steps):
            if self.chance(strength / 8):
                continue
            sentence_words = sentence.split()
            if self.chance(strength / 2):
                borrowed = self.random.choice(others).split()
                sentence_words = [word for word in sentence_words if self._is_food(word)] + [
                    word for word in borrowed if not self._is_food(word) or own & set(stems(word))
                ]
            words_out += [
                self.random.choice(_SYNONYMS.get(word.lower(), [word, word, word, ""]))
                if self.chance(strength)
                else word
                for word in sentence_words
            ]
        words_out += self.random.sample(_PHRASES["note"], self.random.choice([0, 0, 0, 1, 1, 3]))
        return " ".join(words_out)

    def _is_food(self, word: str) -> bool:
        return any(self.lexicon.prominence_of(stem) >= MINOR for stem in stems(word))


def _scaled(line: str, factor: float) -> str:
    return NUMBER.sub(lambda number: f"{round(value_of(number) * factor, 2):g}", line, count=1)


def _unit_word(line: str) -> str:
    after = NUMBER.sub("", line, count=1).split()
    return after[0] if after and parse_ingredient_line(line).measure != "count" else ""
