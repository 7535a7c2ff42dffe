"""Run the place models on substances' embeddings, several substances at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from core.analysis.substance.identify import Subject
from core.arrays import Floats
from core.models.checkpoints import Checkpoints
from core.vocabulary.hazard_families import family_position

BLOCK = 8  # substances in one matrix product


@dataclass(frozen=True, slots=True)
class ModelOutputs:
    """What the models make of one embedding, before any record or observation is counted."""

    shelves: Floats  # (shelves,) shares
    foods: Floats  # (foods,) shares
    similarity: Floats  # (substances,) cosines to the known substances


def model_outputs(
    subjects: Sequence[Subject], models: Checkpoints
) -> Iterator[ModelOutputs | None]:
    """Yield the outputs for each subject in order, or None for one that has no embedding.

    Most of the time goes on reading the weights from memory, which a block of subjects shares. A
    short block is padded with zeros, because the last digits of a matrix product depend on its
    shape, and a substance should get the same figures alone as in a batch.
    """
    for start in range(0, len(subjects), BLOCK):
        block = subjects[start : start + BLOCK]
        own, for_foods = np.zeros((2, BLOCK, models.text_embeddings.shape[1]), dtype=np.float32)
        for row, subject in enumerate(block):
            if subject.vector is not None:
                own[row] = for_foods[row] = subject.vector
            if subject.position is not None:
                for_foods[row] = models.text_embeddings[reported_under(subject.position, models)]
        shelves = models.shelf_model.predict(own, _name_embeddings(block, models))
        foods = models.food_model.predict(for_foods)
        similarity = own @ models.text_embeddings.T
        for row, subject in enumerate(block):
            outputs = ModelOutputs(shelves[row], foods[row], similarity[row])
            yield None if subject.vector is None else outputs


def _name_embeddings(block: Sequence[Subject], models: Checkpoints) -> Floats | None:
    """Embed the words and classes of each name, as (BLOCK, dimensions), for the shelf model."""
    if not (names := models.shelf_model.names):
        return None
    embedded = np.zeros((BLOCK, names.vectors.shape[1]), dtype=np.float32)
    for row, subject in enumerate(block):
        if subject.position is not None and names.knows(subject.position):
            embedded[row] = names.of_known([subject.position])
        elif subject.vector is not None and subject.query.name:
            embedded[row] = names.of_name(subject.name, models.glossary)
    return embedded


def reported_under(position: int, models: Checkpoints) -> int:
    """Return the substance's position, or its hazard family's if only that has incidents.

    MOAH has none, since authorities report it as mineral oil.
    """
    if models.records.incidents[position]:
        return position
    family = family_position(position, models.substances)
    return family if models.records.incidents[family] else position
