"""Train the gate that tells dishes from other names."""

from collections import Counter
from collections.abc import Sequence
from random import Random

import numpy as np
import pandas as pd

from core.models.gate import examples as gate_examples
from core.models.gate.examples import GateExample, draw, english_words, read_gate_texts, read_lines
from core.models.gate.lexicon import GateLexicon
from core.models.gate.model import TextKind, TopicGate
from core.models.gate.noise import gibberish, misspell
from core.models.gate.train import fit_network
from core.models.nutrition.dataset import TEXTS
from core.models.nutrition.dish_gate import DishGate, head_inputs
from core.models.nutrition.dish_text import head_word, plain_name
from core.models.training_context import TrainingContext
from core.vocabulary.foods import FOODS
from core.vocabulary.names import read_rows

FALSE_REFUSALS = 0.015  # of foods in validation, misspelt ones among them
WRITTEN_COPIES = 3  # the written texts are few, and the nearest to what people type
COMPOUNDS = 6  # for each listed noun


def train_dish_gate(
    context: TrainingContext, examples: Sequence[GateExample], products: Sequence[str]
) -> DishGate:
    """Train on the `examples`. The lexicon is counted on the `products`' names."""
    texts = [example.text for example in examples]
    kinds = np.array([example.kind for example in examples])
    # Words are counted on labels alone, so that a dish is as new here as one that a user types.
    heads = map(head_word, products)
    lexicon = GateLexicon.count(products, heads, english_words(context.encoder))
    head_vectors, head_features = head_inputs(texts, lexicon, context.encoder)
    network, validation = fit_network(
        np.hstack([context.encoder.encode(texts), head_vectors]),
        np.hstack([head_features, np.array(list(map(lexicon.features, texts)))]),
        kinds,
        context.options.seed,
    )
    threshold = min(np.quantile(validation[kinds == TextKind.ON_TOPIC], FALSE_REFUSALS), 0.5)
    return DishGate(TopicGate(lexicon, network, np.full(2, threshold)))


def dish_gate_examples(
    context: TrainingContext, dishes: pd.DataFrame, products: Sequence[str]
) -> list[GateExample]:
    """Build plain names of every `TextKind`, with the dishes' `text` column among the foods."""
    random = Random(context.options.seed)
    source = read_gate_texts(context.data, english_words(context.encoder), held_out=False)
    terms = source.names[source.names["name"].str.len() < 40]

    def named(*sources: str) -> list[str]:
        return terms["name"][terms["source"].isin(sources)].tolist()

    openings = dishes["text"].str.split(", ").str[0].tolist()
    short = [name for name in openings if name.count(" ") < 2]
    nouns = Counter(name.split()[-1] for name in openings)
    # Drawn as often as dishes end in them, so that "chicken" is commoner than "quince".
    food_words = [word for word, count in nouns.items() for _ in range(min(count, 30))]

    def compounds(heads: Sequence[str]) -> list[str]:
        return [f"{random.choice(random.choice([food_words, short]))} {head}" for head in heads]

    foods = [
        *draw(random, dishes["text"].tolist(), 3000),
        *draw(random, openings, 2000),
        *draw(random, short, 3000),
        *draw(random, named("off_categories"), 3000),
        *draw(random, [name for name in products if name.count(" ") in (1, 2)], 1500),
        *(misspell(random, name) for name in draw(random, openings, 400)),
        *dishes["text"][dishes["source"] == "written"],
        *compounds(read_written("serving_nouns.txt") * COMPOUNDS),
        *[food.name for food in FOODS] * WRITTEN_COPIES,
        *read_written("dishes.txt") * WRITTEN_COPIES,
    ]

    def substances(*sources: str) -> list[str]:
        # The lists of substances hold foods too, such as skimmed milk.
        return [name for name in named(*sources) if name.lower().rpartition(" ")[2] not in nouns]

    general = source.general_words
    others = [
        *draw(random, general, 2500),
        *(" ".join(random.choices(general, k=random.randint(2, 4))) for _ in range(600)),
        *compounds(read_written("inedible_nouns.txt") * COMPOUNDS + draw(random, general, 500)),
        *draw(random, substances("chebi", "mesh"), 1500),
        *draw(random, substances("efsa_param"), 800),
        *read_lines(gate_examples.TEXTS / "off_topic.txt") * WRITTEN_COPIES,
        *read_written("not_dishes.txt") * WRITTEN_COPIES,
    ]
    eaten = {*map(plain_name, foods), *openings}
    texts = {
        TextKind.ON_TOPIC: foods,
        TextKind.GIBBERISH: [gibberish(random, general) for _ in range(1000)],
        TextKind.OFF_TOPIC: [text for text in others if plain_name(text) not in eaten],
        TextKind.FOREIGN: read_lines(gate_examples.TEXTS / "foreign.txt"),
    }
    return [
        GateExample(text, kind)
        for kind, group in texts.items()
        for text in map(plain_name, group)
        if text
    ]


def read_written(name: str) -> list[str]:
    """Return every text in one of the files of `TEXTS`."""
    return [text for row in read_rows(TEXTS / name) for text in row]
