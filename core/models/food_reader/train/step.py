"""The training step: build the lexicon, make examples, fit the network and calibrate it."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from core.arrays import Floats
from core.models.common.fitting import TrainingOptions
from core.models.food_catalogue.model import FoodCatalogue
from core.models.food_catalogue.train import build_catalogue
from core.models.food_reader.features import FeatureEncoder
from core.models.food_reader.labelled_names import LabelledName, name_hash, read_labelled_names
from core.models.food_reader.lexicon import UNKNOWN, Lexicon
from core.models.food_reader.mentions import ParsedName, parse_name
from core.models.food_reader.model import FoodReader
from core.models.food_reader.spelling import Speller
from core.models.food_reader.train.filler import Filler
from core.models.food_reader.train.fit import ReaderExample, fit_network
from core.models.food_reader.train.generated_names import NameGenerator
from core.models.food_reader.train.product_names import ProductName, count_words, read_product_names
from core.models.food_reader.train.public_names import collect_names
from core.models.food_reader.train.targets import GroupShares, labelled_targets
from core.models.training_context import Metrics, TrainingContext
from core.sources.foodex2 import read_foodex2

GENERATED = 110_000
DEVELOPMENT_NAMES = Path(__file__).with_name("development_names.csv")
_FEWEST_USES = 5  # of a word that gets an embedding
_AS_RECALL = 0.35  # the share of USDA's names that get a brand and packaging
_UNMATCHED_WEIGHT = 0.2  # of a name whose label or group no candidate fits, as that may be wrong

Target = tuple[ParsedName, list[bool], float]  # a name, its right candidates, and its weight


def train_food_reader(context: TrainingContext, out: Path) -> Metrics:
    """Write the FoodEx2 catalogue and the reader to `out`."""
    catalogue, seed = build_catalogue(read_foodex2(context.data)), context.options.seed
    development = read_labelled_names(DEVELOPMENT_NAMES, context.data)
    held_out = {name_hash(each.text) for each in development}
    products = read_product_names(context.data, seed)
    products = [each for each in products if name_hash(each.text) not in held_out]
    counts = count_words(context.data, products)
    lexicon = Lexicon(collect_names(context.data, catalogue, counts), counts)
    targets = training_targets(lexicon, products, GENERATED, seed)
    reader = fit_reader(catalogue, lexicon, targets, context.options)
    replace(reader, calibration=fit_calibration(reader, development)).save(out)
    return {"names": len(lexicon.entries), "examples": len(targets)}


def training_targets(
    lexicon: Lexicon, products: Sequence[ProductName], generated: int, seed: int
) -> list[Target]:
    """Targets for the real product names, and for a number of generated names."""
    speller, generator = Speller(lexicon), random.Random(seed)
    brands = sorted({"", *(each.brand for each in products)})
    filler = Filler(lexicon, brands, generator)
    parsed = []
    for product in products:
        # USDA repeats the flavour after a comma, which other lists do not.
        start, _, end = product.text.rpartition(", ")
        text = start if product.source == "usda" and end in start else product.text
        if product.brand and generator.random() < _AS_RECALL:
            text = filler.as_recall(text, product.brand)
        parsed.append(parse_name(text, lexicon, speller))
    shares = GroupShares(products, parsed)
    targets: list[Target] = []
    for product, name in zip(products, parsed, strict=True):
        if name.spellings and (right := shares.targets(name, product)):
            targets.append((name, right, _weight(name, right)))
    for each in NameGenerator(lexicon, brands, seed).names(generated):
        if (name := parse_name(each.text, lexicon, speller, each.hidden)).spellings:
            right = labelled_targets(name, each.label)
            targets.append((name, right, 1.0 if each.label == UNKNOWN else _weight(name, right)))
    return targets


def _weight(name: ParsedName, right: list[bool]) -> float:
    return _UNMATCHED_WEIGHT if right == labelled_targets(name, UNKNOWN) else 1.0


def fit_reader(
    catalogue: FoodCatalogue, lexicon: Lexicon, targets: Sequence[Target], options: TrainingOptions
) -> FoodReader:
    """A reader that is not yet calibrated."""
    uses = Counter(word for name, *_ in targets for word in name.words)
    words = tuple(sorted(word for word, count in uses.items() if count >= _FEWEST_USES))
    encoder = FeatureEncoder(lexicon, {word: at for at, word in enumerate(words, 1)})
    examples = [ReaderExample(encoder.encode(name), *rest) for name, *rest in targets]  # type: ignore[arg-type]
    network = fit_network(examples, len(words) + 1, options)
    return FoodReader(catalogue, lexicon, words, network, np.zeros(0, dtype=np.float32))


def fit_calibration(reader: FoodReader, names: Sequence[LabelledName]) -> Floats:
    """Logistic regression from the evidence for the best guess to whether it is right."""
    ranked = reader.rank([(each.text, None) for each in names])
    guessed = [
        (each.evidence[:-1], name.accepts(each.guesses[0][0].labels))
        for each, name in zip(ranked, names, strict=True)
        if each.guesses
    ]
    fitted = LogisticRegression().fit(*map(np.array, zip(*guessed, strict=True)))
    return np.append(fitted.coef_[0], fitted.intercept_).astype(np.float32)
