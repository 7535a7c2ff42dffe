"""The food reader: retrieve the mentions in a name, rank them, and calibrate the best."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Protocol, Self

import numpy as np

from core.arrays import Floats, sigmoid, softmax
from core.models.common.storage import load_arrays, save_arrays
from core.models.common.stored_model import StoredModel
from core.models.food_catalogue.model import FoodCatalogue
from core.models.food_reader.details import e_number_of, forms_of, origins_of, term_of
from core.models.food_reader.features import FeatureEncoder, candidates_of, stacked
from core.models.food_reader.lexicon import (
    NAMES_FILE,
    NOT_FOOD,
    PACKAGING,
    UNKNOWN,
    WORDS_FILE,
    Lexicon,
)
from core.models.food_reader.mentions import JOINING, Mention, ParsedName, interrupted, parse_name
from core.models.food_reader.network import ReaderNetwork
from core.models.food_reader.reading import FoodReading
from core.models.food_reader.spelling import Speller, SpellingKind
from core.models.food_reader.tokens import NUMBER, key_words
from core.vocabulary.categories import current_category
from core.vocabulary.foods import FOOD_BY_ID, MaterialKind, broader_ids, resolve_food
from core.vocabulary.substances import Substances

FILE = "food_reader.safetensors"
SURE = 0.85  # the calibrated confidence below which the user is asked
ALTERNATIVES = 3
_CATEGORY_EVIDENCE = math.log(15)  # for a candidate in the category that a record states
_LEAST_UNMENTIONED = 0.02  # probability at which "not a food" is offered with no word for it
_SUGGESTION = 0.5  # the most confidence in a guess that is only a suggestion
_WITHOUT = frozenset({"without", "ohne", "san", "sin", "senza", "zonder"})  # as tokens
_BATCH = 2048


@dataclass(frozen=True, slots=True)
class RankedName:
    parsed: ParsedName
    guesses: list[tuple[Mention, float]]  # a label's best mention and probability, best first
    unknown: float  # the probability that none of them is right

    @property
    def is_whole_name(self) -> bool:
        """Whether the best guess matches every word, but for those that join a blend."""
        best = self.guesses[0][0]
        return all(
            at in best.positions or (best.members and word in JOINING)
            for at, word in enumerate(self.parsed.words)
        )

    @property
    def evidence(self) -> list[float]:
        """What calibration reads about the best guess, and a constant."""
        best, probability = self.guesses[0]
        related = sum(
            share
            for each, share in self.guesses
            if best.label in (each.label, *broader_ids(each.label))
            or each.label in broader_ids(best.label)
        )
        return [
            *(math.log((share + 2e-3) / (1 + 2e-3 - share)) for share in (probability, related)),
            math.log(len(self.parsed.spellings) / max(len(best.positions), 1)),
            any(
                each.kind not in (SpellingKind.EXACT, SpellingKind.TRADE) for each in best.spellings
            ),
            1.0,
        ]


class ConfidenceEstimator(Protocol):
    def probability(self, ranked: RankedName, lexicon: Lexicon) -> float:
        """The probability that the best guess, which must exist, is right."""


@dataclass(frozen=True)
class FoodReader(StoredModel):
    FILES = (FILE, NAMES_FILE, WORDS_FILE, *FoodCatalogue.FILES)
    USES_VOCABULARY = False

    catalogue: FoodCatalogue
    lexicon: Lexicon
    words: tuple[str, ...]  # those with an embedding, from row 1 on
    network: ReaderNetwork
    calibration: Floats  # logistic weights of `RankedName.evidence`

    def read(
        self,
        names: Sequence[str],
        substances: Substances | None = None,
        categories: Sequence[str | None] | None = None,
        estimator: ConfidenceEstimator | None = None,
    ) -> list[FoodReading]:
        """One reading for each name. Additives are identified only if `substances` is given.

        `categories` gives each name's RASFF product category, where a record states one.
        `estimator` replaces the reader's own calibration. It changes which names are asked about,
        but never the guesses or their order.
        """
        asked = list(zip(names, categories or [None] * len(names), strict=True))
        distinct, readings = list(dict.fromkeys(asked)), {}
        for start in range(0, len(distinct), _BATCH):
            batch = distinct[start : start + _BATCH]
            for (name, category), ranked in zip(batch, self.rank(batch), strict=True):
                readings[name, category] = self._reading(name, ranked, substances, estimator)
        return [readings[each] for each in asked]

    def rank(self, names: Sequence[tuple[str, str | None]]) -> list[RankedName]:
        """The guesses for each name and category, with the network's own probabilities."""
        parsed = [parse_name(name, self.lexicon, self._speller) for name, _ in names]
        by_length = defaultdict(list)
        for at, each in enumerate(parsed):
            by_length[len(each.spellings)].append(at)
        ranked = [RankedName(each, [], 1.0) for each in parsed]
        for rows in (rows for length, rows in by_length.items() if length):
            batch = stacked([self._encoder.encode(parsed[at]) for at in rows])
            for at, logits in zip(rows, self.network.logits(batch), strict=True):
                ranked[at] = _ranked(parsed[at], logits, names[at][1])
        return ranked

    def confidence(
        self, text: str, ranked: RankedName, estimator: ConfidenceEstimator | None = None
    ) -> float:
        """The probability that the first reading of `text` is right."""
        if _own_name(text, ranked):
            return 1.0
        if not ranked.guesses:
            return 0.0
        own = float(sigmoid(np.array(ranked.evidence) @ self.calibration))
        if _is_only_a_suggestion(ranked.guesses[0][0], ranked.parsed):
            return min(own, _SUGGESTION)
        if estimator is None:
            return own
        estimate = estimator.probability(ranked, self.lexicon)
        if _has_only_guessed_words(ranked.parsed):
            return min(estimate, _SUGGESTION)
        # With no word left unread, the reader's own calibration is reason enough not to ask.
        return max(own, estimate) if ranked.is_whole_name else estimate

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self.lexicon)

    @cached_property
    def _encoder(self) -> FeatureEncoder:
        return FeatureEncoder(self.lexicon, {word: at for at, word in enumerate(self.words, 1)})

    def _reading(
        self,
        text: str,
        ranked: RankedName,
        substances: Substances | None,
        estimator: ConfidenceEstimator | None,
    ) -> FoodReading:
        guesses, confidence = ranked.guesses, self.confidence(text, ranked, estimator)
        if named := _own_name(text, ranked):
            guesses = [(named, 1.0), *(each for each in guesses if each[0].label != named.label)]
        by_name: dict[str, FoodReading] = {}  # rye flour, and rye as a flour, are one option
        for mention, probability in guesses[: ALTERNATIVES + 1]:
            option = self._as_reading(text, mention, ranked.parsed, probability, substances)
            by_name.setdefault(option.name, option)
        options = list(by_name.values())
        if confidence >= SURE:
            return replace(options[0], confidence=confidence, alternatives=tuple(options[1:]))
        return FoodReading(
            text,
            "unsure",
            origins=options[0].origins if options else origins_of(None, ranked.parsed),
            confidence=confidence,
            alternatives=tuple(options[:ALTERNATIVES]),
        )

    def _as_reading(
        self,
        text: str,
        mention: Mention,
        name: ParsedName,
        probability: float,
        substances: Substances | None,
    ) -> FoodReading:
        members = [each for each in mention.members or [mention] if each.label in FOOD_BY_ID]
        foods, forms = tuple(FOOD_BY_ID[each.label] for each in members), forms_of(mention, name)
        terms = tuple(
            self.catalogue.with_forms(term_of(each, name, self.catalogue), forms)
            for each in members
        )
        kind: MaterialKind = "packaging" if mention.label == PACKAGING else "other"
        if foods:
            kind = foods[0].kind if len(foods) == 1 else "compound"
        e_number = e_number_of(mention, name)
        additive = substances.named(e_number) if substances and e_number else None
        origins = origins_of(mention, name) if mention.label != NOT_FOOD else ()
        return FoodReading(text, "read", kind, foods, terms, forms, additive, origins, probability)

    def save(self, folder: Path) -> None:
        self.catalogue.save(folder)
        self.lexicon.save(folder)
        words = np.frombuffer(" ".join(self.words).encode(), dtype=np.uint8)
        extras = {"vocabulary": words, "calibration": self.calibration}
        save_arrays(folder / FILE, self.network.to_arrays() | extras)

    @classmethod
    def load(cls, folder: Path) -> Self:
        arrays = load_arrays(folder / FILE)
        return cls(
            FoodCatalogue.load(folder),
            Lexicon.load(folder),
            tuple(arrays["vocabulary"].tobytes().decode().split()),
            ReaderNetwork.from_arrays(arrays),
            arrays["calibration"],
        )


def is_estimated(text: str, ranked: RankedName) -> bool:
    """Whether `FoodReader.confidence` consults an estimator for this name."""
    if not ranked.guesses or _own_name(text, ranked):
        return False
    return not _is_only_a_suggestion(ranked.guesses[0][0], ranked.parsed)


def _ranked(name: ParsedName, logits: Floats, category: str | None) -> RankedName:
    candidates = candidates_of(name)
    logits = logits[: len(candidates)].copy()
    logits[np.flatnonzero(interrupted(name.mentions))] = -np.inf
    if category := current_category(category or ""):
        fits = [_category(each) == category for each in candidates]
        logits = logits + _CATEGORY_EVIDENCE * np.array(fits)
    probabilities = softmax(logits[None])[0].tolist()
    totals: dict[str, float] = defaultdict(float)
    best: dict[str, Mention] = {}
    for probability, mention in sorted(
        zip(probabilities, candidates, strict=True), key=lambda pair: -pair[0]
    ):
        totals[mention.label] += probability
        shorter = best.setdefault(mention.label, mention)
        if shorter.positions and set(mention.positions) > set(shorter.positions):
            best[mention.label] = mention  # "skipjack tuna" has a narrower term than "tuna"
    unknown = min(totals.pop(UNKNOWN), 1.0)
    if not best[NOT_FOOD].positions and totals[NOT_FOOD] < max(unknown, _LEAST_UNMENTIONED):
        del totals[NOT_FOOD]
    order = sorted(totals, key=totals.__getitem__, reverse=True)
    return RankedName(name, [(best[label], min(totals[label], 1.0)) for label in order], unknown)


def _category(mention: Mention) -> str | None:
    label = (mention.members or (mention,))[0].label
    if label in FOOD_BY_ID:
        return FOOD_BY_ID[label].category
    return "food contact materials" if label == PACKAGING else None


def _is_only_a_suggestion(mention: Mention, name: ParsedName) -> bool:
    """True for a lone near spelling, an absent food, or "not a food" when no word says so."""
    if not mention.positions or [each[0].kind for each in name.spellings] == [SpellingKind.SLIP]:
        return True
    start = min(mention.positions)
    return start > 1 and name.words[start - 1] in _WITHOUT


def _has_only_guessed_words(name: ParsedName) -> bool:
    """True if every word was taken for a slip or an unlisted abbreviation, as "hony" is."""
    guessed = SpellingKind.SLIP, SpellingKind.ABBREVIATED
    return all(best.kind in guessed or best.word == NUMBER for best, *_ in name.spellings)


def _own_name(text: str, ranked: RankedName) -> Mention | None:
    """The mention that is the whole text, if that is a food's own name or listed synonym."""
    if not (food := resolve_food(text)):
        return None
    whole = " ".join(key_words(text)), food.id
    return next((m for m in ranked.parsed.mentions if (m.entry.key, m.label) == whole), None)
