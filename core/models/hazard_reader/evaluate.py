"""Precision and recall of the hazard reader on 300 model-labelled texts.

`labelled_records.csv` names each text by source and reference. `hazards` lists what must be found,
parted by `|`, with equally right names parted by `/`. `also_right` lists what may be found.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from core.arrays import Ints
from core.models.common.metrics import gap_closed
from core.models.common.results import Miss, Result, ResultRow, ResultTable, Role, Score
from core.models.hazard_reader.model import HazardReader
from core.models.training_context import TrainingContext
from core.sources.incidents.rasff import read_notifications
from core.sources.incidents.recalls import read_recalls, refusal_charges
from core.vocabulary.hazards import hazards_in_subject
from core.vocabulary.substances import Substances
from core.vocabulary.tables import entries, read_table

_SOURCE_NAMES = {
    "rasff": "RASFF subjects",
    "fda": "FDA recalls",
    "fsis": "FSIS recalls",
    "cfia": "CFIA recalls",
    "refusals": "Import charges",
    "fraud_news": "Press reports",
}
_MISSES_SHOWN = 10


@dataclass(frozen=True, slots=True)
class LabelledText:
    source: str
    reference: str
    text: str
    hazards: list[set[str]]  # for each hazard, the names that are right for it
    also_right: set[str]


def labelled_texts(data: Path, substances: Substances) -> list[LabelledText]:
    """Join the labels to their texts. Names that the vocabulary has take its spelling."""
    texts = {("rasff", each.reference): each.subject for each in read_notifications(data)}
    texts |= {(each.source, each.event): each.reasons[0] for each in read_recalls(data)[::-1]}
    texts |= {("refusals", key): text for key, text in refusal_charges(data / "recalls").items()}

    def names(cell: str) -> set[str]:
        return {found.name if (found := substances.resolve(n)) else n for n in cell.split("/")}

    return [
        LabelledText(
            row["source"],
            row["reference"],
            texts[row["source"], row["reference"]],
            [names(cell) for cell in entries(row["hazards"])],
            {name for cell in entries(row["also_right"]) for name in names(cell)},
        )
        for row in read_table("labelled_records.csv", __file__)
    ]


def tally(item: LabelledText, found: Collection[str]) -> tuple[int, int, int, int]:
    """Return how many names are right, were found, how many hazards are covered, and labelled."""
    right = item.also_right.union(*item.hazards).intersection(found)
    covered = sum(not names.isdisjoint(found) for names in item.hazards)
    return len(right), len(found), covered, len(item.hazards)


def run(context: TrainingContext) -> Result:
    substances, records = context.substances, context.records
    reader = HazardReader.from_records(substances, records)
    items = labelled_texts(context.data, substances)
    hazards = {each.name for at, each in enumerate(substances) if records.is_adulterant[at]}

    def by_name(text: str) -> set[str]:
        return {each.name for each in substances.find_in(text)} & hazards

    def by_subject(text: str) -> set[str]:
        resolved = map(substances.resolve, hazards_in_subject(text))
        return {each.name for each in resolved if each} or by_name(text)

    def by_reader(text: str) -> set[str]:
        return {each.name for each in reader.read(text)}

    methods: list[tuple[str, Role, Callable[[str], set[str]]]] = [
        ("Names of reported hazards", "baseline", by_name),
        ("The words before “in”, or else those names", "baseline", by_subject),
        ("Names, cues and patterns", "ours", by_reader),
    ]
    sources = np.array([item.source for item in items])
    overall, by_source = [], []
    for name, role, method in methods:
        counts = np.array([tally(item, method(item.text)) for item in items])
        overall.append(ResultRow(name, role, _scores(counts)))
        each = {title: _f1(counts[sources == key]) for key, title in _SOURCE_NAMES.items()}
        by_source.append(ResultRow(name, role, each))
    sizes = ", ".join(f"{(sources == key).sum()} {title}" for key, title in _SOURCE_NAMES.items())
    note = (
        f"{len(items)} distinct texts, drawn at random within each source ({sizes}), with "
        f"{sum(len(item.hazards) for item in items)} hazards. They were model-labelled before the "
        "reader was written, and it was developed on other texts. One model wrote both the labels "
        "and the rules, which flatters the reader. Hazards that the vocabulary lacks count too."
    )
    return Result(
        "Hazards in free text",
        "Which hazards does a subject line, a reason for recall or a press report name? Precision "
        "is the share of the hazards found that are right, recall the share of the labelled "
        "hazards that are found, and F1 their harmonic mean.",
        [ResultTable("All sources", overall, note), ResultTable("F1 by source", by_source)],
        misses=_misses(items, by_reader),
    )


def _scores(counts: Ints) -> dict[str, Score]:
    """`counts` has a row from `tally` for each text. Intervals resample whole texts."""
    right, found, covered, labelled = counts.T.astype(float)
    none = np.zeros(len(counts))
    precision, recall = gap_closed(right, none, found), gap_closed(covered, none, labelled)
    return {"F1": _f1(counts), "Precision": precision, "Recall": recall}


def _f1(counts: Ints) -> Score:
    right, found, covered, labelled = counts.sum(axis=0).tolist()
    return Score(2 / (found / right + labelled / covered) if covered else 0.0)


def _misses(items: Sequence[LabelledText], read: Callable[[str], set[str]]) -> tuple[Miss, ...]:
    misses = []
    for item in items:
        found = read(item.text)
        right, _, covered, labelled = tally(item, found)
        if right < len(found) or covered < labelled:
            actual = ", ".join(min(names) for names in item.hazards)
            name = f"{_SOURCE_NAMES[item.source]}, {item.reference}"
            misses.append(Miss(name, ", ".join(sorted(found)) or "nothing", actual or "nothing"))
    return tuple(misses[:: max(len(misses) // _MISSES_SHOWN, 1)][:_MISSES_SHOWN])
