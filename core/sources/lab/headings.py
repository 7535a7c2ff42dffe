"""What the heading of a column, or the label of a row, says about its cells."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from core.sources.tables import tidy
from core.vocabulary.query import MAX_NAME
from core.vocabulary.tables import entries, phrase_key, read_table, words
from core.vocabulary.units import read_unit, unit_under_log

HEADINGS = {
    row["field"]: [row["field"], *entries(row["headings"])]
    for row in read_table("lab_headings.csv", __file__)
}
SAMPLE_FIELDS = ("food", "sample", "reference", "lot", "date", "origin", "supplier", "code")
"""The fields that describe a sample, whatever it was tested for."""
VALUE_FIELDS = ("result", "level", "detected")
ATTRIBUTE_FIELDS = ("unit", "limit", "loq", "lod", "verdict", "flag")
"""The fields that qualify a value."""

_FIELD_AND_RANK = {
    phrase_key(heading): (field, rank)
    for field, headings in reversed(HEADINGS.items())
    for rank, heading in reversed(list(enumerate(headings)))
}
_FIELD_AND_RANK |= {"": ("", 0), phrase_key("sample"): ("sample", 0)}
_LONGEST = 80  # characters of a label
_PARTIAL_RANK = 999  # the rank of a heading that is recognised by a part of it
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_NUMBERED = re.compile(r"(.*[^\W\d])[ _.#-]*\d{1,2}")
_RATIO = re.compile(r"[^\W\d]{1,5} ?/ ?(?:\d{1,3} ?)?(?:k?g|m?l|[cd]m2)", re.IGNORECASE)
_SCALE = re.compile(r"^[x*\u00d7]? ?10[\d^, ]+")  # as in "x1000 cfu/g"
_LAW = re.compile(r"(?i)\b(?:eu|ec|eg|ue|ce|reg|regulation|vo)\b\D{0,8}\d{2,4}/\d{2,4}")
_LIMIT_WORD = re.compile(
    r"(?i)(?<![a-z])(?:l[ií]m[ií]te?s?|mrls?|lmr|lo[qd]|specs?|specification|grenzwert"
    r"|höchstgehalt|action levels?|maximum levels?|grenzwerte|specifications)(?![a-z])"
)
_AUTHORITIES = frozenset(["eu", "codex", "fda", "legal", "law", "regulation", "regulatory"])
_STATISTICS = frozenset(["uncertainty", "mu", "sd", "rsd", "recovery", "method"])
# As the label of a row, these are likelier to be a food, a sample's code or a result.
_NO_ROW_LABELS = frozenset(
    ["eis", "ng", "q", "u", "pass", "conform", "complies", "customer", "lab"]
)
# Short or general words, which name a field only as the whole of a heading.
_WHOLE_ONLY = frozenset(["count", "found", "content", "standard", "q", "ng", "eis", "present"])


@dataclass(frozen=True, slots=True)
class Heading:
    field: str = ""  # a key of HEADINGS, or empty if it names none
    subject: str = ""  # the rest of its words: "Lead" in "Lead LOQ", and all of "Lead"
    unit: str = ""
    rank: int = 0  # of two headings for one field, the lower is preferred

    @property
    def exact(self) -> bool:
        """Whether the whole heading names its field."""
        return bool(self.field) and not self.subject

    @property
    def is_partial(self) -> bool:
        """Whether only its first or last words name its field."""
        return bool(self.subject) and self.rank == _PARTIAL_RANK


@lru_cache(maxsize=16384)
def read_heading(text: str) -> Heading:
    """Read a heading such as "Probennummer", "Result (mg/kg)", "Lead LOQ" or "EU limit"."""
    name, unit = split_unit(text)
    if name.startswith("<") and read_heading(name[1:]).field in ("loq", "lod"):
        return Heading("flag")  # under "<LOQ", yes means absent
    if "%" in _BRACKETS.sub("", name) and read_heading(name.replace("%", "")).field:
        return Heading("unused")  # such as "% of MRL"
    if name.startswith(("±", "+/-")) or _STATISTICS.intersection(words(name)[-1:]):
        return Heading("unused")
    if unit and not name:
        return Heading("level", "", unit, _PARTIAL_RANK)
    bare = _BRACKETS.sub(" ", name).strip(" :*?")
    field, rank = _whole(bare) or _whole(name) or _bilingual(bare) or ("", 0)
    if field == "samples" and words(bare) == ["sample"]:
        field = "sample"
    if field == "sample" and words(bare) == ["samples"]:
        field = "samples"
    if field == "sample" and "#" in name:
        field = "reference"
    inside = next((read_heading(each) for each in _BRACKETS.findall(name)), Heading())
    if field == "limit" and inside.field in ("loq", "lod"):
        field = inside.field
    if field in ("result", "level") and inside.subject and not inside.field:
        return Heading(field, inside.subject, unit, rank)  # "Result (lead)"
    if field:
        return Heading(field, "", unit, rank)
    if is_authority(name) or (_LAW.search(name) and not _partial(bare)[0]):
        return Heading("limit", "", unit, _PARTIAL_RANK)
    if inside.exact and inside.field in (*VALUE_FIELDS, *ATTRIBUTE_FIELDS):
        return Heading(inside.field, bare, unit, _PARTIAL_RANK)
    field, subject = _partial(bare)
    return Heading(field, subject if field else name, unit, _PARTIAL_RANK if field else 0)


def field_of(cell: str) -> str:
    """The field that the whole of a cell names, or else an empty string."""
    if not cell or len(cell) > _LONGEST or sum(map(str.isdigit, cell[:1] + cell[-3:])) > 2:
        return ""
    heading = read_heading(cell)
    return heading.field if heading.exact else ""


@lru_cache(maxsize=4096)
def row_label(cell: str) -> Heading:
    """Read a cell as the label of a row of limits, units or the like: "MRL", "Lead LOQ".

    The field is empty for any other cell, such as the sample number "ML-001" or "Pepsi Max".
    """
    is_code = re.search(r"\d", _BRACKETS.sub("", cell)) and not _LAW.search(cell)
    if len(cell) > _LONGEST or (is_code and not has_limit_word(cell)):
        return Heading()
    heading = read_heading(cell)
    if heading.exact and heading.field in (*ATTRIBUTE_FIELDS, "result", "unused"):
        return Heading() if cell.casefold() in _NO_ROW_LABELS else heading
    if has_limit_word(cell) and heading.field != "unused":
        field = heading.field if heading.field in ("loq", "lod") else "limit"
        return Heading(field, heading.subject, heading.unit)
    return Heading()


def split_limit(heading: str) -> tuple[str, dict[str, str]]:
    """Split "Lead (max 2 mg/kg)" or "Lead (LOQ 0.01)" into the name and the figure, by field."""
    stated = {}
    for match in _BRACKETS.finditer(heading):
        if both := re.fullmatch(r"(\D+?)[ .:=]*(\d.*)", match[1]):
            field = "limit" if both[1].strip() in ("<", "\u2264") else field_of(both[1])
            if field in ("limit", "loq", "lod"):
                stated["limit" if field == "limit" else "loq"] = both[2]
                heading = heading.replace(match[0], "")
    return tidy(heading), stated


def is_authority(text: str) -> bool:
    """Whether a text only says who sets a limit, as "EU" and "Codex 193" do."""
    named = [word for word in words(text) if not word.isdigit()]
    return bool(named) and _AUTHORITIES.issuperset(named) and "-" not in text


def has_limit_word(text: str) -> bool:
    """Whether a text holds a word such as "limit" or "LOQ", and is no code such as "SPEC-12"."""
    return bool(_LIMIT_WORD.search(text)) and not re.fullmatch(r"[^\W\d]+[-/_ ]?\d+", text)


@lru_cache(maxsize=16384)
def split_unit(text: str) -> tuple[str, str]:
    """Split "Lead (mg/kg)", "Lead, mg/kg" or "Lead in ppm" into its name and its unit."""
    text = tidy(unicodedata.normalize("NFKC", text[:MAX_NAME])).replace("\u03bc", "µ")
    for match in _BRACKETS.finditer(text):
        unit = match[1].strip().removeprefix("in ")
        if is_unit(_SCALE.sub("", unit)):  # the scale stays in the unit, which then passes no limit
            return tidy(text[: match.start()] + " " + text[match.end() :]), unit
    for match in re.finditer(r"^|[ ,_]+(?:(?:in|en) )?", text):
        rest = text[match.end() :]
        is_bracketed = rest.count(")") > rest.count("(")
        if not is_bracketed and is_unit(unit := rest if is_unit(rest) else rest.replace("_", "/")):
            return text[: match.start()], unit
    return text, ""


@lru_cache(maxsize=4096)
def is_unit(text: str) -> bool:
    """Whether the whole text is a unit of concentration or of count."""
    text = unit_under_log(text) or re.sub(r"(?i)^log ?(?:10)? ?", "", text)
    return len(text) < 40 and bool(read_unit(text) or _RATIO.fullmatch(text) or text == "ppt")


def _whole(name: str) -> tuple[str, int] | None:
    found = _FIELD_AND_RANK.get(phrase_key(name))
    if not found and (numbered := _NUMBERED.fullmatch(name)):  # "Result 2", but not "ML-001"
        found = _FIELD_AND_RANK.get(phrase_key(numbered[1]))
        found = found if found and found[0] in ("substance", "result", "level", "unit") else None
    return found if found and found[0] else None


def _bilingual(name: str) -> tuple[str, int] | None:
    """Read "Ergebnis / Result", or "LOD/LOQ"."""
    parts = [_whole(part) for part in re.split(r"/| - ", name)]
    fields = {part[0] if part else "" for part in parts}
    if fields == {"loq", "lod"}:
        return "loq", 0
    if len(parts) == 2 and len(fields - {"sample"}) == 1:
        return next((part for part in parts if part and part[0] in fields - {"sample"}), None)
    return None


def _partial(name: str) -> tuple[str, str]:
    """The field that the last or first words name, and the other words. The longest match wins."""
    parts = [part for part in re.split(r"[\s_]+|(?<=\w{3})-(?=\w{3})", name) if words(part)]
    found: list[tuple[str, str]] = []
    for size in range(min(len(parts) - 1, 4), 0, -1):
        for named, rest in ((parts[-size:], parts[:-size]), (parts[:size], parts[size:])):
            key = phrase_key(" ".join(named))
            if key not in _WHOLE_ONLY and (known := _FIELD_AND_RANK.get(key)):
                found.append((known[0], " ".join(rest).strip(" ,:-")))
    # "LOQ value" holds limits of quantification, and "Result uncertainty" no results.
    for wanted in (("flag",), ("loq", "lod"), ("unit",), ("limit",), ("verdict",)):
        if match := next((each for each in found if each[0] in wanted), None):
            subject = _whole(match[1])
            if subject and subject[0] in ("limit", "loq", "lod") and wanted[0] in ("flag", "unit"):
                is_limit_unit = (subject[0], wanted[0]) == ("limit", "unit")
                return ("limit unit" if is_limit_unit else "unused"), ""
            return ("unused", "") if re.match(r"(?i)min|lower", match[1]) else match
    if any(field == "unused" and _whole(subject) for field, subject in found):
        return "unused", ""
    return next((each for each in found if each[0] in (*VALUE_FIELDS, "status")), ("", ""))
