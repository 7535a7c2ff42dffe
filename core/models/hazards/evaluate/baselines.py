"""Simple ways to rank a product's hazard families from earlier notifications."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

from core.arrays import Floats, Ints, shares
from core.models.hazards.keyed_counts import month_index
from core.models.records.model import ImportedIncident

NEAREST = "Nearest product names"
# The first three did best on 2020 and 2021 with monthly cut-offs. The half-life is in months.
NEIGHBOURS, SHARPNESS, HALF_LIFE, SAME_ORIGIN = 1000, 3, 18, 20
_TIE = 1e-4


class EarlierNotifications:
    """Notifications as arrays with one row each. Methods take rows by their numbers."""

    def __init__(self, notifications: Sequence[ImportedIncident]) -> None:
        self.month = np.array([month_index(each.date) for each in notifications])
        self.food = np.array([each.food for each in notifications])
        self.category = np.array([each.category for each in notifications])
        origins = [(*each.origins, "")[0] for each in notifications]
        self._origin = np.unique(origins, return_inverse=True)[1]
        products = [each.product.lower() for each in notifications]
        names, self._name = np.unique(products, return_inverse=True)
        self._grams = CountVectorizer(analyzer="char_wb", ngram_range=(3, 4)).fit_transform(names)
        pairs = [(row, at) for row, each in enumerate(notifications) for at in each.substances]
        self.named = csr_array((np.ones(len(pairs)), tuple(np.array(pairs).T)))  # by position

    def counts(self, group: Ints, earlier: Ints, asked: Ints, hazards: Ints) -> Floats:
        """(asked, hazards): the earlier notifications with the asked row's value of `group`."""
        return self._by(group, earlier, asked, hazards, np.ones(len(earlier)))

    def baselines(
        self, earlier: Ints, asked: Ints, hazards: Ints
    ) -> Iterator[tuple[str, Floats, Floats | None]]:
        """Yield each method's name and scores (asked, hazards): by name, and with the origin.

        All weight recent notifications more. Those that fall back on the category are told the
        notification's own, which the model is not.
        """
        recency = 0.5 ** ((self.month[earlier].max() - self.month[earlier]) / HALF_LIFE)
        overall, by_category, same = (
            shares(self._by(group, earlier, asked, hazards, recency))
            for group in (np.zeros_like(self.month), self.category, self._name)
        )
        yield "Overall frequency", overall, None
        by_category += _TIE * overall
        yield "Category frequency", by_category, None
        yield "Same product's history", same + _TIE * by_category, None
        alone, with_origin = self._nearest_names(earlier, asked, hazards, recency)
        yield NEAREST, alone + _TIE * overall, with_origin + _TIE * overall

    def _by(
        self, group: Ints, earlier: Ints, asked: Ints, hazards: Ints, weights: Floats
    ) -> Floats:
        members = _one_hot(group[earlier], weights, group.max() + 1)[group[asked]]
        sums: Floats = (members @ self.named[earlier])[:, hazards].toarray()
        return sums

    def _nearest_names(
        self, earlier: Ints, asked: Ints, hazards: Ints, recency: Floats
    ) -> tuple[Floats, Floats]:
        """Votes of the names nearest by TF-IDF of character n-grams."""
        names, name_of = np.unique(self._name[earlier], return_inverse=True)
        tfidf = TfidfTransformer(sublinear_tf=True)
        known = tfidf.fit_transform(self._grams[names]).T.tocsr()
        similarity = (tfidf.transform(self._grams[self._name[asked]]) @ known).toarray()
        last = -min(NEIGHBOURS, len(names))
        similarity[similarity < np.partition(similarity, last)[:, [last]]] = 0
        weights = csr_array(similarity).power(SHARPNESS) @ _one_hot(name_of, recency, len(names))
        named = self.named[earlier][:, hazards]
        alone = (weights @ named).toarray()
        cells = weights.tocoo()
        cells.data *= self._origin[asked][cells.row] == self._origin[earlier][cells.col]
        return shares(alone), shares(alone + SAME_ORIGIN * (cells @ named).toarray())


def _one_hot(groups: Ints, weights: Floats, size: int) -> csr_array:
    """(size, rows): each row's weight, placed under its group."""
    return csr_array((weights, (groups, np.arange(len(groups)))), (size, len(groups)))
