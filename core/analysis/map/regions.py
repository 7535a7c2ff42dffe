"""Divide the map into regions at several scales, and name each from its members."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.cluster.vq import kmeans, vq
from scipy.sparse import csr_array

from core.analysis.substance.landscape import NO_RECORD, UNDECLARED, map_points
from core.arrays import Floats, Ints
from core.models.checkpoints import Checkpoints
from core.vocabulary.substances import Substance

REGION_COUNTS = (30, 110, 360)  # at each level, from coarse to fine
LEAST_COVERAGE = 0.3  # a region stays unnamed unless its name is true of this share of it
_ENOUGH_COVERAGE = 0.6  # below this, a second term is added to the name
_LEAST_MEMBERS = 3  # that a term must be true of
_LONGEST_TERM = 26  # characters
_WORD = re.compile(r"[^\W\d_]{3,}")
# Joining words, and the roots of taxonomies, which say nothing about a region.
_EMPTY_TERMS = frozenset({"and", "for", "from", "with", "other", "food", "matter", "substance"})


@dataclass(frozen=True, slots=True)
class MapRegion:
    """A named group of nearby substances."""

    name: str
    level: int  # 0 is the coarsest
    x: float
    y: float
    members: tuple[int, ...]  # rows of the map
    coverage: float  # the share of the members that the name is true of


@lru_cache(maxsize=4)
def map_regions(models: Checkpoints, layout: str) -> list[MapRegion]:
    """Return the named regions of one layout, coarse ones first."""
    points = map_points(models, layout)
    terms = list(map(_terms, models.substances, points["kind"], points["aisle"]))
    return named_regions(models.atlas.layouts[layout], terms, REGION_COUNTS)


def _terms(substance: Substance, kind: str, aisle: str) -> set[str]:
    """Return what can be said of a substance: its classes, kind, aisle and its name's words."""
    terms = {*substance.lineage, kind, *_WORD.findall(substance.name.lower())}
    if aisle != UNDECLARED:
        terms.add(f"{aisle.lower()} aisle")
    return {term for term in terms - _EMPTY_TERMS - {NO_RECORD} if len(term) <= _LONGEST_TERM}


def named_regions(
    points: Floats, terms: Sequence[Collection[str]], counts: Sequence[int]
) -> list[MapRegion]:
    """Cluster `points` (rows, 2) by k-means once for each of `counts`, and name the clusters.

    `terms` holds the terms that are true of each row. A cluster is named by the term with the
    best F1 score as a predictor of membership: one that is common inside it and rare outside.
    Clusters come level by level, the largest first. One that no term describes is left out.
    """
    words = sorted({term for each in terms for term in each})
    column = {word: at for at, word in enumerate(words)}
    columns = [column[term] for each in terms for term in each]
    starts = np.cumsum([0, *map(len, terms)])
    has_term = csr_array((np.ones(len(columns)), columns, starts), (len(terms), len(words)))
    totals = has_term.sum(axis=0)
    regions = []
    for level, count in enumerate(counts):
        clusters = _clusters(points, count)
        for members in sorted(clusters, key=len, reverse=True):
            chosen, described = _best_terms(has_term[members], totals)
            coverage = len(described) / len(members)
            if coverage >= LEAST_COVERAGE:
                x, y = _medoid(points[members[described]])
                name = _joined([words[at] for at in chosen])
                regions.append(MapRegion(name, level, x, y, tuple(members.tolist()), coverage))
    return regions


def _clusters(points: Floats, count: int) -> list[Ints]:
    """Return the rows of each k-means cluster, starting from a seeded choice of distinct points."""
    distinct = np.unique(points.astype(float), axis=0)
    starts = np.random.default_rng(0).permutation(distinct)[:count]
    centres = kmeans(points.astype(float), starts, thresh=1e-4 * float(points.std()))[0]
    labels = vq(points.astype(float), centres)[0]
    return [np.flatnonzero(labels == label) for label in np.unique(labels)]


def _best_terms(has_term: csr_array, totals: Floats) -> tuple[list[int], Ints]:
    """Return one or two columns that describe these rows, and the rows that they are true of."""
    size = has_term.shape[0]
    chosen: list[int] = []
    left = np.ones(size)  # 1 for each row that no chosen term is true of
    while len(chosen) < 2 and 1 - left.mean() < _ENOUGH_COVERAGE:
        inside = left @ has_term
        scores = np.where(inside >= _LEAST_MEMBERS, 2 * inside / (size + totals), 0)
        if not scores.any():
            break
        chosen.append(int(scores.argmax()))
        left *= 1 - has_term @ (np.arange(len(totals)) == chosen[-1])
    return chosen, np.flatnonzero(left == 0)


def _joined(terms: list[str]) -> str:
    """Join terms by commas. Of two such as "pork" and "pork meat", only the shorter is kept."""
    shortest = min(terms, key=len)
    return shortest if all(shortest in term for term in terms) else ", ".join(terms)


def _medoid(points: Floats) -> tuple[float, float]:
    """Return the point nearest to the median, so that a name never stands in empty space."""
    x, y = points[np.linalg.norm(points - np.median(points, axis=0), axis=1).argmin()]
    return float(x), float(y)
