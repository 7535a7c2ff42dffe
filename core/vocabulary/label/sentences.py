"""Cut an ingredient statement into sentences, items and brackets, without a vocabulary.

Brackets are matched by possessive patterns of fixed depth. These never backtrack, so time is
linear, and a bracket that never closes runs to the end of the text.
"""

import re
import unicodedata

from core.vocabulary.label.label_words import wording

MAX_DEPTH = 8  # Deeper brackets are read as a flat list.

_bracket = r"\([^)]*+\)?"
for _ in range(MAX_DEPTH):
    _bracket = rf"\((?:[^()]++|{_bracket})*+\)?"
BRACKET = re.compile(f"({_bracket})")
_ITEM = re.compile(rf"((?:[^,.:()]++|{_bracket})++)(:?)")
_SENTENCE = rf"(?:[^.()]++|{_bracket})*+"

# Stands in for a comma or point inside a number or name, so that the text is not split there.
INNER_COMMA = "\x01"
_MARKS = (
    dict.fromkeys(range(32), " ")
    | dict.fromkeys(map(ord, "[{"), "(")
    | dict.fromkeys(map(ord, "]}"), ")")
    | dict.fromkeys(map(ord, ";|\N{BULLET}\N{MIDDLE DOT}\N{IDEOGRAPHIC COMMA}"), ",")
    | dict.fromkeys(map(ord, "\N{DAGGER}\N{DOUBLE DAGGER}^~\N{DEGREE SIGN}"), "*")
    | dict.fromkeys(map(ord, '"_\N{REGISTERED SIGN}\N{TRADE MARK SIGN}'), " ")
    | dict.fromkeys(range(0x2010, 0x2016), "-")
    | dict.fromkeys(range(0x300, 0x370), "")
    | {0x2018: "'", 0x2019: "'", 0xAD: "", ord("!"): ".", ord("\n"): "\n", ord("\r"): "\n"}
)
_SPACES = re.compile(r"  +")
_LINE_BREAK = re.compile(r" ?\n[ \n]*")
_BREAK_BEFORE_SENTENCE = re.compile(
    r"\n(?=\*|may |contains |[a-z][a-z ]{0,30}:)(?<![a-z] of\n)(?<!may\n)"
)
_INNER_COMMA = re.compile(
    r",(?:(?<=\d,)(?=\d{1,3} ?(?:%(?! or less)|(?:m?g|iu|ppm)\b))"
    r"|(?<=[\d'],)(?=\d{1,2}'?(?:,\d{1,2}'?){0,5}-[a-z(])"
    r"|(?<=\bn,)(?=n'?-)|(?:(?<=mono,)|(?<=mono-,))(?= ?(?:and |& )?di))"
)
_DECIMAL_POINT = re.compile(r"\.(?:(?<=\d\.)|(?<![a-z)]\.))(?=\d)")
_ABBREVIATION = re.compile(
    r"\.(?:(?<=\bno\.)|(?<=\bvit\.)|(?<=\bst\.)|(?<=\bsp\.)|(?<=\bspp\.)|(?<=subsp\.)|(?<=\bssp\.)"
    r"|(?<=\bvar\.)|(?<=\bmin\.)|(?<=\bu\.)|(?<=\bf\.)|(?<=\bf\.d\.)|(?<=&c\.)|(?<=& c\.)"
    r"|(?<=\b[lsb]\.)(?<!'s\.)(?<!vitamin b\.)) ?"
)
_SUBTYPE = re.compile(r"(?<=\d{3}) ?\((i{1,3}|iv|vi{0,3}|[a-f])\)")
_CLASS_AFTER_COLON = re.compile(rf": ?((?:an? )?{wording('class')})(?=[,.)]|$)")
_FOOTNOTE = re.compile(rf"\. ?[*+]+(?![*+]|[^.:]{{0,40}}(?:less|ingredients:)){_SENTENCE}")
_ALLERGEN = wording("allergen", "named allergen")
_ALLERGENS = (
    rf"(?:[ :,&/\n]|\b(?:and|or|an?|the|following|allergens?)\b){{1,12}}+"
    rf"(?:{_ALLERGEN}\b(?:[ ,&/\n]|\([a-z ,]{{1,60}}\)|\b(?:and|or|ingredients?|products?)\b)"
    rf"{{0,12}}+){{1,16}}(?=[.)*]|$|may )"
)
_ALLERGEN_SENTENCE = re.compile(rf"(?:contains?|allergens?(?: information)?:){_ALLERGENS}")
_TRACE_SENTENCE = re.compile(
    rf"(?:may(?<!\(may) contain one or more of(?={_ALLERGENS})"
    r"|may(?<!oil \(may)(?<!oils \(may)\s(?:also\s)?contains?\b"
    r"(?!:? (?:one or more|some or all|any of|less than|up to|two percent|\d))"
    r"|(?:contains\s|\.\s?)trace(?:s|\samounts?)\sof\b"
    r"|(?:made|manufactured|produced|processed|pack(?:ag)?ed|prepared)\s(?:in|on)\s[a-z\s]{0,24}"
    r"(?:facility|plant|factory|bakery|equipment|lines?)\b"
    r"(?:[a-z\s]{0,30}?\b(?:process(?:es|ing)?|handles?|uses|with|packages|produces)\b)?)"
    rf"({_SENTENCE})"
)
# What follows such an opening is not in the product, however many commas it has.
_DENIAL = re.compile(
    r"(?<=\.) ?(?:(?:this product )?(?:contains no|does not contain)|no(?! ?#?\d)|free (?:from|of)"
    r"|made with(?:out| no)"
    rf"|(?:allergy advice: ?)?for allergens|(?:not )?suitable for)\b{_SENTENCE}"
)
_TRACE_HINT = re.compile(r"may\s|trace|facility|plant |factory|bakery|equipment| line")
_TRACE_AMOUNT = re.compile(r"\b(?:trace(?:s|\samounts?)?|occasional|an occasional)\b(?:\sof\b)?|:")


def split_statement(statement: str) -> tuple[str, str]:
    """Return the text of the ingredients and of the traces, less footnotes and allergen advice."""
    text = _normalise(statement)
    traces = ""
    if _TRACE_HINT.search(text):
        pieces = _TRACE_SENTENCE.split(text)
        text, traces = ".".join(pieces[::2]), _TRACE_AMOUNT.sub(" ", ",".join(pieces[1::2]))
    if "contain" in text or "allergen" in text:
        # A statement that opens with "contains" has nothing else: that is its list.
        start = len(text) - len(text.removeprefix("ingredients:").lstrip()) + 1
        text = text[:start] + _ALLERGEN_SENTENCE.sub("", text[start:])
    return _DENIAL.sub("", _FOOTNOTE.sub(".", text)), traces


def split_items(text: str) -> list[tuple[str, str]]:
    """Split a list into pairs: an item with its brackets, and the ":" after it or ""."""
    return _ITEM.findall(text)


def _normalise(statement: str) -> str:
    text = statement.translate(_MARKS)
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text).translate(_MARKS)
    text = _SPACES.sub(" ", text.lower()).strip()
    text = _INNER_COMMA.sub(INNER_COMMA, text)
    text = _ABBREVIATION.sub(" ", _DECIMAL_POINT.sub(INNER_COMMA, text))
    text = _CLASS_AFTER_COLON.sub(r"(\1)", _SUBTYPE.sub(r"\1", text))
    return _join_lines(text) if "\n" in text else text


def _join_lines(text: str) -> str:
    """Read line breaks as separators when there are no others, and otherwise as wrapping."""
    text = _BREAK_BEFORE_SENTENCE.sub(".", _LINE_BREAK.sub("\n", text))
    if "," not in BRACKET.sub("", text).partition(".")[0]:
        return text.replace("\n", ",")
    return re.sub(r"(?<=[a-z])-\n(?!and |& )", "", text).replace("\n", " ")
