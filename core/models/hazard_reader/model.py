"""Find the hazards in a subject line, a reason for recall, an import charge or a press report.

Two things are looked for: the vocabulary's names, and the patterns of `hazard_wordings.txt`.
A name that is mostly reported as a hazard (histamine) counts wherever it stands. A food, an
additive or an everyday word (milk, lead) counts only beside a cue, such as "undeclared" or "levels
of", or in a list that begins or ends with one. A near name is never matched.

Each hazard has a level. "named" and "problem" always count. "general" (foreign body) counts only
if nothing is named (glass fragments), and "fallback" (incorrect labelling) if nothing else counts.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

import numpy as np

from core.arrays import Ints
from core.models.hazard_reader import wordings as cues
from core.models.hazard_reader.wordings import ALLERGENS, WORDINGS, HazardKind, Level
from core.models.records.model import Records
from core.vocabulary.foods import resolve_food
from core.vocabulary.names import name_key, name_words
from core.vocabulary.substances import Substance, Substances

MAX_TEXT = 2_000  # characters that are read; a hazard is named at the start
_MAX_NAME_WORDS = 6
_CONTEXT = 120  # characters before a name in which its cue may stand
_LONGEST_ABBREVIATION = 4
_CACHED = 1 << 16

# A full stop after an initial (E. coli) or a short form (spp., No. 5) ends no sentence.
_SENTENCE_END = re.compile(r"(?<!\b\w)(?<!\bspp)(?<!\bser)(?<!\b[Nn]o)\. (?!\d)|\*\*\*|//+")
_WORD = re.compile(r"[^\W_]+(?:(?<=\d),\d+)*")
_FILLER = re.compile(rf"(?:(?:{cues.FILLER})\b\W*)+")
_SEROVAR = re.compile(
    r"\b[Ss]almonella (?:enterica,? )?(?:ser\.|serovar|serotype) ?|\bS\. ?(?=[A-Z])"
)
_MICROBE = re.compile(r"microorganisms|bacteria|viruses|coliforms|bacteri|count\b|mesophiles")


@dataclass(frozen=True, slots=True)
class HazardMention:
    name: str  # the vocabulary's, if it has the hazard
    substance: Substance | None  # None if the vocabulary lacks it
    kind: HazardKind
    level: Level = "named"


@dataclass(frozen=True, slots=True)
class _NameSpan:
    substance: Substance
    start: int
    end: int


class HazardReader:
    """`notified` and `declared` count each substance's notifications and labels, as (substances,).

    They tell the names that are mostly hazards from those that are mostly ingredients.
    """

    def __init__(self, substances: Substances, notified: Ints, declared: Ints) -> None:
        self.substances = substances
        self.resolve = lru_cache(_CACHED)(substances.resolve)
        self._named = lru_cache(_CACHED)(substances.named)
        self._read = lru_cache(_CACHED)(self._read_text)
        self._wordings = [(each.pattern, self._listed(each)) for each in WORDINGS]
        self._by_name = {mention.name: mention for _, mention in reversed(self._wordings)}
        self._notified = notified > 0
        self._mostly_notified = notified > declared

    @classmethod
    def from_records(cls, substances: Substances, records: Records) -> Self:
        # The fraud literature is left out, since it reports ordinary foods as adulterants.
        reports, size = records.reports, len(substances)
        notified = np.bincount(
            reports["substance"], reports["count"] * ~reports["literature"], size
        )
        notified += np.bincount(
            records.not_food["substance"].astype(int), records.not_food["count"], size
        )
        return cls(substances, notified.astype(int), records.products)

    def read(self, text: str) -> list[HazardMention]:
        """Return the distinct hazards that `text` reports."""
        return list(self._read(" ".join(text[:MAX_TEXT].split())))

    def mention(self, substance: Substance) -> HazardMention:
        """Return `substance` with its kind and level, for a name that is known to be a hazard."""
        if listed := self._by_name.get(substance.name):
            return listed
        kind: HazardKind = "chemical"
        if _MICROBE.search(" ".join([*substance.lineage[:1], substance.name])):
            kind = "microbiological"
        elif any(name == substance.name for name, _ in ALLERGENS):
            kind = "allergen"
        elif substance.name.startswith(("Salmonella", "Escherichia", "Vibrio", "Listeria")):
            kind = "microbiological"
        return HazardMention(substance.name, substance, kind)

    def _listed(self, wording: cues.HazardWording) -> HazardMention:
        substance = self.substances.named(wording.name)
        name = substance.name if substance else wording.name
        return HazardMention(name, substance, wording.kind, wording.level)

    def _read_text(self, text: str) -> tuple[HazardMention, ...]:
        about_allergens = bool(cues.ABOUT_ALLERGENS.search(text.lower()))
        sure: list[HazardMention] = []
        likely: list[HazardMention] = []
        for written in _SENTENCE_END.split(_SEROVAR.sub("Salmonella ", text)):
            # Lower-casing must keep every position, which a dotted capital I would not.
            sentence = written.replace("\u0130", "I").lower()
            covered: set[int] = set()
            for pattern, mention in self._wordings:
                found = pattern.search(sentence) if pattern else None
                if found and not (
                    mention.level == "named" and _is_negated(sentence, *found.span())
                ):
                    sure.append(mention)
                    if mention.level == "named":
                        covered.update(range(*found.span()))
            spans = [
                span
                for span in self._names(written)
                if covered.isdisjoint(range(span.start, span.end))
                and not _is_negated(sentence, span.start, span.end)
            ]
            for mention, is_sure in self._judged(sentence, spans, about_allergens):
                (sure if is_sure else likely).append(mention)
        if not any(each.level in ("named", "problem") for each in sure):
            sure += likely
        return tuple(most_specific(sure))

    def _names(self, sentence: str) -> Iterator[_NameSpan]:
        """Yield the vocabulary's names from left to right. The longest name wins."""
        words = list(_WORD.finditer(sentence))
        at = 0
        while at < len(words):
            start, length = words[at].start(), 1
            for length in range(min(_MAX_NAME_WORDS, len(words) - at), 0, -1):
                end = words[at + length - 1].end()
                if substance := self._substance(sentence[start:end]):
                    yield _NameSpan(substance, start, end)
                    break
            at += length

    def _substance(self, phrase: str) -> Substance | None:
        if ", " in phrase or not (substance := self._named(phrase)):
            return None
        if _FILLER.fullmatch(phrase.lower()) or phrase.lower().startswith("too high"):
            return None
        # Short synonyms are abbreviations: DON is a toxin, but Don is not.
        is_short = len(phrase) <= _LONGEST_ABBREVIATION and phrase.isalpha()
        is_own_name = name_key(phrase) == name_key(substance.name) or _allergen(phrase.lower())
        return substance if not is_short or phrase.isupper() or is_own_name else None

    def _judged(
        self, sentence: str, spans: Sequence[_NameSpan], about_allergens: bool
    ) -> Iterator[tuple[HazardMention, bool]]:
        """Yield each name that may be a hazard, and whether its cue leaves no doubt."""
        undeclared = _listed_with(sentence, spans, cues.UNDECLARED_BEFORE, cues.UNDECLARED_AFTER)
        adulterant = _listed_with(sentence, spans, cues.ADULTERANT_BEFORE)
        finding = _listed_with(sentence, spans, cues.FINDING_BEFORE, cues.FINDING_AFTER)
        contained = _listed_with(sentence, spans, cues.CONTAINS_BEFORE)
        # 'Titanium dioxide in sweets': a subject line opens with its hazards.
        opening = _spread(sentence, spans, lambda s: cues.OPENING.fullmatch(sentence, 0, s.start))
        subject = opening & _listed_with(sentence, spans, after=cues.PLACE_AFTER)
        is_bare_list = bool(cues.UNDECLARED_LIST.fullmatch(sentence))
        ends = {span.end for span in spans}
        for span in spans:
            substance, phrase = span.substance, sentence[span.start : span.end]
            at = self.substances.position(substance.id)
            food = resolve_food(substance.name)
            is_food = food is not None and food.kind != "additive"
            may_be_found = bool(self._notified[at] or substance.e_number) and not is_food
            allergen = self._allergen_mention(phrase)
            if allergen and (span in undeclared or "allergen" in phrase or is_bare_list):
                yield allergen, True
            elif self._mostly_notified[at] and not is_food and not cues.EVERYDAY.fullmatch(phrase):
                mention = self.mention(substance)
                if span in adulterant and mention.kind == "chemical":
                    mention = replace(mention, kind="fraud")
                is_product = cues.PRODUCT_BEFORE.search(sentence, 0, span.start)
                yield mention, not is_product or mention.kind == "microbiological"
            elif span.start - 1 in ends and sentence[span.start - 1] == " ":
                continue  # the second word of a longer name, as in 'hemp oil'
            elif span in adulterant:
                yield HazardMention(substance.name, substance, "fraud"), True
            elif allergen and allergen.name != "sulphites":
                is_contaminant = span in finding and "contaminat" in sentence
                if is_contaminant or span in subject or (about_allergens and span in contained):
                    yield allergen, is_contaminant
            elif may_be_found and (span in undeclared or span in finding or span in subject):
                yield self.mention(substance), True
            elif span in undeclared or (may_be_found and (span in contained or phrase == sentence)):
                yield self.mention(substance), False
            elif is_food and cues.ADULTERANT_AFTER.match(sentence, span.end) and span != spans[-1]:
                yield HazardMention(substance.name, substance, "fraud"), False

    def _allergen_mention(self, phrase: str) -> HazardMention | None:
        substance = self._named(name) if (name := _allergen(phrase)) else None
        return HazardMention(substance.name, substance, "allergen") if substance else None


def most_specific(mentions: Sequence[HazardMention]) -> list[HazardMention]:
    """Drop repeats, and each hazard that another in the list states more exactly."""
    distinct = list({each.name: each for each in reversed(mentions)}.values())[::-1]
    named = [each for each in distinct if each.level == "named"]
    kept = [
        each
        for each in distinct
        if each.level != "fallback"
        and not (each.level == "general" and named)
        and not (each.kind == "microbiological" and any(is_broader(each, o) for o in named))
    ]
    return kept or distinct[:1]


def is_broader(first: HazardMention, second: HazardMention) -> bool:
    """Salmonella is broader than Salmonella Infantis, and aflatoxins than aflatoxin M1.

    Among other chemicals a longer name is another substance, as chlorpyrifos-methyl is.
    """
    is_group = first.kind == "microbiological" or first.name.endswith("s")
    is_group &= not first.name.endswith(("fos", "phos"))
    return is_group and set(name_words(first.name)) < set(name_words(second.name))


def _allergen(phrase: str) -> str | None:
    return next((name for name, pattern in ALLERGENS if pattern.search(phrase)), None)


def _is_negated(sentence: str, start: int, end: int) -> bool:
    before = cues.NEGATED_BEFORE.search(sentence, max(start - _CONTEXT, 0), start)
    return bool(before or cues.NEGATED_AFTER.match(sentence, end))


def _listed_with(
    sentence: str,
    spans: Sequence[_NameSpan],
    before: re.Pattern[str] | None = None,
    after: re.Pattern[str] | None = None,
) -> set[_NameSpan]:
    """Return the names in lists that follow the cue `before`, or are followed by `after`."""
    found: set[_NameSpan] = set()
    if before:
        found |= _spread(
            sentence, spans, lambda s: before.search(sentence, max(s.start - _CONTEXT, 0), s.start)
        )
    if after:
        found |= _spread(sentence, spans[::-1], lambda s: after.match(sentence, s.end))
    return found


def _spread(
    sentence: str, spans: Sequence[_NameSpan], has_cue: Callable[[_NameSpan], object]
) -> set[_NameSpan]:
    """Return the spans that have a cue, and those that carry on their list in the given order."""
    found: set[_NameSpan] = set()
    for previous, span in zip([None, *spans], spans, strict=False):
        if has_cue(span):
            found.add(span)
        elif previous and previous in found:
            gap = sentence[min(previous.end, span.end) : max(previous.start, span.start)]
            if not gap.strip() or cues.LIST_GAP.fullmatch(gap):
                found.add(span)
    return found
