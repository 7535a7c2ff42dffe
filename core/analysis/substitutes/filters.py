"""Narrow the substitutes by shelf, kind, function, allergen, animal origin and EU status."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from core.arrays import Bools
from core.errors import InputError
from core.models.checkpoints import Checkpoints
from core.models.substitutes.eu_status import EU_STANDINGS, EuAdditives
from core.models.substitutes.model import SubstituteModel
from core.models.substitutes.origins import ALLERGENS
from core.models.substitutes.word_tables import tag_table
from core.vocabulary.names import name_key
from core.vocabulary.places import SHELF_POSITION
from core.vocabulary.shelves import resolve_shelf

MIN_ON_SHELF = 3  # products of a shelf that must list an ingredient for it to count as used there
ANY_FUNCTION = "any"


@dataclass(frozen=True, slots=True)
class Requirements:
    """What a substitute must be. Where the answer is unknown, the requirement is not met."""

    function: str | None = None  # one of `function_names()`; by default, one of the subject's
    free_from: Sequence[str] = ()  # of ALLERGENS
    no_animal: bool = False
    eu_status: Sequence[str] = ()  # any of these EU_STANDINGS


def function_names() -> list[str]:
    """Return the functions that can be required, after `ANY_FUNCTION`, which requires none."""
    return [ANY_FUNCTION, *sorted(tag_table("functions").tags)]


def failed_filters(
    models: Checkpoints, shelf: str | None, kind: str | None, requirements: Requirements
) -> dict[str, Bools]:
    """Return, for each filter in use, why it rejects and a mask (substances,) of what it does.

    Raises InputError for a shelf, kind, function, allergen or status that does not exist.
    """
    profiles = models.model(SubstituteModel.load).profiles
    failed = {}
    if shelf or kind:
        failed["not of that shelf or kind"] = ~_of_shelf_and_kind(
            models, shelf, kind, len(profiles)
        )
    if requirements.function:
        function = _chosen(requirements.function, function_names(), "function")
        if function != ANY_FUNCTION:
            lacking = [function not in each.functions for each in profiles]
            failed[f"not known to have the function “{function}”"] = np.array(lacking)
    for name in requirements.free_from:
        allergen = _chosen(name, ALLERGENS, "allergen")
        failed[f"a source of {allergen}"] = np.array([allergen in x.allergens for x in profiles])
    if requirements.free_from:
        failed["its allergens are unknown"] = np.array([not x.allergens_known for x in profiles])
    if requirements.no_animal:
        failed["of animal origin"] = np.array([each.animal is True for each in profiles])
        failed["its origin is unknown"] = np.array([each.animal is None for each in profiles])
    if wanted := {_chosen(name, EU_STANDINGS, "EU status") for name in requirements.eu_status}:
        additives = models.model(EuAdditives.load)
        statuses = np.array([additives.status(each.e_number).status for each in profiles])
        for status in EU_STANDINGS:
            if status not in wanted:
                failed[f"its EU status is “{status}”"] = statuses == status
    return failed


def _chosen(name: str, choices: Collection[str], what: str) -> str:
    for choice in choices:
        if name_key(choice) == name_key(name):
            return choice
    raise InputError(f"No {what} is called “{name}”: choose from {', '.join(choices)}.")


def _of_shelf_and_kind(
    models: Checkpoints, shelf: str | None, kind: str | None, size: int
) -> Bools:
    allowed = np.ones(size, dtype=bool)
    if shelf:
        found = resolve_shelf(shelf)
        if found is None:
            raise InputError(f"No shelf is called “{shelf}”.")
        allowed &= models.records.declared[:size, SHELF_POSITION[found.name]] >= MIN_ON_SHELF
    if kind:
        allowed &= models.atlas.kinds[:size] == _chosen(kind, models.atlas.ingredient_kinds, "kind")
    return allowed
