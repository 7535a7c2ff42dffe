"""Features of a product and every hazard family, from monthly counts of past notifications.

Everything here is counted when a question is asked, so new records need no training.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Literal

import numpy as np

from core.arrays import Floats, Ints, shares, softmax, unit
from core.models.common.als import count_weights
from core.models.common.storage import Columns
from core.models.hazards import keyed_counts as keyed
from core.models.hazards.hazard_kinds import KINDS, kinds_of
from core.models.hazards.keyed_counts import ANY_HAZARD, Entries
from core.models.hazards.nearest_names import NearestNames
from core.models.hazards.notification_counts import NotificationCounts
from core.vocabulary.categories import CATEGORIES
from core.vocabulary.foods import FOODS
from core.vocabulary.places import SHELF_OF_FOOD

HALF_LIVES = (3, 12, 48)  # months: the current wave, the past year and the standing record
# A month with fewer notifications ages the earlier ones by only that fraction of a month, so that
# importing a handful of new incidents does not make all the others stale.
FULL_MONTH = 200
NAME_SHARPNESS = 2, 8  # powers of the cosine between two names
PROFILE_SHARPNESS = 6  # and of that between two foods' hazards
_SMOOTHING = 1e-3  # notifications added to a denominator
NEARNESS = 20.0  # how much more a similar food counts
TRUST, PENALTY = 4.0, 20.0  # of the collaborative filter
_CATEGORY_OF_FOOD = np.array([CATEGORIES.index(food.category) for food in FOODS])


@cache
def relatives(link: Literal["raw", "parent"]) -> Floats:
    """(foods, foods): 1 for two foods that share that link, or if either links to the other."""
    ids = np.array([food.id for food in FOODS])
    group = np.array([getattr(food, link) or "" for food in FOODS])
    direct = group[:, None] == ids
    related = direct | direct.T | ((group[:, None] == group) & (group != ""))
    return (related & (ids[:, None] != ids)).astype(np.float32)


@dataclass(frozen=True, slots=True)
class Product:
    """One question to the ranker. One with no food needs a sentence embedding."""

    wording: str  # whose words are looked up among those of notified products
    origin: str | None
    food: int | None
    vector: Floats | None = field(default=None, compare=False)


@dataclass(frozen=True)
class CountFeature:
    """For each half-life and product, the notifications that match it in one respect."""

    shares: Floats  # of those notifications that name each hazard
    totals: Floats  # how many they are; the last axis has length one


@dataclass(frozen=True)
class FittedStatistics:
    """The part of the evidence that training works out."""

    counts: NotificationCounts
    kinds: Ints  # stated, for each substance
    food_vectors: Floats
    factored: Ints  # the families that have factors
    factors: Floats


class HazardFeatures:
    """Columns are the hazard families that a notification has named, in the order of `hazards`."""

    def __init__(
        self, basis: FittedStatistics, imported: NotificationCounts, text_embeddings: Floats
    ) -> None:
        self.basis = basis
        self._tables = basis.counts, imported
        rows = self.entries([keyed.food_key(food) for food in range(len(FOODS))])
        named = rows.family != ANY_HAZARD
        self.reports: Columns = {  # "substance" is a family's position in the vocabulary
            "food": rows.key[named],
            "substance": rows.family[named],
            "month": rows.month[named],
            "year": rows.month[named] // 12 + keyed.EPOCH,
            "count": rows.count[named].astype(int),
        }
        self.hazards = np.unique(self.reports["substance"])
        self.kinds = kinds_of(self.hazards, basis.kinds, text_embeddings)
        self._text_embeddings = text_embeddings[self.hazards]
        # ANY_HAZARD indexes the last place, and takes the column after those of the hazards.
        self._column = np.full(len(text_embeddings) + 1, len(self.hazards))
        self._column[self.hazards] = np.arange(len(self.hazards))
        volume = np.bincount(rows.month[~named], rows.count[~named], keyed.MONTHS)
        elapsed = np.minimum(volume / FULL_MONTH, 1).cumsum()
        self._recency = 0.5 ** ((elapsed[-1] - elapsed) / np.array(HALF_LIVES)[:, None])
        weights = np.vstack([self._recency, np.ones(keyed.MONTHS)])
        sums = self._summed(rows, rows.key, rows.count, weights, len(FOODS))
        self.by_food, self._food_totals = sums[:-1, :, :-1].copy(), sums[:-1, :, -1:]
        self.counts = sums[-1, :, :-1]  # (foods, hazards): notifications of all time

    def entries(self, keys: Sequence[str] | Ints) -> Entries:
        """Return the shipped and imported counts under these keys, which may be hashed already."""
        hashes = keys if isinstance(keys, np.ndarray) else keyed.hashed(keys)
        parts = (vars(table.keyed.entries(hashes)).values() for table in self._tables)
        return Entries(*map(np.concatenate, zip(*parts, strict=True)))

    def knows(self, keys: Sequence[str]) -> list[bool]:
        """Return whether any notification is counted under each key."""
        return [bool(size) for size in np.bincount(self.entries(keys).key, minlength=len(keys))]

    @cached_property
    def overall(self) -> Floats:
        """(half-lives, hazards): each hazard's share of all notifications."""
        return self.by_food.sum(axis=1) / np.maximum(self._food_totals.sum(axis=1), 1e-9)

    @cached_property
    def spread(self) -> Floats:
        """The share of foods in which each hazard is recent, known, or newly arrived."""
        first = np.full(self.counts.shape, keyed.MONTHS - 1)
        cells = self.reports["food"], self._column[self.reports["substance"]]
        np.minimum.at(first, cells, self.reports["month"])
        reached = self.counts > 0
        arrivals = (recency[first] * reached for recency in self._recency[:2])
        parts = -np.expm1(-self.by_food[1]), reached, *arrivals
        return np.array([part.mean(axis=0) for part in parts], dtype=np.float32)

    @cached_property
    def of_kind(self) -> Floats:
        """(hazards, kinds): 1 where a hazard is of a kind."""
        return np.eye(len(KINDS), dtype=np.float32)[self.kinds]

    def likeness(self, products: Sequence[Product]) -> Floats:
        """How much each other food resembles each product; a row sums to one."""
        vectors = self.basis.food_vectors
        own = [p.vector if p.food is None else vectors[p.food] for p in products]
        similarity = np.array(own) @ vectors.T
        return softmax(np.where(_named(products) > 0, -np.inf, NEARNESS * similarity))

    def sides(self, products: Sequence[Product]) -> dict[str, CountFeature]:
        """Hazard shares among the notifications that match each product in each respect."""
        named, alike = _named(products), self.likeness(products)
        foods = np.where(named.any(axis=1, keepdims=True), named, alike)
        evened = 1 / np.sqrt(1 + self._food_totals[-1, :, 0])  # or one big food would decide
        stems = [keyed.product_words(product.wording) for product in products]
        category = (foods @ np.eye(len(CATEGORIES))[_CATEGORY_OF_FOOD]).argmax(axis=1)
        categories = dict(zip(products, category.tolist(), strict=True))

        def by_origin(key: Callable[[Product, str], str]) -> CountFeature:
            return self._keyed([[key(p, p.origin)] if p.origin else [] for p in products])

        own, (near, nearest) = self._pooled(named), self._votes(stems)
        profile = unit(np.sqrt(own.shares[-1] + near.shares[-1]))
        same_hazards = (profile @ self._profiles.T) ** PROFILE_SHARPNESS * (1 - named)
        return {
            "food": own,
            "raw commodity": self._pooled(foods @ relatives("raw") * evened),
            "parent": self._pooled(foods @ relatives("parent") * evened),
            "similar": self._pooled(alike * evened),
            "similar hazards": self._pooled(same_hazards * evened),
            "shelf": _grouped(foods, *self._shelves),
            "category": _grouped(foods, *self._categories),
            "words": self._keyed(list(map(keyed.word_keys, stems))),
            "pairs": self._keyed(list(map(keyed.pair_keys, stems))),
            "near names": near,
            "nearest names": nearest,
            "origin": by_origin(lambda _, origin: keyed.origin_key(origin)),
            "category from origin": by_origin(
                lambda p, origin: keyed.category_key(categories[p], origin)
            ),
            "food from origin": by_origin(
                lambda p, origin: "" if p.food is None else keyed.food_key(p.food, origin)
            ),
        }

    def collaborative(self, products: Sequence[Product]) -> Floats:
        """Each food's factors are solved afresh from today's counts (thesis Eq. 4.1)."""
        scores = np.zeros((len(products), len(self.hazards)), dtype=np.float32)
        factors = self._factors
        shared = factors.T @ factors + PENALTY * np.eye(factors.shape[1])
        for food in {product.food for product in products} - {None}:
            seen = np.flatnonzero(self.counts[food])
            weights = count_weights(self.counts[food, seen].astype(int), TRUST)
            normal = shared + (factors[seen].T * (weights - 1)) @ factors[seen]
            solved = np.linalg.solve(normal, weights @ factors[seen]).astype(np.float32)
            scores[[product.food == food for product in products]] = factors @ solved
        return scores

    def resembling(self, profiles: Floats) -> Floats:
        """The cosine between each hazard's text embedding and each hazard profile's mean."""
        return (shares(np.sqrt(profiles)) @ self._text_embeddings) @ self._text_embeddings.T

    @cached_property
    def _factors(self) -> Floats:
        factors = np.zeros((len(self._column), self.basis.factors.shape[1]), dtype=np.float32)
        factors[self.basis.factored] = self.basis.factors
        return factors[self.hazards]

    @cached_property
    def _profiles(self) -> Floats:
        return unit(np.sqrt(self.by_food[-1]))

    @cached_property
    def _shelves(self) -> tuple[Floats, CountFeature]:
        return self._groups(SHELF_OF_FOOD)

    @cached_property
    def _categories(self) -> tuple[Floats, CountFeature]:
        return self._groups(_CATEGORY_OF_FOOD)

    @cached_property
    def _names(self) -> NearestNames:
        return NearestNames([table.names for table in self._tables])

    def _summed(
        self, rows: Entries, groups: Ints, values: Floats | Ints, by_month: Floats, size: int
    ) -> Floats:
        """Add up a value for each row by group and hazard, under each weighting of the months.

        Returns (weightings, `size`, hazards + 1). The last column is for all notifications.
        """
        width = len(self.hazards) + 1
        cells = groups * width + self._column[rows.family]
        sums = [np.bincount(cells, values * each[rows.month], size * width) for each in by_month]
        return np.array(sums, dtype=np.float32).reshape(len(by_month), size, width)

    def _pooled(self, foods: Floats) -> CountFeature:
        """The notifications of several foods, each with the weight that a product gives it."""
        totals = foods @ self._food_totals
        return CountFeature(foods @ self.by_food / (totals + 0.01), totals)

    def _groups(self, group_of_food: Ints) -> tuple[Floats, CountFeature]:
        """Return which group each food is in (foods, groups), and each group's notifications."""
        member = np.eye(group_of_food.max() + 1, dtype=np.float32)[group_of_food]
        return member, self._pooled(member.T)

    def _keyed(self, keys: list[list[str]]) -> CountFeature:
        """A weighted mean over each product's keys, in which a rarer key counts for more."""
        owners = np.repeat(np.arange(len(keys)), [len(own) for own in keys])
        rows = self.entries([key for own in keys for key in own])
        recent = rows.count * self._recency[-1][rows.month] * (rows.family == ANY_HAZARD)
        sizes = np.bincount(rows.key, recent, len(owners))
        weights = (sizes > 0) / (sizes + 1) / np.sqrt(sizes + 3)
        weights /= np.bincount(owners, weights)[owners] + 1e-20
        return self._weighted(rows, owners, weights, len(keys))

    def _votes(self, stems: Sequence[Sequence[str]]) -> list[CountFeature]:
        """The notifications of the nearest names, weighted by each power of their similarity."""
        keys, similarities = zip(*map(self._names.search, stems), strict=True)
        owners = np.repeat(np.arange(len(stems)), [len(own) for own in keys])
        rows, similarity = self.entries(np.concatenate(keys)), np.concatenate(similarities)
        return [self._weighted(rows, owners, similarity**n, len(stems)) for n in NAME_SHARPNESS]

    def _weighted(self, rows: Entries, owners: Ints, weights: Floats, size: int) -> CountFeature:
        """Pool the rows. `owners` and `weights` give each key's product, and its weight there."""
        values = rows.count * weights[rows.key]
        sums = self._summed(rows, owners[rows.key], values, self._recency, size)
        return CountFeature(sums[..., :-1] / (sums[..., -1:] + _SMOOTHING), sums[..., -1:])


def _grouped(foods: Floats, member: Floats, groups: CountFeature) -> CountFeature:
    weights = foods @ member
    return CountFeature(weights @ groups.shares, weights @ groups.totals)


def _named(products: Sequence[Product]) -> Floats:
    foods = np.array([-1 if product.food is None else product.food for product in products])
    return (foods[:, None] == np.arange(len(FOODS))).astype(np.float32)
