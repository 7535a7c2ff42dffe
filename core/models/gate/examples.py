"""The topic gate's training examples, and the split that keeps its test texts out of them."""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

import pandas as pd

from core.models.common.encoder import SentenceEncoder
from core.models.common.splits import bucket
from core.models.gate.lexicon import words_of
from core.models.gate.model import TextKind
from core.models.gate.noise import gibberish, misspell
from core.vocabulary.foods import FOODS, is_specific

TEXTS = Path(__file__).parent / "gate_texts"  # all model-written
OPENING_WORDS = 100
FOODS_PER_TEMPLATE = 5
# Their names are mostly genes, proteins, classes and rare senses of everyday words, so they
# add words to the lexicon but give few examples.
BROAD_SOURCES = ("mesh", "foodon", "wordnet")


@dataclass(frozen=True)
class GateExample:
    """A training text and its class."""

    text: str
    kind: TextKind


@dataclass(frozen=True)
class GateTexts:
    """The names, descriptions and general words of either the training or the test set."""

    names: pd.DataFrame  # source, name, synonyms
    descriptions: pd.DataFrame  # source, name, text
    general_words: list[str]  # English words and proper names that name nothing in a taxonomy
    off_topic_leads: list[str]  # openings of Wikipedia articles on other subjects


def is_held_out(text: str) -> bool:
    """Return True for one text in twenty, by a hash that ignores case and punctuation."""
    return zlib.crc32(" ".join(words_of(text)).encode()) % 20 == 0


def read_lines(path: Path) -> list[str]:
    """Read a file's lines, without blank ones and comments."""
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("# ")]


def english_words(encoder: SentenceEncoder) -> list[str]:
    """List the whole words of the encoder's vocabulary, from the commonest to the rarest."""
    ranks = encoder.tokenizer.get_vocab()
    return sorted(
        (word for word in ranks if word.isascii() and word.isalpha()), key=ranks.__getitem__
    )


def read_gate_texts(data: Path, english: Sequence[str], *, held_out: bool) -> GateTexts:
    """Read the taxonomies' on-topic texts: the test set if `held_out`, else the training set."""
    terms = pd.read_parquet(data / "knowledge" / "hierarchies.parquet")
    descriptions = pd.read_parquet(data / "knowledge" / "descriptions.parquet")
    taken = {name.lower() for name in [*terms["name"], *terms["synonyms"].explode().dropna()]}
    # Words such as "dried" and "coli" name nothing alone, but are no evidence against a text.
    uses = Counter(word for name in terms["name"] for word in words_of(name))
    taken |= {word for word, count in uses.items() if count >= 10}
    terms = terms[_on_topic(terms)]

    off_topic = descriptions[
        descriptions["name"].isin(read_lines(TEXTS / "off_topic_titles.txt"))
        & descriptions["source"].str.contains("wikipedia")
    ]
    # There are only about a hundred, so two thirds are kept for the test.
    tested = bucket(off_topic["name"], "leads", 3) > 0

    # An article can be about another sense of its title, least often where a narrow source
    # has the title.
    titles = set(terms["name"][~terms["source"].isin(BROAD_SOURCES)].str.lower())
    descriptions = descriptions[descriptions["name"].str.lower().isin(titles)]
    descriptions = descriptions[descriptions["source"] != "chebi_roles"]  # not prose
    descriptions = descriptions.drop(off_topic.index, errors="ignore")

    terms = terms[terms["name"].map(is_held_out) == held_out]
    synonyms = [[s for s in names if is_held_out(s) == held_out] for names in terms["synonyms"]]
    return GateTexts(
        terms[["source", "name"]].assign(synonyms=pd.Series(synonyms, terms.index, dtype=object)),
        descriptions[descriptions["name"].map(is_held_out) == held_out],
        [
            word
            for word in english
            if len(word) > 2
            and is_held_out(word) == held_out
            and taken.isdisjoint([word, word + "s", word.removesuffix("s")])
        ],
        [opening(text, OPENING_WORDS) for text in off_topic["text"][tested == held_out]],
    )


def draw(random: Random, texts: Sequence[str], count: int) -> list[str]:
    """Sample up to `count` distinct texts."""
    distinct = sorted(set(texts))
    return random.sample(distinct, min(count, len(distinct)))


def draw_names(random: Random, source: GateTexts, count: int) -> list[str]:
    """Sample names, mostly short ones from the narrow sources, since analysts type those."""
    names = source.names["name"].str.replace(r"\s+\([^()]*\)$", "", regex=True)
    broad = source.names["source"].isin(BROAD_SOURCES)
    short = names.str.fullmatch(r"[A-Za-z]{3,}( [A-Za-z]+)?")
    groups = [(short & ~broad, 0.6), (~short & ~broad, 0.25), (short & broad, 0.15)]
    return [
        name
        for rows, share in groups
        for name in draw(random, names[rows & (names.str.len() < 50)].tolist(), int(count * share))
    ]


def draw_descriptions(random: Random, source: GateTexts, count: int) -> list[str]:
    """Sample descriptions' openings, two thirds from Wikipedia, since analysts paste those."""
    texts = source.descriptions["text"]
    wiki = source.descriptions["source"].str.contains("wikipedia")
    drawn = draw(random, texts[wiki].tolist(), count * 2 // 3)
    drawn += draw(random, texts[~wiki].tolist(), count // 3)
    return [opening(text, OPENING_WORDS) for text in drawn]


def opening(text: str, words: int) -> str:
    """Return the first `words` words."""
    return " ".join(text.split()[:words])


def training_examples(
    random: Random, source: GateTexts, english: Sequence[str]
) -> list[GateExample]:
    """Build examples of every `TextKind`, about as many as one core encodes in a minute."""
    names = draw_names(random, source, 2300)
    random.shuffle(names)
    templates = read_lines(TEXTS / "frames.txt")
    everyday = set(english)
    plain = source.names["name"][source.names["source"].str.startswith("off_")].str.lower()
    on_topic = [
        *(random.choice(templates).format(name) for name in names[::10]),
        *(name for at, name in enumerate(names) if at % 10 > 1),
        *(misspell(random, name) for name in names[1::10]),
        # Without these, any word that the encoder knows whole would look off topic.
        *draw(random, [name for name in plain if name in everyday], 300),
        *(
            opening(text, random.choice([10, 15, 20, 30, 50, OPENING_WORDS]))
            for text in draw_descriptions(random, source, 300)
        ),
        *read_lines(TEXTS / "on_topic.txt"),
        *_with_foods(random, "occurrences.txt"),
    ]
    general = source.general_words
    written = read_lines(TEXTS / "off_topic.txt")
    passages = [text for text in written if len(text.split()) > 12]
    off_topic = [
        *draw(random, general, 1800),
        *(" ".join(random.choices(general, k=2)) for _ in range(150)),
        # Compounds stand in for the rare words that the encoder's list lacks.
        *("".join(random.choices(general[:3000], k=2)) for _ in range(150)),
        *written,
        *(" ".join(random.sample(passages, 4)) for _ in range(30)),
        *_with_foods(random, "passing_mentions.txt"),
        *(opening(text, words) for text in source.off_topic_leads for words in (20, OPENING_WORDS)),
    ]
    texts = {
        TextKind.ON_TOPIC: on_topic,
        TextKind.GIBBERISH: [gibberish(random, general) for _ in range(800)],
        TextKind.OFF_TOPIC: off_topic,
        TextKind.FOREIGN: read_lines(TEXTS / "foreign.txt"),
    }
    return [
        GateExample(text, kind)
        for kind, group in texts.items()
        for text in dict.fromkeys(group)
        if not is_held_out(text)
    ]


def _with_foods(random: Random, file: str) -> list[str]:
    """Fill each template with several foods, so that a food's name is no evidence either way."""
    foods = [food.name for food in FOODS if is_specific(food) and food.kind != "additive"]
    return [
        template.format(food)
        for template in read_lines(TEXTS / file)
        for food in random.sample(foods, FOODS_PER_TEMPLATE)
    ]


def _on_topic(terms: pd.DataFrame) -> list[bool]:
    """Return whether each term has a path to a root that avoids other_branches.txt."""
    branches = set(read_lines(TEXTS / "other_branches.txt"))
    names = dict(zip(terms["id"], terms["name"], strict=True))
    parents = dict(zip(terms["id"], terms["parent_ids"], strict=True))

    @cache
    def reaches_root(term: str) -> bool:
        above = parents[term]
        return names[term] not in branches and (not len(above) or any(map(reaches_root, above)))

    return [reaches_root(term) for term in terms["id"]]
