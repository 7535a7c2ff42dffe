"""Read the product, origin and scope from a RASFF subject: 'HAZARD in PRODUCT from ORIGIN'."""

import re

from core.vocabulary.categories import SCOPE_OF_CATEGORY, Scope
from core.vocabulary.countries import countries

# Longer text is prose. The bound also keeps the patterns' work linear in the input.
_LONGEST_SUBJECT = 500

_MEASUREMENT = re.compile(r"\([^()]*\d[^()]*\)")
_TRANSLATION = re.compile(r"//+| / ")
_PLACE = re.compile(r" (?:in|on) (?!the market)", re.IGNORECASE)
_MIGRATION = re.compile(r"migration.*? from ", re.IGNORECASE)
# The capital tells Turkey from turkey.
_SOURCE = re.compile(
    r"\b(?:(?:dispatched )?[Ff]rom|via|originating in|origin:?) (?=(?:the )?(?:[A-Z]|unknown))"
)
_FEED = re.compile(
    r"\b(?:(?:animal|bird|pet|dog|cat|poultry|chicken|compound|complementary) ?feed"
    r"|(?:pet|bird|dog|cat) ?food|dog chews?|feed materials?|(?:in|for|as) feed(?! additive)"
    r"|for (?:wild )?(?:birds|dogs|cats|pets))\b",
    re.IGNORECASE,
)
_ARTICLE = re.compile(
    r"\b(?:cups?|mugs?|plates?|bowls?|dish(?:es)?|trays?|pans?|pots?|spoons?|forks?|kni(?:fe|ves)"
    r"|ladles?|spatulas?|straws?|glasses|jugs?|moulds?|cutlery|utensils?|lunch ?box(?:es)?"
    r"|(?:table|kitchen|dinner|cook)ware)\b(?! (?:of|containing|with) )",
    re.IGNORECASE,
)
_SCOPE_OF_TYPE: dict[str, Scope] = {
    "food": "food",
    "feed": "feed",
    "food contact material": "food contact",
}


def product_in_subject(subject: str) -> str:
    """Return the product, or "" if none is found. Versions in two languages are joined by //."""
    return " // ".join(filter(None, map(_product, _halves(subject))))


def origins_in_subject(subject: str) -> list[str]:
    """Return the countries named after "from", "via" or "originating in"."""
    tails = (_split_at_origin(half)[1] for half in _halves(subject))
    return countries("; ".join(tails))


def scope_of(kind: str, category: str | None, subject: str, product: str) -> Scope:
    """Classify a notification as "food", "feed", "food contact" or "other".

    `kind` is RASFF's notification type, and `category` its product category under today's name. Any
    sign of feed or of a utensil outweighs a type that says food, since the type is often wrong.
    Food that has taken up a substance from its own packaging is still food.
    """
    declared = [_SCOPE_OF_TYPE.get(kind.lower()), SCOPE_OF_CATEGORY.get(category or "")]
    for scope in declared:
        if scope and scope != "food":
            return scope
    if _FEED.search(f"{subject} / {product}"):
        return "feed"
    if "migration" in subject.lower() and _ARTICLE.search(product):
        return "food contact"
    return "other" if kind and "food" not in declared else "food"


def _halves(subject: str) -> list[str]:
    """Split a subject into its versions in each language, without measurements."""
    return _TRANSLATION.split(" ".join(_MEASUREMENT.sub("", subject[:_LONGEST_SUBJECT]).split()))


def _split_at_origin(text: str) -> tuple[str, str]:
    for source in _SOURCE.finditer(text):
        opening = " ".join(text[source.end() :].split()[:4])
        if countries(opening) or opening.startswith("unknown"):
            return text[: source.start()], text[source.start() :]
    return text, ""


def _product(half: str) -> str:
    text = _split_at_origin(half)[0]
    mark = _MIGRATION.search(text) or _PLACE.search(text)
    return text[mark.end() :].strip(" ,.") if mark else ""
