"""Features of a product and every reported hazard, from counts of past notifications.

Everything here is counted when a question is asked, so new records need no training.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Literal

import numpy as np

from core.arrays import Floats, Ints, shares, softmax
from core.models.common.als import count_weights
from core.models.common.storage import Columns
from core.models.hazards import keyed_counts as keyed
from core.models.hazards.hazard_kinds import KINDS, kinds_of
from core.models.hazards.keyed_counts import KeyedCounts
from core.vocabulary.categories import CATEGORIES
from core.vocabulary.foods import FOODS
from core.vocabulary.places import SHELF_OF_FOOD

# Age is measured in later reports, not by the calendar, so that importing a handful of new
# incidents does not make all the others stale.
REPORTS_A_YEAR = 4500
HALF_LIVES = (0.6, 4.0)  # in such years: the current wave, and the standing record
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

    counts: KeyedCounts
    kinds: Ints  # stated, for each substance
    food_vectors: Floats
    factored: Ints  # the substances that have factors
    factors: Floats


class HazardFeatures:
    """Hazards are columns, in the order of `hazards`: whatever a notification has named."""

    def __init__(
        self,
        basis: FittedStatistics,
        reports: Columns,
        text_embeddings: Floats,
        imported: KeyedCounts,
    ) -> None:
        self.basis = basis
        self._tables = basis.counts, imported
        self.reports = {name: column[~reports["literature"]] for name, column in reports.items()}
        self.hazards, self._columns = np.unique(self.reports["substance"], return_inverse=True)
        self.kinds = kinds_of(self.hazards, basis.kinds, text_embeddings)
        self._text_embeddings = text_embeddings[self.hazards]
        # Column 0 is for notifications, and a last one takes what the records no longer hold.
        self._place = np.full(len(text_embeddings) + 2, len(self.hazards) + 1)
        self._place[[0, *(self.hazards + 1)]] = np.arange(len(self.hazards) + 1)
        years = keyed.year_index(self.reports["year"])
        volume = np.bincount(years, self.reports["count"], minlength=256)
        age = (volume.sum() - volume.cumsum()) / REPORTS_A_YEAR
        self._weights = 0.5 ** (age / np.array(HALF_LIVES)[:, None])
        self.by_food = np.stack([self._by_food(weights[years]) for weights in self._weights])
        self.counts = self._by_food(np.ones(len(years)))
        every_food = [keyed.food_key(food) for food in range(len(FOODS))]
        totals = self.totals(every_food, self._weights)
        self._food_totals = np.maximum(totals, self.by_food.max(axis=2))[..., None]

    def totals(self, keys: Sequence[str], weights: Floats) -> Floats:
        """Notifications under each key, for each row of weights by year."""
        place = np.minimum(self._place, 1)
        shipped, imported = (t.weighed(keyed.hashed(keys), weights, place) for t in self._tables)
        return (shipped + imported)[..., 0]

    def knows(self, keys: Sequence[str]) -> list[bool]:
        shipped, imported = (table.has(keyed.hashed(keys)) for table in self._tables)
        return [first or second for first, second in zip(shipped, imported, strict=True)]

    @cached_property
    def overall(self) -> Floats:
        return self.by_food.sum(axis=1) / np.maximum(self._food_totals.sum(axis=1), 1e-9)

    @cached_property
    def spread(self) -> Floats:
        """The share of foods that each hazard has reached: lately, and ever."""
        lately = -np.expm1(-self.by_food[0])
        return np.array([lately.mean(axis=0), (self.counts > 0).mean(axis=0)], dtype=np.float32)

    @cached_property
    def of_kind(self) -> Floats:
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
        stems = {product: keyed.product_words(product.wording) for product in products}
        category = (foods @ np.eye(len(CATEGORIES))[_CATEGORY_OF_FOOD]).argmax(axis=1)
        categories = dict(zip(products, category.tolist(), strict=True))

        def by_words(keys: Callable[[list[str]], list[str]]) -> CountFeature:
            return self._keyed([keys(stems[product]) for product in products])

        def by_origin(key: Callable[[Product, str], str]) -> CountFeature:
            return self._keyed([[key(p, p.origin)] if p.origin else [] for p in products])

        return {
            "food": self._pooled(named),
            "raw commodity": self._pooled(foods @ relatives("raw") * evened),
            "parent": self._pooled(foods @ relatives("parent") * evened),
            "similar": self._pooled(alike * evened),
            "shelf": self._grouped(foods, SHELF_OF_FOOD),
            "category": self._grouped(foods, _CATEGORY_OF_FOOD),
            "words": by_words(keyed.word_keys),
            "pairs": by_words(keyed.pair_keys),
            "stems": by_words(keyed.stem_keys),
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
        """The cosine between each hazard's meaning and the mean of each profile of hazards."""
        return (shares(np.sqrt(profiles)) @ self._text_embeddings) @ self._text_embeddings.T

    @cached_property
    def _factors(self) -> Floats:
        factors = np.zeros((len(self._place), self.basis.factors.shape[1]), dtype=np.float32)
        factors[self.basis.factored] = self.basis.factors
        return factors[self.hazards]

    def _by_food(self, weights: Floats) -> Floats:
        counts = np.zeros((len(FOODS), len(self.hazards)), dtype=np.float32)
        weighted = (weights * self.reports["count"]).astype(np.float32)
        np.add.at(counts, (self.reports["food"], self._columns), weighted)
        return counts

    def _pooled(self, foods: Floats) -> CountFeature:
        """The notifications of several foods, each with the weight that a product gives it."""
        totals = foods @ self._food_totals
        return CountFeature(foods @ self.by_food / (totals + 0.01), totals)

    def _grouped(self, foods: Floats, group_of_food: Ints) -> CountFeature:
        member = np.eye(group_of_food.max() + 1, dtype=np.float32)[group_of_food]
        groups, weights = self._pooled(member.T), foods @ member
        return CountFeature(weights @ groups.shares, weights @ groups.totals)

    def _keyed(self, keys: list[list[str]]) -> CountFeature:
        """A weighted mean over each product's keys, in which a rarer key counts for more."""
        owners = np.repeat(np.arange(len(keys)), [len(own) for own in keys])
        distinct, at = np.unique(keyed.hashed(k for own in keys for k in own), return_inverse=True)
        sums = self._tables[0].weighed(distinct, self._weights, self._place)
        if len(self._tables[1].keys):
            sums += self._tables[1].weighed(distinct, self._weights, self._place)
        counts, totals = sums[..., 1:-1], sums[..., :1]
        weights = np.zeros((len(keys), len(distinct)), dtype=np.float32)
        sizes = totals[-1, at, 0]
        weights[owners, at] = 1 / (sizes + 1) / np.sqrt(sizes + 3)
        pooled = weights @ totals
        scale = (weights * (totals[-1, :, 0] > 0)).sum(axis=1, keepdims=True)
        return CountFeature(weights @ counts / (pooled + 1e-20), pooled / (scale + 1e-20))


def _named(products: Sequence[Product]) -> Floats:
    foods = np.array([-1 if product.food is None else product.food for product in products])
    return (foods[:, None] == np.arange(len(FOODS))).astype(np.float32)
