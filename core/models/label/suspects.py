"""Describe the worst-fitting ingredients of a label, for the flag detector."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints, unit
from core.models.label.lists import IngredientLists
from core.models.label.model import LabelModel

SUSPECTS = 5  # only this many of a list's worst fits are examined


@dataclass(frozen=True)
class SuspectFeatures:
    """The models and counts from which the features come, in the order of the vocabulary."""

    model: LabelModel
    declared: Ints  # (substances, shelves): the products that list each substance
    text_embeddings: Floats

    def __call__(self, lists: IngredientLists) -> tuple[Ints, Floats]:
        """Return each list's worst fits (lists, SUSPECTS), and (lists, SUSPECTS, features).

        A list needs three items, and a short one repeats its best fit. No feature reads a
        suspect's place in its list.
        """
        substances, features = [], []
        for chunk in lists.chunks():
            fits = self.model.fit.fits(chunk)
            ranks = np.minimum(range(SUSPECTS), chunk.lengths[:, None] - 1)
            worst = np.lexsort((fits, chunk.owners))[chunk.offsets[:-1, None] + ranks]
            substances.append(chunk.items[worst])
            features.append(np.stack([self._of(chunk, fits, each) for each in worst.T], axis=1))
        return np.concatenate(substances), np.concatenate(features)

    def _of(self, lists: IngredientLists, fits: Floats, indices: Ints) -> Floats:
        """Describe one item of each list, given by its index in `lists.items`."""
        suspects, rest = lists.items[indices], lists.without(indices)
        network, owners = self.model.fit, rest.owners

        def summary(values: Floats) -> list[Floats]:
            mean = rest.reduce(np.add, values) / rest.lengths
            return [rest.reduce(np.minimum, values), mean, rest.reduce(np.maximum, values)]

        def products(of_rest: Floats, of_suspect: Floats) -> Floats:
            return np.einsum("ij,ij->i", of_rest[rest.items], of_suspect[suspects[owners]])

        with_suspect, without = np.delete(fits, indices), network.fits(rest)
        shelves, shares = self.model.shelf.predict(rest), self._shares[suspects]
        logarithms = np.log(shares)
        columns = [
            # Its fit, the others' fits, and what it does to them.
            fits[indices],
            *summary(with_suspect),
            *summary(without),
            *summary(without - with_suspect),
            np.log(lists.lengths),
            # How rare it and the others are.
            np.log(network.listed[suspects] + 1),
            network.candidate_bias[suspects],
            *summary(np.log(network.listed[rest.items] + 1)),
            # How often the shelves that the others suggest declare it, and how often any does.
            np.log((shelves * shares).sum(axis=1)),
            (shelves * logarithms).sum(axis=1),
            logarithms[np.arange(len(lists)), shelves.argmax(axis=1)],
            logarithms.mean(axis=1),
            logarithms.max(axis=1),
            shelves.max(axis=1),
            # A rare ingredient of a real label tends to have a relative on it.
            *summary(products(network.context, network.candidates)),
            *(column for each in self._unit_vectors for column in summary(products(each, each))),
        ]
        return np.column_stack(columns).astype(np.float32)

    @cached_property
    def _shares(self) -> Floats:
        """Smoothed shares of each shelf, whose size is taken from its commonest ingredient."""
        return ((self.declared + 0.2) / (self.declared.max(axis=0) + 20)).astype(np.float32)

    @cached_property
    def _unit_vectors(self) -> list[Floats]:
        text = self.text_embeddings[: len(self.model.fit.listed)]
        fit, bag = self.model.fit, self.model.shelf.bag
        return [unit(each) for each in (text - text.mean(axis=0), fit.candidates, fit.context, bag)]
