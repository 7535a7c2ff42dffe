"""What a name says beside its food: forms, origins and the additive's E number."""

from core.models.food_catalogue.model import FoodCatalogue
from core.models.food_reader.lexicon import PACKAGING
from core.models.food_reader.mentions import Mention, ParsedName, outermost
from core.models.food_reader.spelling import SpellingKind
from core.vocabulary.countries import country_spans
from core.vocabulary.food_forms import TREATMENTS, forms_named, in_order
from core.vocabulary.foods import FOOD_BY_ID
from core.vocabulary.tables import entries

# What follows these words describes something else, as in "biscuits with dried fruit".
_CLAUSE_OPENERS = frozenset({"with", "without", "in", "for", "mit", "avec", "aux", "con", "met"})
_FORMS_AFTER_IN = ("powder", "pickled", "canned")  # "in polvere", "in brine", "in blik"
_NEGATIONS = frozenset({"not", "non", "no", "nicht", "niet"})
_ORIGIN_MARKERS = frozenset({"from", "ex", "origin", "origine", "origen", "aus", "uit", "herkunft"})


def forms_of(mention: Mention, name: ParsedName) -> tuple[str, ...]:
    """The forms of the mentioned food or packaging that the name states or the food implies."""
    food = FOOD_BY_ID.get((mention.members or (mention,))[0].label)
    if not food and mention.label != PACKAGING:
        return ()
    category, words = food.category if food else PACKAGING, name.words
    elsewhere = {
        at
        for other, outer in zip(name.mentions, outermost(name.mentions), strict=True)
        if food and outer and len(other.positions) > 1 and not other.members
        if set(other.positions).isdisjoint(mention.positions)
        for at in other.positions
    }
    found: list[str] = []
    clause = None
    for at, word in enumerate(words):
        named = forms_named([word], category)
        if food and clause is not None:
            named = tuple(each for each in named if each in _FORMS_AFTER_IN and at == clause + 1)
        if at not in elsewhere and not (at and words[at - 1] in _NEGATIONS):
            found += named
        if word in _CLAUSE_OPENERS and clause is None and at > min(mention.positions):
            clause = at
    if food and food.kind == "compound":
        found = [form for form in found if form in (*TREATMENTS, "powder")]
    implied = () if not food or mention.members else food.forms
    if clause is None or clause not in mention.positions:  # else its forms may be the other food's
        found += entries(mention.entry.forms)
    return in_order([*found, *implied])


def term_of(mention: Mention, name: ParsedName, catalogue: FoodCatalogue) -> str:
    """The narrowest FoodEx2 term among the mentions of this food, as in "tuna, skipjack"."""
    term = mention.entry.term or FOOD_BY_ID[mention.label].term
    narrower = {
        each.entry.term
        for each, outer in zip(name.mentions, outermost(name.mentions), strict=True)
        if outer or set(each.positions) <= set(mention.positions)
        if each.label == mention.label and each.entry.term
        if term in catalogue.ancestors(each.entry.term)[1:]
        if all(spelling.kind <= SpellingKind.TRADE for spelling in each.spellings)
    }
    return narrower.pop() if len(narrower) == 1 else term


def origins_of(mention: Mention | None, name: ParsedName) -> tuple[str, ...]:
    """The countries that a name gives as origins.

    A country that is also a food, such as Turkey, counts after "from", or at the end of the name
    of a plain food that is no meat. One inside a longer name, as in "Brazil nuts", never counts.
    """
    written = [options[-1].word for options in name.spellings]
    food = FOOD_BY_ID.get(mention.label) if mention else None
    plain = bool(food and food.kind == "food" and "meat" not in food.category)
    origins = []
    for start, end, country in country_spans(written):
        span = set(range(start, end))
        covering = [
            each for each in name.mentions if span & set(each.positions) and not each.members
        ]
        marked = start > 0 and written[start - 1] in _ORIGIN_MARKERS
        inside = any(
            len(each.positions) > len(span) and max(each.positions) - min(each.positions) < 3
            for each in covering
            if mention and each.label == mention.label
        )
        own = mention is not None and not span.isdisjoint(mention.positions)
        trailing = plain and mention is not None and start > max(mention.positions)
        if marked or not (own or inside or (covering and not trailing)):
            origins.append(country)
    return tuple(dict.fromkeys(origins))


def e_number_of(mention: Mention, name: ParsedName) -> str:
    """The E number of an additive, from its own words or from elsewhere in the name."""
    food = FOOD_BY_ID.get(mention.label)
    if not food or food.kind != "additive":
        return ""
    stated = {
        each.entry.additive
        for each, outer in zip(name.mentions, outermost(name.mentions), strict=True)
        if outer and each.entry.additive
    }
    written = {each for each in stated if each.lower() in name.words}
    if len(written or stated) == 1:
        return (written or stated).pop()
    return "" if written else mention.entry.additive
