"""Match an imported incident to the vocabulary. A near name is never taken for a known one."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import fields
from functools import cache, cached_property

from core.models.checkpoints import Checkpoints
from core.sources.incidents.notifications import food_of_texts, incident_of_notification, is_group
from core.sources.incidents.rasff import Notification
from core.sources.incidents.records import JOIN
from core.vocabulary.categories import CATEGORIES
from core.vocabulary.foods import Food, food_of_product, is_specific
from core.vocabulary.hazards import hazard_name
from core.vocabulary.namesakes import restated
from core.vocabulary.subjects import origins_in_subject, scope_of
from core.vocabulary.substances import Substance
from core.vocabulary.tables import words
from core.workspace.incidents.store import IncidentEntry, IncidentMatch

_FEWEST_FOR_SEARCH = 3
_LONGEST_PROSE = 1_000
# 'May lead to', 'dented tins', 'silver scabbardfish': these count only after a cue.
_EVERYDAY = frozenset({"gluten", "gold", "lead", "sand", "silver", "stones", "thawed", "tin"})
_NAME = re.compile(r"(?=.*[^\W\d_]{2})\(?[^\W_][\w ,.'()+/:\u2013-]{2,79}")
# An abbreviation mostly stands for a known hazard, and a very long word is a German one.
_PLAIN_NAME = re.compile(r"[A-Za-z][a-z]{6,19}|[A-Za-z][a-z]{3,19} [A-Za-z][a-z]{3,19}")
_SHARE_IN_ENGLISH = 2  # its place among the lexicon's features
_SEROVAR = re.compile(r"^S\. ?(?=[A-Z][a-z]+$)")  # S. aureus, a species, has no capital
_SENTENCE_WORD = re.compile(
    r"\b(?:and|or|with|by|is|are|was|may|can|due|that|which|for|from|not|no|too|of|to)\b", re.I
)
_LIST = re.compile(r", (?:and )?| and | & | / |; ", re.IGNORECASE)
_AMOUNT = re.compile(r" \(?[<>]?\d[\d.,]{0,12} ?(?:%|pp[mb]\b|(?:[mµμun]?g|cfu)/).*", re.I)
_INITIAL = re.compile(r"\b([A-Z])\. ?(?=[A-Za-z]{4})")  # of a genus: E. coli
_SENTENCE = re.compile(r"\. (?!\d)|\*\*\*")
_UNDECLARED = re.compile(r"undeclared|(?:not|fail\w* to|n't) (?:\w+ )?(?:declare|list)", re.I)
_CUE = re.compile(
    r"\b(?:undeclared|declare|list|contains?|levels? of|contaminat\w+ with|presence of)"
    r"(?: the)?(?: allergens?)?\b[ :(-]*",
    re.IGNORECASE,
)
_ITEM = re.compile(r"[,;()]|\b(?:and/or|and|or)\b", re.IGNORECASE)
_PACKAGING = re.compile(r"\b(?:ingredients?|net w|upc|pack(?:ag)?ed|distributed|\d)", re.I)


class Matcher:
    """Remembers the wordings that it has read, since most recur."""

    def __init__(self, models: Checkpoints) -> None:
        self._models = models
        self._resolve = cache(models.substances.resolve)

    def match(self, entry: IncidentEntry) -> IncidentMatch:
        notification = Notification(
            **{f.name: getattr(entry, f.name) for f in fields(Notification)}
        )
        new: list[str] = []
        if entry.source == "openFDA":
            product, food = _recalled(entry.product)
            scope, category, origins = scope_of("", None, "", product), None, []
            known = self._in_prose(entry.subject)
        else:
            incident = incident_of_notification(notification)
            product, food, scope = incident.product, incident.food, incident.scope
            category, origins = incident.category, list(incident.origins)
            known = []
            for hazard in incident.hazards:
                for name in self._names(hazard.text):
                    if substance := self._resolve(name):
                        known.append(substance)
                    elif entry.hazards and _is_name(name):
                        new.append(name)
                    else:
                        known += self._in_prose(name)
            if not known and not new:
                known = self._in_prose(entry.subject)
            if not known and not new and origins_in_subject(entry.subject):
                new = [each.text for each in incident.hazards if self._is_clearly_new(each.text)]
        if food and (meant := restated(product)) != product:
            food = food_of_texts([meant], category)
        if food and category not in CATEGORIES:
            category = food.category
        known, new = list(dict.fromkeys(known)), list(dict.fromkeys(new))
        texts = [entry.reference, entry.product, entry.subject, entry.hazards, entry.category]
        texts += [entry.origin, *origins, *(each.name for each in known), food.name if food else ""]
        return IncidentMatch(
            scope,
            product,
            food.id if food and scope == "food" else None,
            category,
            [substance.id for substance in known],
            new,
            origins,
            f" {' '.join(words(' '.join(texts)))} ",
        )

    def _is_clearly_new(self, name: str) -> bool:
        """Most unknown words in a subject are slips, translations or prose, so little passes."""
        lexicon, first = self._models.gate.lexicon, name.partition(" ")[0]
        return (
            bool(_PLAIN_NAME.fullmatch(name))
            and _is_name(name)
            and not lexicon.features(first)[_SHARE_IN_ENGLISH]
            and not first.endswith(("ed", "ing"))
            and not food_of_product(name, None)
            and not self._models.substances.suggest(name, 1)
        )

    def _names(self, text: str) -> list[str]:
        """One hazard's name, or several where the wording is a list: 'lead, cadmium'."""
        if self._resolve(text):
            return [text]
        if self._resolve(serovar := _SEROVAR.sub("Salmonella ", text)):
            return [serovar]
        name = hazard_name(_AMOUNT.sub("", text))
        parts = [hazard_name(part) for part in _LIST.split(name)]
        return parts if "(" not in name and any(map(self._resolve, parts)) else [name]

    def _in_prose(self, text: str) -> list[Substance]:
        found = []
        for sentence in _SENTENCE.split(_INITIAL.sub(r"\1 ", text[:_LONGEST_PROSE])):
            named = self._models.substances.find_in(sentence)
            if cued := list(self._cued(sentence)):  # 'milk' says more than 'undeclared allergen'
                named = [each for each in named if not _UNDECLARED.match(each.name)]
            hazards = [*cued, *filter(self._is_only_a_hazard, named)]
            whole = self._resolve(sentence.strip(" ."))  # such as 'pieces of metal were found'
            found += hazards or ([whole] if whole and self._is_adulterant(whole) else [])
        return found

    def _cued(self, sentence: str) -> Iterator[Substance]:
        """The list after 'undeclared' or 'levels of'. A food is a hazard only if undeclared."""
        undeclared = bool(_UNDECLARED.search(sentence))
        cues = list(_CUE.finditer(sentence))
        # 'Contains chocolate, but does not declare milk': the last cue is the telling one.
        for cue in cues[-1:] if undeclared else cues:
            for item in filter(str.strip, _ITEM.split(sentence[cue.end() :])):
                opening = item.strip(" .").split()[:4]
                names = (" ".join(opening[:length]) for length in range(len(opening), 0, -1))
                substance = next(filter(None, map(self._models.substances.named, names)), None)
                if not substance or not (undeclared or self._is_adulterant(substance)):
                    break
                yield substance

    def _is_adulterant(self, substance: Substance) -> bool:
        return substance.id in self._adulterants

    def _is_only_a_hazard(self, substance: Substance) -> bool:
        return (
            self._is_adulterant(substance)
            and substance.name not in _EVERYDAY
            and not food_of_product(substance.name, None)
        )

    @cached_property
    def _adulterants(self) -> set[str]:
        records = self._models.records
        often = records.is_adulterant & (records.incidents >= _FEWEST_FOR_SEARCH)
        return {each.id for each, kept in zip(self._models.substances, often, strict=True) if kept}


def _is_name(text: str) -> bool:
    return (
        bool(_NAME.fullmatch(text))
        and len(text.split()) <= 6
        and not _SENTENCE_WORD.search(text)
        and not is_group(text.replace("orized", "orised"))
    )


def _recalled(products: str) -> tuple[str, Food | None]:
    """An event counts once, for the food that most of its products are."""
    names = [_PACKAGING.split(text)[0].strip(" ,.(") or text for text in products.split(JOIN)]
    foods = [
        food_of_texts([name, text], None)
        for name, text in zip(names, products.split(JOIN), strict=True)
    ]
    votes = Counter(food for food in foods if food and is_specific(food))
    at = foods.index(votes.most_common(1)[0][0]) if votes else 0
    return names[at], foods[at]
