"""Find every place where a name's tokens could mention a food: the reader's candidates."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from core.models.food_reader.lexicon import BLEND, Lexicon, LexiconEntry
from core.models.food_reader.spelling import Speller, Spelling, SpellingKind, Spellings
from core.models.food_reader.tokens import MAX_TOKENS, NUMBER, STOP_WORDS, tokenise
from core.vocabulary.food_forms import form_words, forms_named
from core.vocabulary.foods import FOOD_BY_ID, FOODS, Food, broader_ids, is_specific

MAX_MENTIONS = 24
_WIDEST_GAP = 3  # other words between those of one mention
_BREAKS = frozenset({"with", "without", "for", "not", "mit", "avec", "con", "met"})  # end a mention
JOINING = frozenset({"and", "et", "und", "y", "e", "en", "blend", "mix", "mixed", "mixture"})
# Alone, each of these cuts means beef or chicken. After an animal's name, it is that animal's.
_CUTS = frozenset({"steak", "filet", "sirloin", "rump", "ribeye", "brisket", "wing", "drumstick"})
_ANIMALS = ("fish", "meat", "poultry")  # how the names of their categories start
_MADE_FROM: dict[str, list[Food]] = defaultdict(list)
for _food in FOODS:
    if _food.raw and _food.forms:
        _MADE_FROM[_food.raw].append(_food)


@dataclass(frozen=True, slots=True)
class Mention:
    entry: LexiconEntry
    positions: tuple[int, ...]  # of its tokens, in the order of the entry's words
    spellings: tuple[Spelling, ...]
    composed: bool = False  # of a food's name and a form's, as "rye" and "Mehl" are
    members: tuple["Mention", ...] = ()  # of a blend

    @property
    def label(self) -> str:
        return self.entry.label

    @property
    def labels(self) -> list[str]:
        """The labels of a blend's members, or else its own."""
        return [each.label for each in self.members or [self]]


@dataclass(frozen=True, slots=True)
class ParsedName:
    """A compound word counts as one token for each part."""

    spellings: list[Spellings]
    before: list[str]  # punctuation
    mentions: list[Mention]

    @property
    def words(self) -> list[str]:
        """The likeliest word for each token."""
        return [options[0].word for options in self.spellings]


def parse_name(text: str, lexicon: Lexicon, speller: Speller, hidden: str = "") -> ParsedName:
    """Find the tokens and mentions. Training leaves out the key `hidden`, to imitate new names."""
    spellings: list[Spellings] = []
    before = []
    for token in tokenise(text):
        parts = (
            speller.parts(token.word, hidden) if token.word == hidden else speller.parts(token.word)
        )
        spellings += parts
        before += [token.before, *["-"] * (len(parts) - 1)]
    spellings, before = spellings[:MAX_TOKENS], before[:MAX_TOKENS]
    found = [each for each in _matches(spellings, lexicon) if each.entry.key != hidden]
    found = [each for each in found if not _is_cut_of_another(each, found, before)]
    found += _composed(found, spellings)
    best: dict[tuple[str, frozenset[int]], Mention] = {}
    for mention in sorted(found, key=_priority):
        best.setdefault((mention.label, frozenset(mention.positions)), mention)
    mentions = list(best.values())[:MAX_MENTIONS]
    return ParsedName(spellings, before, mentions + _blend(mentions, spellings))


def made_from(food: Food, forms: set[str]) -> Food | None:
    """The food that is this one in these forms, if it has its own id: rye flour for rye."""
    if "powder" in forms or ("dried" in forms and food.id in ("milk", "egg")):
        forms = forms | {"dried", "powder"}
    fitting = [each for each in _MADE_FROM.get(food.id, ()) if forms.issuperset(each.forms)]
    return max(fitting, key=lambda each: len(each.forms), default=None)


def outermost(mentions: list[Mention]) -> list[bool]:
    """Whether each mention is no part of a longer one whose words stand together."""
    spans = [set(each.positions) for each in mentions]
    whole = [
        span
        for span, each in zip(spans, mentions, strict=True)
        if len(span) > 1 and not each.members and max(span) - min(span) <= len(span)
    ]
    return [not any(span < other for other in whole) for span in spans]


def interrupted(mentions: list[Mention]) -> list[bool]:
    """Whether each mention skips a word that an unbroken name of another food shares with it.

    In "pepper red bell flakes", "red pepper flakes" skips the "bell" of "red bell pepper".
    """
    spans = [(each, set(each.positions)) for each in mentions if not each.members]
    unbroken = [(each, span) for each, span in spans if max(span) - min(span) + 1 == len(span)]
    return [
        not mention.members
        and any(
            each.label not in (mention.label, *broader_ids(mention.label))
            and len(span & set(mention.positions)) > 1
            and any(
                min(mention.positions) < at < max(mention.positions)
                for at in span - {*mention.positions}
            )
            for each, span in unbroken
        )
        for mention in mentions
    ]


def _is_cut_of_another(mention: Mention, mentions: list[Mention], before: list[str]) -> bool:
    """True for the "steak" of "tuna steak", which does not mention beef."""
    at = mention.positions[0]
    return (
        mention.entry.key in _CUTS
        and not before[at]
        and any(
            max(each.positions) == at - 1
            and each.label != mention.label
            and (food := FOOD_BY_ID.get(each.label))
            and food.category.startswith(_ANIMALS)
            for each in mentions
        )
    )


def _priority(mention: Mention) -> tuple[int, int, bool, bool]:
    guessed = sum(each.kind is not SpellingKind.EXACT for each in mention.spellings)
    reordered = list(mention.positions) != sorted(mention.positions)
    return min(mention.positions) // 8, guessed, mention.composed, reordered


def _matches(spellings: list[Spellings], lexicon: Lexicon) -> Iterator[Mention]:
    """Entries whose words all occur close together, in any order."""
    places: dict[str, list[tuple[int, Spelling]]] = defaultdict(list)
    for at, options in enumerate(spellings):
        for option in options:
            places[option.word].append((at, option))
    is_stop = [options[-1].word in STOP_WORDS for options in spellings]
    for anchor, anchored in places.items():
        for entry, key in lexicon.with_rarest(anchor):
            if not all(word in places for word in key):
                continue
            for at, _ in anchored:
                start = at - key.index(anchor)
                nearest = [
                    min(places[word], key=lambda place: abs(place[0] - start - offset))
                    for offset, word in enumerate(key)
                ]
                positions, used = zip(*nearest, strict=True)
                first, last = min(positions), max(positions)
                gap = last + 1 - first - len(key) - sum(is_stop[first:last])
                if len(set(positions)) < len(key) or gap > _WIDEST_GAP:
                    continue
                between = {spellings[k][-1].word for k in range(first, last) if k not in positions}
                in_order = not gap and list(positions) == sorted(positions)
                if between.isdisjoint(_BREAKS) and (in_order or NUMBER not in key):
                    yield Mention(entry, positions, used)
    for at, (left, right) in enumerate(pairwise(spellings)):  # "sword fish"
        joined = left[-1].word + right[-1].word
        if min(len(left[-1].word), len(right[-1].word)) > 2:
            for entry, key in lexicon.with_rarest(joined):
                if len(key) == 1:
                    yield Mention(entry, (at, at + 1), (left[-1], right[-1]))


def _composed(mentions: list[Mention], spellings: list[Spellings]) -> list[Mention]:
    known = form_words()
    forms = [(at, each) for at, opts in enumerate(spellings) for each in opts if each.word in known]
    composed = []
    for mention in mentions:
        if not forms or mention.label not in _MADE_FROM:
            continue
        food = FOOD_BY_ID[mention.label]
        near = [
            (at, each, form)
            for at, each in forms
            if 0 < min(abs(at - own) for own in mention.positions) <= _WIDEST_GAP + 1
            for form in forms_named([each.word], food.category)
        ]
        if made := made_from(food, {form for *_, form in near}):
            used = {at: each for at, each, form in near if form in (*made.forms, "powder", "dried")}
            composed.append(
                replace(
                    mention,
                    entry=mention.entry._replace(label=made.id, term=""),
                    positions=(*mention.positions, *used),
                    spellings=(*mention.spellings, *used.values()),
                    composed=True,
                )
            )
    return composed


def _blend(mentions: list[Mention], spellings: list[Spellings]) -> list[Mention]:
    """One candidate for all the plain foods together, if the name joins several."""
    if not any(options[-1].word in JOINING for options in spellings):
        return []
    members: dict[str, Mention] = {}
    taken: set[int] = set()
    for mention, outer in zip(mentions, outermost(mentions), strict=True):
        food = FOOD_BY_ID.get(mention.label)
        plain = food and food.kind == "food" and is_specific(food)
        if plain and outer and taken.isdisjoint(mention.positions):
            members.setdefault(mention.label, mention)
            taken.update(mention.positions)
    if len(members) < 2:
        return []
    ordered = sorted(members.values(), key=lambda each: min(each.positions))
    if (last := FOOD_BY_ID[ordered[-1].label]).raw:  # "sunflower and rapeseed oil"
        ordered = [_in_forms(each, set(last.forms)) for each in ordered]
    positions = tuple(at for each in ordered for at in each.positions)
    used = tuple(spelling for each in ordered for spelling in each.spellings)
    return [Mention(LexiconEntry("", BLEND), positions, used, members=tuple(ordered))]


def _in_forms(mention: Mention, forms: set[str]) -> Mention:
    made = made_from(FOOD_BY_ID[mention.label], forms)
    return (
        replace(mention, entry=mention.entry._replace(label=made.id, term="")) if made else mention
    )
