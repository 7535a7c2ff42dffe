"""Read the model-labelled lists of substitutes."""

from dataclasses import dataclass
from pathlib import Path

from core.vocabulary.names import read_rows
from core.vocabulary.substances import Substances


@dataclass(frozen=True, slots=True)
class SubstituteAnnotation:
    """One ingredient's labels, as positions in the vocabulary."""

    name: str
    position: int | None  # None if the vocabulary lacks it
    usable: frozenset[int]
    other_names: frozenset[int]


def read_annotations(path: Path, substances: Substances) -> list[SubstituteAnnotation]:
    """Read lines of `ingredient | substitutes | other names`, skipping names that are unknown."""

    def positions(cell: str) -> frozenset[int]:
        found = filter(None, map(substances.resolve, cell.split("; ")))
        return frozenset(at for each in found if (at := substances.position(each.id)) is not None)

    annotations = []
    for name, usable, others in read_rows(path):
        own = positions(name)
        same = positions(others) - own
        position = min(own, default=None)
        annotations.append(
            SubstituteAnnotation(name, position, positions(usable) - own - same, same)
        )
    return annotations
