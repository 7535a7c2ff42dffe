"""The catalogue of whole foods, and how well one stands in for another.

Achananuparp and Weber 2016 rank by meals alone. That is one signal here, in a weighted sum with
others, since experts' substitutes are found far more often that way.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from core.arrays import Bools, Floats, Ints, largest, unit
from core.models.common.storage import load_arrays, load_table, save_arrays, save_table
from core.models.common.stored_model import StoredModel
from core.models.meals.substitute_groups import SubstituteGroups, shared_circles
from core.vocabulary.tables import singular, words

Texts = NDArray[Any]

SIGNALS = (
    "meals",
    "name",
    "group",
    "subcategory",
    "preparation",
    "nutrients",
    "family",
    "length",
    "plainness",
    "eaten",
    "circles",
)
_LIKENESSES = slice(0, 5)  # of the signals: these are 1 for a food and itself
_MERITS = slice(7, None)  # and these have no natural top
NEIGHBOURS = 10  # the substitutes of each food that count towards the map of groups
_TABLE, _ARRAYS = "whole_foods.parquet", "whole_foods.safetensors"
_COLUMNS = ("names", "groups", "families", "vague", "rrr", "eaten")


@dataclass(frozen=True)
class WholeFoods:
    names: Texts
    groups: Texts
    families: Texts
    vague: Bools  # such as 'Fish', which can be asked about and is no answer
    rrr: Floats  # NaN where it is unknown
    eaten: Floats  # log meals, of the surveyed foods most like it
    contexts: Floats  # zero if nothing like it is eaten in the survey
    text_embeddings: Floats
    nutrients: Floats  # principal components
    subcategories: Bools
    preparations: Bools

    def signals(self, at: int, nearness: Floats) -> Floats:
        """A row for each food as a substitute for this one, and a column for each of `SIGNALS`.

        `nearness` is that of these foods to the circles.
        """
        columns = [
            self.contexts @ self.contexts[at],
            self.text_embeddings @ self.text_embeddings[at],
            self.groups == self.groups[at],
            _jaccard(self.subcategories, at),
            _jaccard(self.preparations, at),
            -np.sqrt(np.linalg.norm(self.nutrients - self.nutrients[at], axis=1)),
            self.families == self.families[at],
            self._lengths,
            self._plainness,
            self.eaten,
            shared_circles(nearness, at),
        ]
        return np.column_stack(columns).astype(np.float32)

    def alternatives(self, at: int, ranked: Ints) -> Ints:
        """The best form of each family, without this food's own or those that add to it."""
        own = set(self.families[at].split("+"))
        firsts = one_of_each(ranked, self.families)
        other = [not own <= set(each.split("+")) for each in self.families[firsts].tolist()]
        return firsts[np.array(other, dtype=bool)]

    def position(self, name: str) -> int | None:
        """Of the food with this name, as USDA writes it or as it is said."""
        return self._written.get(name, self._keyed.get(_key(name)))

    @cached_property
    def _lengths(self) -> Floats:
        return np.log([len(name.split()) for name in self.names.tolist()])

    @cached_property
    def _plainness(self) -> Floats:
        """Zero for the shortest name in each family, and less for each longer one."""
        places, seen = np.zeros(len(self.names)), Counter[str]()
        for at in np.argsort(np.char.str_len(self.names), kind="stable"):
            seen[self.families[at]] += 1
            places[at] = seen[self.families[at]]
        return -np.log(places)

    @cached_property
    def _written(self) -> dict[str, int]:
        return {name: at for at, name in enumerate(self.names.tolist())}

    @cached_property
    def _keyed(self) -> dict[tuple[str, ...], int]:
        return {_key(name): at for name, at in self._written.items()}


@dataclass(frozen=True)
class MealModel(StoredModel):
    FILES = (_TABLE, _ARRAYS)
    USES_VOCABULARY = False

    foods: WholeFoods
    circles: SubstituteGroups
    weights: Floats  # of `SIGNALS`
    swaps: Ints  # from `group_swaps`
    surveyed: Floats  # log entries in the survey with each food's own code

    def signals(self, at: int) -> Floats:
        return self.foods.signals(at, self._nearness)

    @cached_property
    def _nearness(self) -> Floats:
        return self.circles.nearness(self.foods.text_embeddings)

    def scores(self, signals: Floats) -> Floats:
        """Scaled so that the median food has 0, and none can exceed 1."""
        sums = signals @ self.weights
        best = np.maximum(self.weights[_LIKENESSES], 0).sum()
        best += (signals[:, _MERITS] @ self.weights[_MERITS]).max()
        return np.minimum((sums - np.median(sums)) / (best - np.median(sums)), 1)

    def save(self, folder: Path) -> None:
        foods = self.foods
        save_table(folder / _TABLE, {name: getattr(foods, name) for name in _COLUMNS})
        arrays = {
            "contexts": _bytes(foods.contexts),
            "meaning": _bytes(foods.text_embeddings),
            "nutrients": foods.nutrients,
            "subcategories": np.packbits(foods.subcategories, axis=1),
            "preparations": np.packbits(foods.preparations, axis=1),
            "circle_vectors": _bytes(self.circles.vectors),
            "circle_members": self.circles.members,
            "circle_starts": self.circles.starts,
            "weights": self.weights,
            "swaps": self.swaps,
            "surveyed": self.surveyed,
        }
        save_arrays(folder / _ARRAYS, arrays)

    @classmethod
    def load(cls, folder: Path) -> Self:
        arrays = load_arrays(folder / _ARRAYS)
        foods = WholeFoods(
            **load_table(folder / _TABLE),
            contexts=unit(arrays["contexts"].astype(np.float32)),
            text_embeddings=unit(arrays["meaning"].astype(np.float32)),
            nutrients=arrays["nutrients"],
            subcategories=np.unpackbits(arrays["subcategories"], axis=1).astype(bool),
            preparations=np.unpackbits(arrays["preparations"], axis=1).astype(bool),
        )
        vectors = unit(arrays["circle_vectors"].astype(np.float32))
        circles = SubstituteGroups(vectors, arrays["circle_members"], arrays["circle_starts"])
        return cls(foods, circles, arrays["weights"], arrays["swaps"], arrays["surveyed"])


def one_of_each(ranked: Ints, families: Texts) -> Ints:
    """The first food of each family, in the order given."""
    return ranked[np.sort(np.unique(families[ranked], return_index=True)[1])]


def group_swaps(cosines: Floats, groups: Texts, neighbours: int = NEIGHBOURS) -> Ints:
    """How often a food of each group, in sorted order, has a top substitute in each group."""
    names, group = np.unique(groups, return_inverse=True)
    swaps = np.zeros((len(names), len(names)), dtype=np.int32)
    for at, similarity in enumerate(cosines * (1 - np.eye(len(cosines)))):
        best = largest(similarity, neighbours)
        np.add.at(swaps[group[at]], group[best[similarity[best] > 0.01]], 1)
    return swaps


def _jaccard(sets: Bools, at: int) -> Floats:
    return (sets & sets[at]).sum(axis=1) / np.maximum((sets | sets[at]).sum(axis=1), 1)


def _key(name: str) -> tuple[str, ...]:
    """'Cheddar cheese' is 'Cheese, Cheddar', but 'milk chocolate' is not 'Milk, chocolate'."""
    head, *rest = name.split(",")
    return tuple(map(singular, words(" ".join([*reversed(rest), head]))))


def _bytes(vectors: Floats) -> Ints:
    """Only a vector's direction matters, and a byte a dimension keeps that."""
    peaks = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-12)
    return np.round(127 * vectors / peaks).astype(np.int8)
