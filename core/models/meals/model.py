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
from core.models.meals.substitute_groups import SubstituteGroups, shared_group_score
from core.vocabulary.tables import singular, words

Texts = NDArray[Any]

SIGNALS = (
    "meals",  # the cosine of their meal contexts (the paper's section 2.2)
    "name",  # the cosine of their sentence embeddings
    "group",  # 1 if they are in the same food group
    "subcategory",  # the Jaccard index of their subcategories
    "preparation",  # the Jaccard index of their preparations
    "nutrients",  # minus the root of the distance between their nutrient profiles
    "family",  # 1 if they are forms of one food
    "length",  # the logarithm of the number of words in the substitute's name
    "plainness",  # minus the logarithm of that name's rank by length within its family
    "eaten",  # how commonly the substitute is eaten
    "circles",  # how far they share the experts' groups of substitutes
)
_SIMILARITIES = slice(0, 5)  # the signals that are 1 between a food and itself
_UNBOUNDED = slice(7, None)  # the signals that have no fixed maximum
BETTER = 1.1  # times the food's own nutrition score; a smaller gain is within a recipe's variation
NEIGHBOURS = 10  # the substitutes of each food that count towards the map of groups
_OF_THE_BEST = 0.6  # the share of the best score that a substitute must reach
_KEPT_APART = ("Baby foods", "Alcoholic drinks")  # not offered for a food of another group
_TABLE, _ARRAYS = "whole_foods.parquet", "whole_foods.safetensors"
_COLUMNS = ("names", "groups", "families", "vague", "rrr", "eaten")


@dataclass(frozen=True)
class WholeFoods:
    """The catalogue of foods. Every array has one row for each food."""

    names: Texts
    groups: Texts
    families: Texts
    vague: Bools  # too broad to offer as a substitute, such as 'Fish'
    rrr: Floats  # nutrient density; NaN where it is unknown
    eaten: Floats  # log(1 + meals) of the most similar surveyed foods
    contexts: Floats  # meal-context embeddings; zero if no similar food was surveyed
    text_embeddings: Floats
    nutrients: Floats  # principal components
    subcategories: Bools
    preparations: Bools

    def signals(self, at: int, group_similarity: Floats) -> Floats:
        """Return the features (foods, `SIGNALS`) of each food as a substitute for food `at`.

        `group_similarity` is `SubstituteGroups.group_similarity` of these foods.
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
            shared_group_score(group_similarity, at),
        ]
        return np.column_stack(columns).astype(np.float32)

    def close_enough(self, at: int, scores: Floats) -> Bools:
        """Return a mask of the foods that are offered by default in place of food `at`.

        Without a least score, a filter that removes every close food would offer whatever is left.
        """
        allowed = ~np.isin(self.groups, _KEPT_APART) | (self.groups == self.groups[at])
        allowed &= ~self.vague & (scores > 0)
        best = self.alternatives(at, ranking(scores, at, allowed))[:1]
        return allowed & (scores >= _OF_THE_BEST * scores[best].sum())

    def alternatives(self, at: int, ranked: Ints) -> Ints:
        """Keep the first of `ranked` from each family, except food `at` and what is made of it.

        Another kind of the food stays: a duck egg is offered for an egg, and an egg roll is not.
        """
        own, noun = set(self.families[at].split("+")), _head_noun(self.names[at])

        def is_other(each: int) -> bool:
            parts = set(self.families[each].split("+"))
            if own < parts and self.groups[each] == self.groups[at]:
                name = self.names[each]
                return _head_noun(name) == noun and " " in name.partition(",")[0]
            return not own <= parts

        return np.array(list(filter(is_other, one_of_each(ranked, self.families))), dtype=int)

    def position(self, name: str) -> int | None:
        """Find a food by its name, in USDA's word order or in ordinary order."""
        exact = self._by_name.get(name)
        return self._by_key.get(_key(name)) if exact is None else exact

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
    def _by_name(self) -> dict[str, int]:
        return {name: at for at, name in enumerate(self.names.tolist())}

    @cached_property
    def _by_key(self) -> dict[tuple[str, ...], int]:
        return {_key(name): at for name, at in self._by_name.items()}


@dataclass(frozen=True)
class MealModel(StoredModel):
    """Ranks substitutes by a weighted sum of `SIGNALS`."""

    FILES = (_TABLE, _ARRAYS)
    USES_VOCABULARY = False

    foods: WholeFoods
    substitute_groups: SubstituteGroups
    weights: Floats  # of `SIGNALS`
    swaps: Ints  # from `group_swaps`
    surveyed: Floats  # log(1 + entries) in the survey of each food, or of dishes made with it

    def signals(self, at: int) -> Floats:
        """Return the features (foods, `SIGNALS`) of each food as a substitute for food `at`."""
        return self.foods.signals(at, self._group_similarity)

    @cached_property
    def _group_similarity(self) -> Floats:
        return self.substitute_groups.group_similarity(self.foods.text_embeddings)

    def save(self, folder: Path) -> None:
        foods = self.foods
        save_table(folder / _TABLE, {name: getattr(foods, name) for name in _COLUMNS})
        arrays = {
            "contexts": _quantised(foods.contexts),
            "meaning": _quantised(foods.text_embeddings),
            "nutrients": foods.nutrients,
            "subcategories": np.packbits(foods.subcategories, axis=1),
            "preparations": np.packbits(foods.preparations, axis=1),
            "circle_vectors": _quantised(self.substitute_groups.vectors),
            "circle_members": self.substitute_groups.members,
            "circle_starts": self.substitute_groups.starts,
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
        substitute_groups = SubstituteGroups(
            vectors, arrays["circle_members"], arrays["circle_starts"]
        )
        return cls(foods, substitute_groups, arrays["weights"], arrays["swaps"], arrays["surveyed"])


def ranking(scores: Floats, at: int, allowed: Bools, rrr: Floats | None = None) -> Ints:
    """Rank the allowed foods other than `at`. With `rrr`, keep only those that score better."""
    allowed = allowed & (np.arange(len(scores)) != at)
    if rrr is not None:
        allowed &= rrr > BETTER * rrr[at]
    return np.flatnonzero(allowed)[largest(scores[allowed], len(scores))]


def scaled_scores(signals: Floats, weights: Floats) -> Floats:
    """Map signals to scores (foods,), scaled so that the median is 0 and none exceeds 1."""
    sums = signals @ weights
    best = np.maximum(weights[_SIMILARITIES], 0).sum()
    best += (signals[:, _UNBOUNDED] @ weights[_UNBOUNDED]).max()
    return np.minimum((sums - np.median(sums)) / (best - np.median(sums)), 1)


def one_of_each(ranked: Ints, families: Texts) -> Ints:
    """Keep the first position of each family in `ranked`, in the order given."""
    return ranked[np.sort(np.unique(families[ranked], return_index=True)[1])]


def group_swaps(cosines: Floats, groups: Texts, neighbours: int = NEIGHBOURS) -> Ints:
    """Count at (i, j) the top substitutes of group i's foods that are in group j.

    `cosines` is (foods, foods), and the groups are in sorted order.
    """
    names, group = np.unique(groups, return_inverse=True)
    swaps = np.zeros((len(names), len(names)), dtype=np.int32)
    for at, similarity in enumerate(cosines * (1 - np.eye(len(cosines)))):
        best = largest(similarity, neighbours)
        np.add.at(swaps[group[at]], group[best[similarity[best] > 0.01]], 1)
    return swaps


def _jaccard(sets: Bools, at: int) -> Floats:
    """Return the Jaccard index of each row of flags with row `at`."""
    return (sets & sets[at]).sum(axis=1) / np.maximum((sets | sets[at]).sum(axis=1), 1)


def _head_noun(name: str) -> str:
    return singular(name.partition(",")[0].rpartition(" ")[2].lower())


def _key(name: str) -> tuple[str, ...]:
    """Undo USDA's word order: 'Cheese, Cheddar' gives the same key as 'Cheddar cheese'."""
    head, *rest = name.split(",")
    return tuple(map(singular, words(" ".join([*reversed(rest), head]))))


def _quantised(vectors: Floats) -> Ints:
    """Store each vector as int8. This keeps its direction, which is all that is used."""
    peaks = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-12)
    return np.round(127 * vectors / peaks).astype(np.int8)
