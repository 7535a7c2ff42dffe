"""Train a topic gate for which only what is eaten or drunk is on topic."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd

from core.models.gate import examples as gate_examples
from core.models.gate.examples import draw, english_words, read_gate_texts, read_lines
from core.models.gate.lexicon import GateLexicon
from core.models.gate.model import TextKind, TopicGate
from core.models.gate.noise import gibberish, misspell
from core.models.gate.train import fit_network
from core.models.nutrition.dish_text import plain_name
from core.models.training_context import TrainingContext
from core.vocabulary.foods import FOODS
from core.vocabulary.names import read_rows

TEXTS = Path(__file__).parent / "dish_texts"
FALSE_REFUSALS = 0.015  # of foods in validation, misspelt ones among them
WRITTEN_COPIES = 3  # the written texts are few, and the nearest to what people type


def train_dish_gate(
    context: TrainingContext, dishes: pd.DataFrame, products: Sequence[str]
) -> TopicGate:
    """Train on the dishes' `text` column. The lexicon is counted on the `products`' names."""
    random, english = Random(context.options.seed), english_words(context.encoder)
    source = read_gate_texts(context.data, english, held_out=False)
    terms = source.names[source.names["name"].str.len() < 40]

    def named(*sources: str) -> list[str]:
        return terms["name"][terms["source"].isin(sources)].tolist()

    openings = dishes["text"].str.split(", ").str[0].tolist()
    foods = [
        *draw(random, dishes["text"].tolist(), 3000),
        *draw(random, openings, 2000),
        *draw(random, [name for name in openings if name.count(" ") < 2], 3000),
        *draw(random, named("off_categories"), 3000),
        *(misspell(random, name) for name in draw(random, openings, 400)),
        *[food.name for food in FOODS] * WRITTEN_COPIES,
        *_written("dishes.txt") * WRITTEN_COPIES,
    ]
    # The lists of substances hold foods too, such as skimmed milk.
    nouns = {name.split()[-1] for name in openings}

    def substances(*sources: str) -> list[str]:
        return [name for name in named(*sources) if name.lower().rpartition(" ")[2] not in nouns]

    general = source.general_words
    others = [
        *draw(random, general, 2500),
        *(" ".join(random.choices(general, k=random.randint(2, 4))) for _ in range(600)),
        *draw(random, substances("chebi", "mesh"), 1500),
        *draw(random, substances("efsa_param"), 800),
        *read_lines(gate_examples.TEXTS / "off_topic.txt") * WRITTEN_COPIES,
        *_written("not_dishes.txt") * WRITTEN_COPIES,
    ]
    foreign = read_lines(gate_examples.TEXTS / "foreign.txt")
    eaten = {*map(plain_name, foods), *openings}
    examples = [
        *((plain_name(text), TextKind.ON_TOPIC) for text in foods),
        *((plain_name(gibberish(random, general)), TextKind.GIBBERISH) for _ in range(1000)),
        *((text, TextKind.OFF_TOPIC) for text in map(plain_name, others) if text not in eaten),
        *((plain_name(text), TextKind.FOREIGN) for text in foreign),
    ]
    texts = [text for text, _ in examples if text]
    kinds = np.array([kind for text, kind in examples if text])

    # Words are counted on labels alone, so that a dish is as new here as one that a user types.
    lexicon = GateLexicon.count(products, [], english)
    features = np.array([lexicon.features(text) for text in texts])
    network, validation = fit_network(
        context.encoder.encode(texts), features, kinds, context.options.seed
    )
    threshold = min(np.quantile(validation[kinds == TextKind.ON_TOPIC], FALSE_REFUSALS), 0.5)
    return TopicGate(lexicon, network, np.full(2, threshold))


def _written(name: str) -> list[str]:
    return [text for row in read_rows(TEXTS / name) for text in row]
