"""Add, remove or swap ingredients of a parsed label, to see what that does to its answer."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from core.errors import InputError
from core.vocabulary.label.parser import Ingredient, Label
from core.vocabulary.query import MAX_NAME, plain
from core.vocabulary.substances import Substance, Substances


def edit_label(
    label: Label, substances: Substances, *, remove: Sequence[str] = (), add: Sequence[str] = ()
) -> Label:
    """Each addition takes the place of a removal, in order; the rest go at the end.

    An ingredient is removed wherever it is listed, together with its parts.
    """
    removed = list(dict.fromkeys(_known(name, substances) for name in remove))
    if absent := [each for each in removed if each not in label.substances()]:
        raise InputError(f"The label does not list {absent[0].name}.")
    added = [Ingredient(name, _known(name, substances), None, ()) for name in add]
    swaps = {old: added[at : at + 1] for at, old in enumerate(removed)}
    swapped = replace(label, ingredients=tuple(_swapped(label.ingredients, swaps)))
    present = set(swapped.substances())
    rest = (each for each in added if each.substance not in present)
    return replace(label, ingredients=(*swapped.ingredients, *rest))


def _swapped(
    ingredients: Sequence[Ingredient], swaps: Mapping[Substance, list[Ingredient]]
) -> Iterator[Ingredient]:
    for ingredient in ingredients:
        if ingredient.substance and ingredient.substance in swaps:
            yield from swaps[ingredient.substance]
        else:
            yield replace(ingredient, parts=tuple(_swapped(ingredient.parts, swaps)))


def _known(name: str, substances: Substances) -> Substance:
    if substance := substances.resolve(plain(name, "name", MAX_NAME)):
        return substance
    near = substances.suggest(name, 1)
    ending = f": did you mean {near[0].name}?" if near else "."
    raise InputError(f"No substance is called “{name}”{ending}")
