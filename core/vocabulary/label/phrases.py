"""Find the names in one phrase of a statement: the text between two separators or brackets."""

import re
from dataclasses import dataclass
from functools import lru_cache

from core.vocabulary.label.label_words import wording
from core.vocabulary.label.sentences import INNER_COMMA

MAX_PHRASE = 300  # Characters. A longer phrase is kept unparsed, and stays unrecognised.

# An additive class, such as "emulsifier". "Acid" is one only on its own, unlike in "citric acid".
CLASS = re.compile(
    rf"(?:an? )?{wording('class')}(?: (?:and|&) {wording('class')})?(?: added)?|(?:food )?acids?"
)
HEAD = re.compile(rf"\b({wording('shared head')})(?:e?s)?$")
OIL_CROP = re.compile(rf"\b{wording('oil crop')}$")

_NUMBER = rf"(?:\d{{1,3}}(?:{INNER_COMMA}\d{{1,4}})?|{INNER_COMMA}\d{{1,4}})"
_SHARE = (
    rf"(?:(?:\d/\d{{1,3}}(?:th)?|one[- ]tenth|(?:one[- ])?half) (?:of )?)?"
    rf"(?:{_NUMBER}|one|two|three|five) ?(?:%|per ?cent)"
)
_BOUND = re.compile(
    r"(?:(?:\b(?:less th[ae]n|not? more than|under|up to|less)|<) ?(?:an? )?"
    rf"(?:{_SHARE}|{_NUMBER}\b)"
    rf"(?: or less)?|(?:{_SHARE}|\b{_NUMBER}) ?(?:or|of|and|&) ?less(?: than)?|\bor less\b)"
    r"(?: ?of\b)?(?: an? (?=solution))?(?:solution(?: of)?)?"
)
_PERCENT = re.compile(rf"(?<![\d{INNER_COMMA}/])({_NUMBER}) ?(?:%|per ?cent\b)")
_AMOUNT = re.compile(
    rf"\b\d/\d+(?:th)? of\b(?: +of\b)?"
    rf"|\b{_NUMBER} ?(?:m?g|mcg|iu|ppm|ml|oz)\b(?:/\w+)?|^\W*\d{{1,2}} ?- "
    r"|(?:#|\bno )?1 grade\b|(?:#|\bno )1 (?=mustard)"
)
_PROCESS = re.compile(
    r"\b(?:(?:processed|treated) )?(?:with|w/) ?alkali\b|\b(?:not )?from concentrates?\b"
    r"|\b(?:with|including) (?:rib meat|attached skin)\b|\bartificially (?:colou?|flavou?)red\b"
    r"|\bwith other natural flavou?r(?:ing)?s?\b|\bwonf\b|\b(?:not |un)treated with .*"
    r"|(?<=[a-z] )(?<!^made )(?:made |derived |extracted |sourced )?from\b.*"
    r"|^(?:not |derived |extracted |sourced )?from\b.*"
)
_PURPOSE = re.compile(
    r"\b(?:(?:added|used|is added) )?(?<!such )(?:to|for|as)\b"
    r"(?:(?! (?:and|&) (?!quality|flavo|colo|fresh|textur|taste|pre[sv]|protect|maintain)).)*"
    rf"|[- ]+an? (?:{wording('class')}|(?:artificial|natural) flavou?r(?:ing)?|milk derivative)\b"
)
# "Wheat flour contains gluten" is allergen advice on one ingredient, and not a second one.
_ADVICE = re.compile(rf"(?<=[a-z]) contain(?:s|ing)? {wording('allergen')}$")
_LINK = re.compile(rf"(?<![\w-]){wording('link')}(?![\w-])")
_MARKETING = re.compile(rf"(?<![\w-]){wording('marketing')}(?![\w-])")
_NOTE = re.compile(wording("note"))
_EMPTY = re.compile(rf"(?:{wording('filler', 'preparation')}(?:[ -]+|$))*+")
_STRAY = re.compile(rf"[^\w&/'{INNER_COMMA}-]+")
_EDGE = re.compile(
    r"^(?:(?:and|or|of|an|a(?= \w{3})|the|also|added|other) |[-&/' ])+"
    r"|(?: (?:and|or|of|added|used|only)|[-&/ ])+$"
)
_ONE_NAME = re.compile(wording("one name"))
_CONJUNCTION = re.compile(
    r"(?: |\b)(?:and ?/ ?or|and or|and|or)\b ?| ?& ?(?:/ ?or\b ?)?|(?<=[a-z]{3}) ?/ ?"
    r"|(?:(?<=\d{3})|(?<=\d{3}[a-i]))[ /]+(?=e ?\d{3})"
)
_CLASS_AFFIX = re.compile(rf"^{wording('class')}[ -]+(?=\w)|[ -]+{wording('class')}$")
# These names keep their class word: caramel is a sweet, but caramel colour is a dye.
_NEEDS_CLASS = re.compile(r"caramel|.*\b(?:vitamin|mineral|nutrient|color|colour)\b.*")
_VITAMIN = re.compile(r"\bvit(?:amins?)? ?(?=[a-k]\b|[a-k][- ]?\d)")
_COLOUR_NUMBER = re.compile(
    r"\b(?:fd ?& ?c |fdc )?(red|yellow|blue|green)s? ?(?:no |number )?(\d\d?)\b"
)
_INVERTED = re.compile(r"(.*[a-z])[ -]+(modified|enriched|(?:un)?bleached|dehydrated|granulated)")
_GENERA = {
    genus: re.compile(rf"\b{genus[0]} (?={wording(genus)}\b)")
    for genus in ("lactobacillus", "bifidobacterium", "streptococcus")
}
_FOOTNOTE_NUMBER = re.compile(r"(?<=[a-z]{3})(?<!red)(?<!blue)[12]$")
# In "treated with lime", lime is calcium hydroxide and not the fruit.
_SLAKED_LIME = re.compile(r"\b(traces? of|(?:treated|processed) with) lime\b(?! juice| oil)")
_FDC = re.compile(r"\bf ?d ?(?:&|and) ?c\b ?")


@dataclass(frozen=True, slots=True)
class Phrase:
    """Runs of names joined by "and" or "or"; "salt and sugar with BHT" has two runs."""

    runs: tuple[tuple[str, ...], ...]
    percent: float | None = None
    linked: bool = False  # Ends in words such as "cured with", so it is not a heading.


@lru_cache(maxsize=1 << 16)
def read_phrase(text: str) -> Phrase:
    """Strip amounts, purposes, marketing and footnote marks, and split what is left into names."""
    text = text.strip()
    if len(text) > MAX_PHRASE:
        return Phrase(((text.replace(INNER_COMMA, ","),),))
    text = _BOUND.sub("|", text)
    found = _PERCENT.search(text)
    percent = float(found[1].replace(INNER_COMMA, ".")) if found else None
    text = _AMOUNT.sub(" ", _PERCENT.sub(" ", text))
    pieces = [piece for part in _without_footnote(text).split("|") for piece in _pieces(part)]
    runs = tuple(run for piece in pieces if (run := _names(piece)))
    linked = len(pieces) > 1 and not pieces[-1].strip() and not text.endswith("ingredients")
    return Phrase(runs, percent if percent is not None and percent <= 100 else None, linked)


def _without_footnote(text: str) -> str:
    """Cut off a footnote that starts with " *", provided that a name comes before it."""
    before, star, _ = text.partition(" *")
    return before if star and any(map(_names, _pieces(before))) and "|" not in text else text


def _pieces(text: str) -> list[str]:
    text = _SLAKED_LIME.sub(r"\1 calcium hydroxide", " ".join(_STRAY.sub(" ", text).split()))
    text = " ".join(_MARKETING.sub("", _PROCESS.sub("", text)).split())
    if _NOTE.fullmatch(text) and not text.startswith(("may contain", "may also", "may include")):
        return [""]
    if text.startswith(("a ", "an ")) and CLASS.fullmatch(text):
        return [""]
    return _LINK.split(_PURPOSE.sub(" ", _ADVICE.sub("", text)))


def _names(piece: str) -> tuple[str, ...]:
    piece = _FDC.sub("", " ".join(piece.split()))
    piece = _ONE_NAME.sub(lambda found: _hide_conjunction(found[0]), piece)
    names = (
        _name(part.replace("+", "and").replace("=", "&")) for part in _CONJUNCTION.split(piece)
    )
    return tuple(name for name in names if name)


def _hide_conjunction(name: str) -> str:
    """Mask "and" and "&" inside one name so that it is not split. `_names` restores them."""
    if name.startswith("mono"):
        return "mono- + di"
    return name.replace(" & ", " + ").replace(" and ", " + ").replace("&", "=")


def _name(text: str) -> str:
    name = _FOOTNOTE_NUMBER.sub("", _EDGE.sub("", text)).replace(INNER_COMMA, ",")
    for genus, initial in _GENERA.items():
        name = initial.sub(f"{genus} ", name)
    name = _COLOUR_NUMBER.sub(r"\1 \2", _VITAMIN.sub("vitamin ", name))
    if CLASS.fullmatch(name):
        return name
    if inverted := _INVERTED.fullmatch(name):
        name = f"{inverted[2]} {inverted[1]}"
    bare = _CLASS_AFFIX.sub("", name)
    if bare == name or _NEEDS_CLASS.fullmatch(bare) or name.startswith(("vitamin", "mineral")):
        return "" if _NOTE.fullmatch(name) else name
    if re.fullmatch(r"\d{3,4}[a-z]{0,3}", bare):
        return f"e{bare}"
    return name if says_nothing(bare) else bare


def says_nothing(name: str) -> bool:
    """Whether this is only numbers or describing words, such as "dried", with nothing described."""
    return not any(map(str.isalpha, name)) or _EMPTY.fullmatch(name) is not None
