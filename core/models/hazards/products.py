"""Turn readings into the ranker's questions, or say why a name gets no prediction."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, largest, unit
from core.models.common.encoder import Encoder
from core.models.food_reader.reading import FoodReading
from core.models.gate.model import TextKind, TopicGate
from core.models.hazards.features import HazardFeatures, Product
from core.models.hazards.keyed_counts import product_words, word_keys
from core.models.records.model import Records
from core.vocabulary.foods import resolve_food
from core.vocabulary.places import FOOD_POSITION
from core.vocabulary.substances import Substances

NOT_A_FOOD = "This does not seem to be a food or packaging, so there is no prediction."
A_HAZARD = "This {} a chemical or hazard, not a food: look it up as a substance."
A_CODE = "This reads as a code, so there is no prediction: give the food's name."
_WORTH_LEANING_ON = 0.2  # a guess with less confidence says less than the name's sentence embedding
_VOTERS, _VOTING = 7, 0.45  # the nearest substances, and the cosine from which each votes


def is_hazard(reading: FoodReading, substances: Substances, records: Records) -> bool:
    """Whether the whole name is that of a reported chemical or organism, as "butter yellow" is."""
    substance = substances.resolve(reading.text)
    if not substance or substance.e_number or resolve_food(reading.text):
        return False
    position = substances.position(substance.id)
    return bool(records.is_adulterant[position] and (substance.cas or not reading.foods))


def known_products(reading: FoodReading) -> list[Product]:
    """A question for each of the reading's foods, with no origin.

    The reading's own words lead, so that an abbreviated or foreign name finds English records.
    A synonym adds none, so that prawns and shrimp get one answer.
    """
    wording = reading.name if resolve_food(reading.text) else f"{reading.name} {reading.text}"
    return [Product(wording, None, FOOD_POSITION[food.id]) for food in reading.foods]


def products_of(
    readings: Sequence[FoodReading], food_vectors: Floats, encoder: Encoder
) -> list[list[Product]]:
    """For each reading, a question for each of its foods, with no origin.

    A name with no food is one question, with the embedding of its guesses or else of its text.
    Only then is the encoder used.
    """
    texts = list(dict.fromkeys(each.text for each in readings if _needs_encoding(each)))
    encoded = dict(zip(texts, encoder.encode(texts), strict=True)) if texts else {}

    def products(reading: FoodReading) -> list[Product]:
        if reading.foods:
            return known_products(reading)
        if _needs_encoding(reading):
            return [Product(reading.text, None, None, encoded[reading.text])]
        vector = sum(
            guess.confidence * food_vectors[FOOD_POSITION[food.id]]
            for guess in reading.alternatives
            for food in guess.foods
        )
        return [Product(reading.text, None, None, unit(np.asarray(vector) + 1e-9))]

    return list(map(products, readings))


def _needs_encoding(reading: FoodReading) -> bool:
    if reading.sure:
        return not reading.foods
    return reading.confidence < _WORTH_LEANING_ON or not reading.alternatives[0].foods


@dataclass(frozen=True)
class Abstention:
    """Decides which names get no prediction at all."""

    substances: Substances
    records: Records
    text_embeddings: Floats
    gate: TopicGate
    evidence: HazardFeatures

    def reason(self, reading: FoodReading, product: Product | None) -> str | None:
        """`product` is the reading's first question, which a sure reading does not need."""
        if reading.status != "corrected" and is_hazard(reading, self.substances, self.records):
            return A_HAZARD.format("is")
        if reading.sure:
            return NOT_A_FOOD if reading.kind == "other" else None
        if not _needs_encoding(reading) or product is None or product.vector is None:
            return None
        stems = product_words(reading.text)
        numbered = len(stems) == 1 and sum(map(str.isdigit, reading.text)) > 1
        if not stems or (numbered and not any(each.foods for each in reading.alternatives)):
            return A_CODE
        if all(self.evidence.knows(word_keys(stems))):
            return None
        kind = self.gate.kind(reading.text, product.vector)
        if kind is TextKind.OFF_TOPIC or (
            kind is not TextKind.ON_TOPIC and not any(self.evidence.knows(word_keys(stems)))
        ):
            return NOT_A_FOOD
        return A_HAZARD.format("reads as") if self._is_like_chemicals(product.vector) else None

    def _is_like_chemicals(self, vector: Floats) -> bool:
        similarity = self.text_embeddings @ vector
        votes = sum(
            bool(self.substances[at].cas or self.records.is_adulterant[at])
            and similarity[at] > _VOTING
            for at in largest(similarity, _VOTERS).tolist()
        )
        return bool(votes > _VOTERS - 2)
