"""What the topic gate refuses among held-out texts, beside a nearest-substance baseline."""

from itertools import cycle
from pathlib import Path
from random import Random

import numpy as np

from core.arrays import Bools, Floats
from core.models.common.encoder import SentenceEncoder
from core.models.common.metrics import mean_score
from core.models.common.results import Result, ResultRow, ResultTable, Role
from core.models.gate.examples import (
    draw,
    draw_descriptions,
    draw_names,
    english_words,
    is_held_out,
    opening,
    read_gate_texts,
    read_lines,
    training_examples,
)
from core.models.gate.model import TextKind, TopicGate
from core.models.gate.noise import gibberish
from core.models.training_context import TrainingContext

ABSTENTION_TEXTS = Path(__file__).parent / "abstention_texts"  # all model-written
ON_TOPIC_SETS = ("substance names", "substance descriptions", "typed descriptions and news")


def run(context: TrainingContext) -> Result:
    """Measure the share of each test set that the gate and the baseline refuse."""
    gate = measure_abstention(TopicGate.load(context.folder), context.data, SentenceEncoder())
    baseline = measure_baseline(context.data, context.encoder, context.options.seed)

    def table(title: str, sets: list[str], note: str) -> ResultTable:
        def row(name: str, role: Role, refused: dict[str, Bools]) -> ResultRow:
            return ResultRow(
                name, role, {each.capitalize(): mean_score(refused[each]) for each in sets}
            )

        sizes = ", ".join(f"{len(gate[each]):,}" for each in sets)
        rows = [
            row("Distance to the nearest substance", "baseline", baseline),
            row("Topic gate", "ours", gate),
        ]
        return ResultTable(title, rows, f"{sizes} texts. {note}")

    return Result(
        "Abstention",
        "How often is nonsense refused, and how often is a real substance refused by mistake? "
        "Every figure is the share of texts refused.",
        [
            table(
                "Should be refused",
                [name for name in gate if name not in ON_TOPIC_SETS],
                "The off-topic names and paragraphs are model-written and the gibberish is "
                "generated, as in training, so those rates are probably optimistic. The leads are "
                "real Wikipedia text, model-labelled as off topic, and many have a food's name as "
                "their title. The last set adds a model-written sentence on a food to each.",
            ),
            table(
                "Should be answered",
                list(ON_TOPIC_SETS),
                "Lower is better. Names and descriptions are held out from the taxonomies, "
                "though their synonyms may be in the training set; the typed descriptions are "
                "model-written.",
            ),
        ],
    )


def held_out_sets(data: Path, encoder: SentenceEncoder) -> dict[str, list[str]]:
    """Return the test texts by name. `ON_TOPIC_SETS` should be answered, and the others refused."""
    random = Random(0)
    source = read_gate_texts(data, english_words(encoder), held_out=True)
    noise = [gibberish(random, source.general_words) for _ in range(10_000)]
    remarks = read_lines(ABSTENTION_TEXTS / "food_remarks.txt")
    return {
        "substance names": draw_names(random, source, 1000),
        "substance descriptions": draw_descriptions(random, source, 300),
        "typed descriptions and news": read_lines(ABSTENTION_TEXTS / "typed_descriptions.txt"),
        "gibberish": draw(random, [text for text in noise if is_held_out(text)], 300),
        "general words": draw(random, source.general_words, 500),
        "off-topic names": read_lines(ABSTENTION_TEXTS / "off_topic_names.txt"),
        "off-topic paragraphs": read_lines(ABSTENTION_TEXTS / "off_topic_paragraphs.txt"),
        "encyclopedia leads": source.off_topic_leads,
        "leads that mention a food": [
            f"{opening(lead, 40).rstrip('.')}. {remark}"
            for lead, remark in zip(source.off_topic_leads, cycle(remarks))
        ],
    }


def measure_abstention(gate: TopicGate, data: Path, encoder: SentenceEncoder) -> dict[str, Bools]:
    """Return, for each test set, whether the gate refuses each text."""
    return {
        name: np.array(
            [
                gate.refusal(*pair) is not None
                for pair in zip(texts, encoder.encode(texts), strict=True)
            ],
            dtype=bool,
        )
        for name, texts in held_out_sets(data, encoder).items()
    }


def measure_baseline(data: Path, encoder: SentenceEncoder, seed: int) -> dict[str, Bools]:
    """Return the refusals of a threshold on the cosine to the nearest on-topic training text.

    The threshold is the one with the best balanced accuracy on the gate's training texts.
    """
    english = english_words(encoder)
    source = read_gate_texts(data, english, held_out=False)
    examples = training_examples(Random(seed), source, english)
    vectors = encoder.encode([example.text for example in examples])
    on_topic = np.array([example.kind is TextKind.ON_TOPIC for example in examples])
    cosines = vectors @ vectors[on_topic].T
    cosines[on_topic, np.arange(on_topic.sum())] = -1  # a text is not its own neighbour
    threshold = best_threshold(cosines.max(axis=1), on_topic)
    return {
        name: (encoder.encode(texts) @ vectors[on_topic].T).max(axis=1) < threshold
        for name, texts in held_out_sets(data, encoder).items()
    }


def best_threshold(scores: Floats, on_topic: Bools) -> float:
    """Return the score below which refusing gives the best balanced accuracy."""
    wrongly, rightly = (
        np.searchsorted(np.sort(scores[side]), scores) / side.sum()
        for side in (on_topic, ~on_topic)
    )
    return float(scores[np.argmax(rightly - wrongly)])
