"""Substitutes from one diary's own meals (Achananuparp and Weber 2016, sections 2 and 3.3).

A diary is far smaller than the paper's, so all wordings and preparations of a food are pooled,
an entry outside the taxonomy is kept under its own words, and name similarity is half of the score.
The paper also offers toast for bacon, since both go with coffee; here such pairs are left out.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.errors import InputError
from core.models.common.encoder import Encoder
from core.models.meals.model import Texts
from core.models.meals.salient_features import described, family

MIN_MEALS = 30  # of two or more foods
MIN_TIMES = 3  # such meals that hold a food
MIN_FOODS = 6
ALONGSIDE = 0.2  # of the rarer food's meals; two foods that share more go together
MAX_FOODS = 2000  # the commonest


@dataclass(frozen=True)
class DiaryModel:
    """The foods of one diary, with the contexts computed from its meals."""

    names: Texts  # the commonest wording of each food, commonest food first
    families: Texts
    times: Ints  # for each food, the meals that hold it and another food
    meals: int  # the number of meals of two or more foods
    association: Floats  # PPMI
    alongside: Bools  # pairs that are eaten together, and so do not replace each other
    contexts: Floats
    text_embeddings: Floats

    @classmethod
    def fit(cls, meals: Sequence[Sequence[str]], encoder: Encoder) -> Self:
        """Fit to meals, each a list of entries. Raises InputError if the diary is too small."""
        from core.models.meals import meal_contexts

        entries = Counter(entry for meal in meals for entry in meal)
        families = {entry: family(entry) for entry in entries}
        shared = [foods for meal in meals if len(foods := {families[each] for each in meal}) > 1]
        if len(shared) < MIN_MEALS:
            raise InputError(
                f"This diary is too small to learn from: it needs {MIN_MEALS} meals of two or more "
                f"foods, with a row for each food and its date and meal, and it has {len(shared)}."
            )
        times = Counter(food for meal in shared for food in meal)
        common = (food for food in times if times[food] >= MIN_TIMES)
        kept = sorted(common, key=lambda food: (-times[food], food))[:MAX_FOODS]
        if len(kept) < MIN_FOODS:
            raise InputError(
                f"This diary repeats too few foods to learn from: it needs {MIN_FOODS} that are "
                f"each eaten with others {MIN_TIMES} times or more, and it has {len(kept)}."
            )
        wordings = defaultdict[str, Counter[str]](Counter)
        for entry, count in sorted(entries.items()):
            wordings[families[entry]][described(entry)] += count
        names = [wordings[food].most_common(1)[0][0] for food in kept]
        together = meal_contexts.pair_counts(meal_contexts.incidence(shared, kept))
        association = meal_contexts.ppmi(together)
        counts, dense = np.array([times[food] for food in kept]), association.toarray()
        often = together.toarray() > np.maximum(ALONGSIDE * np.minimum.outer(counts, counts), 1)
        return cls(
            np.array(names),
            np.array(kept),
            counts,
            len(shared),
            dense,
            often & (dense > 0),
            meal_contexts.context_vectors(meal_contexts.svd_rows(association)),
            encoder.encode(names),
        )

    def scores(self, at: int) -> Floats:
        """Score each food (foods,) as a substitute for food `at`, by the mean of two cosines.

        The score is zero for a food that is eaten with it, or that shares no companion with it.
        """
        both = (
            self.contexts @ self.contexts[at] + self.text_embeddings @ self.text_embeddings[at]
        ) / 2
        return np.where(
            (self.association @ self.association[at] > 0) & ~self.alongside[at], both, 0
        )

    def companions(self, at: int, other: int, count: int) -> list[str]:
        """Name up to `count` foods that are most strongly associated with both of these."""
        both = self.association[at] * self.association[other]
        best = np.argsort(-both, kind="stable")[:count]
        return self.names[best[both[best] > 0]].tolist()
