"""Count the families of method that the fraud literature names. None of its text ships."""

import re
from collections import Counter
from pathlib import Path

from core.models.methods.model import Methods
from core.models.training_context import Metrics, TrainingContext
from core.vocabulary.names import read_rows

_FAMILIES = [
    (name, re.compile(pattern))
    for name, pattern in read_rows(Path(__file__).with_name("method_families.txt"))
]


def method_families(text: str) -> list[str]:
    found = []
    for name, pattern in _FAMILIES:
        text, matches = pattern.subn(" ", text)
        if matches:
            found.append(name)
    return found


def count_methods(context: TrainingContext, out: Path) -> Metrics:
    records = context.incidents.dropna(subset=["method", "food"])
    families = [method_families(text) for text in records["method"]]
    counts = Counter(
        (substance, food, family)
        for substance, food, named in zip(
            records["substance"], records["food"], families, strict=True
        )
        for family in named
    )
    Methods(counts).save(out)
    return {"records": len(records), "records with a family": sum(map(bool, families))}
