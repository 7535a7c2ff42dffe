"""What is known of a food in the terms that law uses: its FoodEx2 classes, source and forms."""

from collections.abc import Collection
from dataclasses import dataclass

# Forms that leave a commodity's content as it was, and those that only dry or grind it.
_UNCHANGED = frozenset({"fresh", "raw", "frozen", "pasteurised", "minced", "skimmed", "liquid"})
_DRY = _UNCHANGED | {"dried", "ground", "fermented"}
_OF_DRY_GOODS = frozenset({"dried", "ground", "flour", "roasted", "smoked", "raw", "pasteurised"})
_READER_FORMS = {
    "powder": ("dried", "ground"),
    "concentrate": ("concentrated",),
    "pickled": ("salted",),
}
# Products of Regulation 396/2005 whose residue levels are set on the dry commodity, and those of
# them that may also be ground: nuts, pulses, oilseeds and cereals; teas, hops and spices.
_SET_ON_DRY, _SET_ON_GROUND = ("012", "03", "0401", "05", "062", "064"), ("061", "063", "07", "08")


@dataclass(frozen=True, slots=True)
class TermFacts:
    """One FoodEx2 term, reduced to the tags that the scopes of limits ask about."""

    name: str
    sure: tuple[str, ...] = ()  # tags that hold for every food under the term
    possible: tuple[str, ...] = ()  # tags that hold for only some
    forms: tuple[str, ...] = ()  # see tables/term_forms.txt
    sources: tuple[str, ...] = ()  # the terms that it is made from, nearest first
    product: str = ""  # its code in Regulation 396/2005, or its one raw commodity's


@dataclass(frozen=True, slots=True)
class FoodProfile:
    """A term in certain forms, as tags."""

    sure: frozenset[str]
    possible: frozenset[str]
    product: str

    def may_be(self, tag: str) -> bool:
        return tag in self.sure or tag in self.possible

    @property
    def residue_tag(self) -> str:
        """The tag that must hold for a pesticide level to apply to the food as it is."""
        if self.product.startswith(_SET_ON_GROUND):
            return "dry" if "fresh" not in self.sure else ""
        if self.product.startswith(_SET_ON_DRY):
            coconut = self.product == "0120050"  # its level is set on the fresh kernel
            return "raw" if coconut else "" if "ground" in self.sure else "dry"
        return "raw"


def profile_of(term: TermFacts, forms: Collection[str], names: Collection[str] = ()) -> FoodProfile:
    """Combine a term with the food reader's forms. Each id in `names` adds the tag "is:ID".

    The tag "raw" holds if no form changes the commodity, and "dry" if it is at most dried and
    ground. An unknown form counts as a change, so that it cannot lead to a wrong limit.
    """
    stated = {each for form in forms for each in _READER_FORMS.get(form, (form,))}
    every = (stated | set(term.forms)) - {"usually-dried", "perhaps-dried", "unspecified"}
    maybe = set()
    if stated <= _OF_DRY_GOODS | {"fermented"}:
        if "usually-dried" in term.forms:
            every.add("dried")
        elif "perhaps-dried" in term.forms and "dried" not in every:
            maybe.add("dried")
    sure = {"food", *term.sure, *every, *(f"is:{name}" for name in names)}
    unspecified = "unspecified" in term.forms
    if every <= _UNCHANGED:
        (maybe if unspecified or maybe else sure).add("raw")
    if every <= _DRY:
        (maybe if unspecified else sure).add("dry")
    if unspecified:
        maybe.add("unspecified")
    return FoodProfile(frozenset(sure), frozenset({*term.possible, *maybe}), term.product)
