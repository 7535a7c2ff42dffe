"""A parsed name as the arrays that the network reads."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.arrays import Bools, Floats, Ints
from core.models.food_reader.lexicon import (
    LABELS,
    LANGUAGES,
    NOT_FOOD,
    UNKNOWN,
    Lexicon,
    LexiconEntry,
    NameSource,
)
from core.models.food_reader.mentions import Mention, ParsedName, outermost
from core.models.food_reader.spelling import SpellingKind, Spellings
from core.models.food_reader.tokens import NUMBER, SEPARATORS, STOP_WORDS
from core.vocabulary.countries import country_words
from core.vocabulary.food_forms import form_words
from core.vocabulary.foods import FOOD_BY_ID, broader_ids

LABEL_POSITION = {label: at for at, label in enumerate(LABELS)}
# Every name also has these two candidates, which no words mention.
OPEN_CANDIDATES = tuple(Mention(LexiconEntry("", label), (), ()) for label in (UNKNOWN, NOT_FOOD))
_RELATIONS = 14  # features that relate a mention to the others
_SOURCES = [int(source) for source in NameSource]


@dataclass(frozen=True, slots=True)
class NameFeatures:
    """One name, or a batch with a further leading axis. T counts tokens and C candidates."""

    words: Ints  # (T,): rows of the word embedding, 0 for a rare word
    tokens: Floats  # (T, token features)
    labels: Ints  # (C,): positions in LABELS
    candidates: Floats  # (C, candidate features); the first is 1 for an outermost mention
    spans: Floats  # (C, T): 1 where a candidate has a token
    real: Bools  # (C,): False for padding


def stacked(names: Sequence[NameFeatures]) -> NameFeatures:
    """A batch of names that have the same number of tokens."""
    most = max(len(each.labels) for each in names)

    def padded(field: str) -> Floats:
        first = getattr(names[0], field)
        batch = np.zeros((len(names), most, *first.shape[1:]), dtype=first.dtype)
        for row, each in zip(batch, names, strict=True):
            row[: len(each.labels)] = getattr(each, field)
        return batch

    words, tokens = np.stack([n.words for n in names]), np.stack([n.tokens for n in names])
    return NameFeatures(words, tokens, *map(padded, ("labels", "candidates", "spans", "real")))  # type: ignore[arg-type]


def candidates_of(name: ParsedName) -> list[Mention]:
    return [*name.mentions, *OPEN_CANDIDATES]


class FeatureEncoder:
    def __init__(self, lexicon: Lexicon, word_rows: Mapping[str, int]) -> None:
        self._lexicon, self._word_rows = lexicon, word_rows
        self._token = lru_cache(maxsize=2**17)(self._token_features)

    def encode(self, name: ParsedName) -> NameFeatures:
        """The name must have at least one token."""
        candidates, words = candidates_of(name), name.words
        spans = np.zeros((len(candidates), len(words)), dtype=np.float32)
        for row, mention in zip(spans, name.mentions, strict=False):
            row[list(mention.positions)] = 1
        rows = self._candidate_features(name)
        width = len(self._mention_features(OPEN_CANDIDATES[0], name)) + _RELATIONS
        return NameFeatures(
            np.array([self._word_rows.get(word, 0) for word in words]),
            np.array(list(map(self._token, name.spellings, name.before)), dtype=np.float32),
            np.array([LABEL_POSITION[each.label] for each in candidates]),
            np.array(rows + [[0] * width] * len(OPEN_CANDIDATES), dtype=np.float32),
            spans,
            np.ones(len(candidates), dtype=bool),
        )

    def _token_features(self, spellings: Spellings, before: str) -> list[float]:
        best, written = spellings[0], spellings[-1].word
        counts, languages = (
            self._lexicon.count(best.word),
            self._lexicon.languages.get(best.word, 0),
        )
        return [
            math.log1p(counts.in_foods) / 5,
            math.log1p(counts.in_prose) / 5,
            math.log1p(self._lexicon.count(written).in_foods) / 5,
            min(len(written), 12) / 6,
            best.probability,
            best.word == NUMBER,
            best.word in STOP_WORDS,
            best.word in form_words(),
            written in country_words(),
            *(best.kind is kind for kind in SpellingKind),
            *(languages >> bit & 1 for bit in range(len(LANGUAGES))),
            *(any(mark in before for mark in marks) for marks in SEPARATORS),
        ]

    def _candidate_features(self, name: ParsedName) -> list[list[float]]:
        """For each mention, how it relates to the others, and then its own features."""
        mentions, outer = name.mentions, outermost(name.mentions)
        spans = [set(each.positions) for each in mentions]
        broader = [broader_ids(each.label) for each in mentions]
        foods = [FOOD_BY_ID.get(each.label) for each in mentions]
        categories = [food.category if food else None for food in foods]
        phrases = [span for span in spans if 1 < len(span) == max(span) - min(span) + 1]
        rows = []
        for at, (mention, span) in enumerate(zip(mentions, spans, strict=True)):
            apart = [k for k, other in enumerate(spans) if outer[k] and span.isdisjoint(other)]
            rows.append(
                [
                    outer[at],
                    any(span < other for other in spans),
                    any(span > other for other in spans),
                    min(sum(mentions[k].label == mention.label for k in apart), 2),
                    any(mention.label in each for each in broader),
                    any(mentions[k].label in broader[at] for k in apart),
                    any(categories[k] == categories[at] for k in apart),
                    any(min(spans[k]) < min(span) for k in apart),
                    any(max(spans[k]) > max(span) for k in apart),
                    any(min(span) < min(spans[k]) < max(span) for k in apart),
                    any(max(span) + 1 == min(spans[k]) for k in apart),
                    any(min(span) - 1 == max(spans[k]) for k in apart),
                    any(span & other and not span >= other for other in phrases),
                    min(min(span), 12) / 6,
                    *self._mention_features(mention, name),
                ]
            )
        return rows

    def _mention_features(self, mention: Mention, name: ParsedName) -> list[float]:
        entry, positions, words = mention.entry, mention.positions, name.words
        first, last = min(positions, default=0), max(positions, default=0)
        others = [w for at, w in enumerate(words) if at not in positions and w not in STOP_WORDS]
        gap = sum(
            at not in positions and words[at] not in STOP_WORDS for at in range(first + 1, last)
        )
        languages = [known for word in others if (known := self._lexicon.languages.get(word))]
        kinds = {each.kind for each in mention.spellings}
        return [
            min(len(positions), 4) / 2,
            len(positions) == 1,
            len(positions) / max(len(positions) + len(others), 1),
            all(word == NUMBER or word in form_words() for word in others),
            list(positions) == sorted(positions),
            min(gap, 3) / 2,
            any(name.before[at].strip("-'") for at in range(first + 1, last + 1)),
            mention.composed,
            len(mention.members) / 2,
            math.prod(each.probability for each in mention.spellings),
            min(len(entry.key), 15) / 7,
            self._lexicon.meanings.get(entry.key, 0) > 1,
            entry.languages & 1,
            sum(bool(each & entry.languages) for each in languages) / (len(languages) + 0.5),
            *(kind in kinds for kind in SpellingKind),
            *(bool(entry.sources & source) for source in _SOURCES),
        ]
