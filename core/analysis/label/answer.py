"""What kind of product is this label from, is it plausible, and what does not belong on it?"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np

from core.arrays import Floats, largest
from core.errors import InputError
from core.models.checkpoints import Checkpoints
from core.models.label.flags import FlagDetector
from core.models.label.lists import CHUNK, IngredientLists
from core.models.label.model import LabelModel
from core.models.label.suspects import SuspectFeatures
from core.vocabulary.label.parser import MAX_STATEMENT, Label, parse_label
from core.vocabulary.query import plain
from core.vocabulary.shelves import SHELVES
from core.vocabulary.substances import Substance

MIN_RECOGNISED = 0.6
PLAUSIBLE = 0.5
# Reported this many times as often as declared, a substance is no ingredient, though a stray label
# may name it. Colours that are lawful only outside the US stay well below this.
REPORTED_RATIO = 100

LabelVerdict = Literal["plausible", "implausible", "unexpected ingredient", "not fully judged"]

_AISLES, _AISLE_OF_SHELF = np.unique([shelf.aisle for shelf in SHELVES], return_inverse=True)


@dataclass(frozen=True, slots=True)
class Share:
    name: str  # of a shelf or an aisle
    probability: float  # predicted share of the products with such a label


@dataclass(frozen=True, slots=True)
class Fit:
    substance: Substance
    # How many times as likely it is beside the others as on any label. None if it is not modelled,
    # or if there are no others.
    times: float | None
    declared: int
    reported: int
    unexpected: bool
    # If the model flags it: the shelf predicted from the rest, and its products that declare it.
    on_shelf: tuple[str, int] | None = None


@dataclass(frozen=True, eq=False)
class LabelAnswer:
    """The predictions for a label. After an abstention, only `label` and `reason` are set."""

    label: Label
    reason: str | None = None
    by_shelf: Floats | None = None  # in the order of SHELVES
    plausibility: float | None = None  # None for a single ingredient, or beside an adulterant
    fits: tuple[Fit, ...] = ()  # in label order
    left_out: tuple[Substance, ...] = ()  # recognised, but not read by the model

    @property
    def status(self) -> Literal["inferred", "abstained"]:
        return "abstained" if self.reason else "inferred"

    @cached_property
    def shelves(self) -> tuple[Share, ...]:
        if self.by_shelf is None:
            return ()
        return _ranked([shelf.name for shelf in SHELVES], self.by_shelf)

    @cached_property
    def aisles(self) -> tuple[Share, ...]:
        if self.by_shelf is None:
            return ()
        return _ranked(_AISLES.tolist(), np.bincount(_AISLE_OF_SHELF, self.by_shelf).clip(max=1))

    @property
    def unexpected(self) -> list[Fit]:
        """The worst first."""
        return sorted((fit for fit in self.fits if fit.unexpected), key=lambda fit: fit.times or 0)

    @property
    def worst_fit(self) -> Fit | None:
        """The first unexpected ingredient, or else the one with the lowest fit, if any has one."""
        judged = self.unexpected or [fit for fit in self.fits if fit.times is not None]
        return min(judged, key=lambda fit: fit.times or 0, default=None)

    @property
    def not_judged(self) -> list[str]:
        """The items that are not recognised, then the substances that the model cannot read."""
        names = [mention.text for mention in self.label.mentions() if not mention.substance]
        return list(dict.fromkeys([*names, *(substance.name for substance in self.left_out)]))

    @property
    def verdict(self) -> LabelVerdict:
        """A label is plausible only if every item was judged and none is unexpected."""
        if self.unexpected:
            return "unexpected ingredient"
        if self.plausibility is not None and self.plausibility < PLAUSIBLE:
            return "implausible"
        return "not fully judged" if self.plausibility is None or self.not_judged else "plausible"


def read_label(text: str, models: Checkpoints) -> Label:
    """Parse what a user typed, or refuse it."""
    if not plain(text, "statement", MAX_STATEMENT):
        raise InputError("Give an ingredient statement, such as “water, sugar, lemon juice”.")
    return parse_label(text, models.substances)


def answer_label(label: str | Label, models: Checkpoints) -> LabelAnswer:
    parsed = read_label(label, models) if isinstance(label, str) else label
    return next(answer_labels([parsed], models))


def answer_labels(labels: Sequence[Label], models: Checkpoints) -> Iterator[LabelAnswer]:
    """`answer_label` for each, in order, and much faster."""
    for start in range(0, len(labels), CHUNK):
        chunk = labels[start : start + CHUNK]
        reasons = [refusal(label, models) for label in chunk]
        readable = [label for label, reason in zip(chunk, reasons, strict=True) if not reason]
        answers = _answers(readable, models)
        for label, reason in zip(chunk, reasons, strict=True):
            yield LabelAnswer(label, reason) if reason else next(answers)


def refusal(label: Label, models: Checkpoints) -> str | None:
    """Why no prediction should be made from this label, if none should."""
    if not label.substances():
        return "No ingredient is recognised. Give a list in English, with commas between items."
    if label.recognised < MIN_RECOGNISED:
        mentions = label.mentions()
        found = sum(mention.substance is not None for mention in mentions)
        return f"Only {found} of {len(mentions)} items are recognised, too few to judge the label."
    if not modelled(label, models):
        return "US labels list none of these as ingredients, so there is nothing to compare with."
    return None


def modelled(label: Label, models: Checkpoints) -> list[int]:
    """The positions of the label's substances that the label model has learnt."""
    listed = models.model(LabelModel.load).fit.listed
    shipped = (at for at in _positions(label, models) if at < len(listed))  # not imported hazards
    return [at for at in shipped if listed[at] and not _is_hazard(at, models)]


def _is_hazard(at: int, models: Checkpoints) -> bool:
    return bool(models.records.incidents[at] > REPORTED_RATIO * models.records.products[at])


def _positions(label: Label, models: Checkpoints) -> list[int]:
    positions = (models.substances.position(each.id) for each in label.substances())
    return [at for at in positions if at is not None]


def _answers(labels: list[Label], models: Checkpoints) -> Iterator[LabelAnswer]:
    model, records = models.model(LabelModel.load), models.records
    rows = [modelled(label, models) for label in labels]
    lists = IngredientLists.of(rows)
    by_shelf = model.shelf.predict(lists)
    flags = models.model(FlagDetector.load).flags(_suspect_features(models), lists)
    judgements = _judgements([row for row in rows if len(row) > 1], model)
    for label, row, shelves, flagged in zip(labels, rows, by_shelf, flags, strict=True):
        plausibility, fits = next(judgements) if len(row) > 1 else (None, {})
        on_shelf = {}
        if flagged:
            # The others' fits, and the shelf to compare with, are judged without what is flagged.
            rest = IngredientLists.of([[at for at in row if at not in flagged]])
            fits.update(zip(rest.items.tolist(), model.fit.fits(rest).tolist(), strict=True))
            shelf = int(model.shelf.predict(rest).argmax())
            on_shelf = {
                at: (SHELVES[shelf].name, int(records.declared[at, shelf])) for at in flagged
            }
        positions, described = _positions(label, models), []
        for at in positions:
            counts = int(records.products[at]), int(records.incidents[at])
            times = math.exp(fits[at]) if at in fits else None
            unexpected = at in flagged or _is_hazard(at, models)
            described.append(
                Fit(models.substances[at], times, *counts, unexpected, on_shelf.get(at))
            )
        if any(_is_hazard(at, models) for at in positions):
            plausibility = None
        left_out = tuple(models.substances[at] for at in sorted({*positions} - {*row}))
        yield LabelAnswer(label, None, shelves, plausibility, tuple(described), left_out)


@lru_cache(maxsize=2)
def _suspect_features(models: Checkpoints) -> SuspectFeatures:
    model = models.model(LabelModel.load)
    return SuspectFeatures(model, models.records.declared, models.text_embeddings)


def _judgements(
    rows: list[list[int]], model: LabelModel
) -> Iterator[tuple[float | None, dict[int, float]]]:
    """Yield each list's plausibility, and its items' fits by position in the vocabulary."""
    lists = IngredientLists.of(rows)
    fits = model.fit.fits(lists)
    plausibilities = model.plausibility.predict(model.fit, lists, fits).tolist()
    for row, start, plausibility in zip(rows, lists.offsets, plausibilities, strict=False):
        yield plausibility, dict(zip(row, fits[start : start + len(row)].tolist(), strict=True))


def _ranked(names: list[str], probabilities: Floats) -> tuple[Share, ...]:
    values = probabilities.tolist()
    return tuple(Share(names[at], values[at]) for at in largest(probabilities, len(names)).tolist())
