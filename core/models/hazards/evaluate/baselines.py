"""Simple ways to rank a product's hazards from earlier notifications."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array, vstack
from sklearn.feature_extraction.text import TfidfVectorizer

from core.arrays import Floats, Ints, shares
from core.models.records.model import ImportedIncident
from core.vocabulary.categories import CATEGORIES

NEAREST = "Nearest product names"
# These did best on 2021.
NEIGHBOURS, SHARPNESS, HALF_LIFE, SAME_ORIGIN = 300, 4, 1.5, 20
_CHUNK = 256
_TIE = 1e-4


def baselines(
    earlier: Sequence[ImportedIncident], asked: Sequence[ImportedIncident], hazards: Ints
) -> Iterator[tuple[str, Floats, Floats | None]]:
    """Each method's name, its scores from the name alone, and with the origin if it can use it.

    Category frequency is told the notification's own category, which the model is not.
    """
    named = naming(earlier, hazards)
    overall = shares(named.sum(axis=0))
    yield "Overall frequency", np.tile(overall, (len(asked), 1)), None
    categories = _one_hot([each.category for each in earlier], len(CATEGORIES))
    by_category = shares((categories.T @ named).toarray())[[each.category for each in asked]]
    by_category += _TIE * overall
    yield "Category frequency", by_category, None
    names, name_of = np.unique([each.product.lower() for each in earlier], return_inverse=True)
    by_name = _one_hot(name_of.tolist(), len(names) + 1).T.tocsr()
    row = {name: at for at, name in enumerate(names.tolist())}
    same = (by_name @ named)[[row.get(each.product.lower(), len(names)) for each in asked]]
    yield "Same product's history", same.toarray() + by_category / 2, None
    alone, with_origin = nearest_names(earlier, asked, named)
    yield NEAREST, alone + _TIE * overall, with_origin + _TIE * overall


def nearest_names(
    earlier: Sequence[ImportedIncident], asked: Sequence[ImportedIncident], named: csr_array
) -> tuple[Floats, Floats]:
    """Votes of the names nearest by character n-grams, with recent years weighted more."""
    names, name_of = np.unique([each.product.lower() for each in earlier], return_inverse=True)
    grams = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 4), sublinear_tf=True)
    known = grams.fit_transform(names).T.tocsr()
    wanted = grams.transform([each.product.lower() for each in asked])
    votes = []
    for start in range(0, len(asked), _CHUNK):
        similarity = (wanted[start : start + _CHUNK] @ known).toarray()
        least = np.partition(similarity, -min(NEIGHBOURS, len(names)))[
            :, -min(NEIGHBOURS, len(names))
        ]
        similarity[similarity < least[:, None]] = 0
        votes.append(csr_array(similarity).power(SHARPNESS))
    years = np.array([each.date.year for each in earlier])
    recency = 0.5 ** ((years.max() - years) / HALF_LIFE)
    weights = vstack(votes).tocsr() @ (_one_hot(name_of.tolist(), len(names)).T * recency)
    alone = (weights @ named).toarray()
    cells = weights.tocoo()
    origins = [(*each.origins, "")[0] for each in (*asked, *earlier)]
    codes = np.unique(origins, return_inverse=True)[1]
    cells.data = cells.data * (codes[cells.row] == codes[len(asked) + cells.col])
    return shares(alone), shares(alone + SAME_ORIGIN * (cells @ named).toarray())


def naming(notifications: Sequence[ImportedIncident], hazards: Ints) -> csr_array:
    """Which of `hazards` each notification names."""
    rows = np.repeat(np.arange(len(notifications)), [len(n.substances) for n in notifications])
    columns = np.searchsorted(hazards, [at for n in notifications for at in n.substances])
    return csr_array((np.ones(len(rows)), (rows, columns)), (len(notifications), len(hazards)))


def _one_hot(columns: list[int], width: int) -> csr_array:
    rows = np.arange(len(columns))
    return csr_array((np.ones(len(rows)), (rows, columns)), (len(rows), width))
