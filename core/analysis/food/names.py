"""Read the names of foods and materials, and remember the team's corrections."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

from core.errors import InputError
from core.models.checkpoints import Checkpoints
from core.models.food_catalogue.model import FoodCatalogue
from core.models.food_confidence.model import FoodConfidence
from core.models.food_reader.model import FoodReader
from core.models.food_reader.reading import NOT_A_FOOD, FoodReading
from core.models.hazards.products import is_hazard
from core.vocabulary.food_forms import in_order
from core.vocabulary.foods import FOOD_BY_ID, Food, MaterialKind, resolve_food
from core.vocabulary.query import MAX_NAME, plain
from core.vocabulary.substances import Substance
from core.vocabulary.tables import entries, phrase_key
from core.workspace.database import Database
from core.workspace.food_corrections.store import (
    FoodCorrection,
    correction_key,
    record_correction,
    standing_corrections,
)


def read_foods(
    names: Sequence[str],
    models: Checkpoints,
    database: Database | None = None,
    categories: Sequence[str | None] | None = None,
) -> list[FoodReading]:
    """One reading for each name, in order. The corrections in `database` come before the reader.

    `categories` is for counting incidents: it gives each name's RASFF product category, where the
    record states one. Such names are judged by the reader's own calibration, as the shipped counts
    were. All others are judged by `FoodConfidence`, which is more careful.
    """
    hints = categories or [None] * len(names)
    own = {name: _own_name(name, models) for name in set(names)}
    others = [(name, hint) for name, hint in zip(names, hints, strict=True) if not own[name]]
    found: Iterator[FoodReading] = iter(())
    if others:  # loading the reader is most of the time that one command takes
        texts, stated = zip(*others, strict=True)
        estimator = None if categories else models.model(FoodConfidence.load)
        reader = models.model(FoodReader.load)
        found = iter(reader.read(texts, models.substances, stated, estimator))
    read = [own[name] or next(found) for name in names]
    hazards = {each for each in set(read) if is_hazard(each, models.substances, models.records)}
    readings = [FoodReading(each.text, "read") if each in hazards else each for each in read]
    corrections = standing_corrections(database) if database else {}
    return [
        _corrected(reading, correction, models)
        if (correction := corrections.get(correction_key(reading.text)))
        else reading
        for reading in readings
    ]


def reading_of(
    foods: Sequence[Food],
    models: Checkpoints,
    forms: Sequence[str] = (),
    *,
    kind: MaterialKind | None = None,
    additive: Substance | None = None,
) -> FoodReading:
    """The reading that a user chose. With no foods, give the kind "packaging" or "other"."""
    catalogue = models.model(FoodCatalogue.load)
    kind = kind or ("compound" if len(foods) > 1 else foods[0].kind if foods else "other")
    forms = in_order([*forms, *(foods[0].forms if len(foods) == 1 else ())])
    terms = tuple(catalogue.with_forms(food.term, forms) for food in foods)
    reading = FoodReading("", "read", kind, tuple(foods), terms, forms, additive)
    return replace(reading, text=reading.name)


def read_statement(
    statement: str, models: Checkpoints, database: Database | None = None
) -> list[FoodReading]:
    """A reading of each ingredient of a compound's statement, and of each ingredient's parts.

    "May contain" traces are left out. An ingredient that is not read has an unsure reading.
    """
    from core.vocabulary.label.parser import MAX_STATEMENT, parse_label  # slow to import

    label = parse_label(plain(statement, "statement", MAX_STATEMENT), models.substances)
    names = (each.substance.name if each.substance else each.text for each in label.mentions())
    return read_foods(list(dict.fromkeys(names)), models, database)


def remember_reading(name: str, reading: FoodReading, database: Database, reason: str = "") -> None:
    """Read `name` as `reading` from now on, in every list, lab file and question of the team."""
    if not reading.sure:
        raise InputError(f"Choose what “{name}” is.")
    correction = FoodCorrection(
        checked_name(name),
        reading.kind,
        "|".join(food.id for food in reading.foods),
        "|".join(reading.terms),
        "|".join(reading.forms),
        reading.additive.name if reading.additive else "",
        reading.name,
    )
    record_correction(database, correction, plain(reason, "reason", MAX_NAME))


def forget_reading(name: str, database: Database, reason: str = "") -> None:
    """Withdraw the correction of `name`, so that the reader decides again."""
    record_correction(
        database, FoodCorrection(checked_name(name)), plain(reason, "reason", MAX_NAME)
    )


def checked_name(name: str) -> str:
    """The name with its spaces tidied. A blank, overlong or binary one is an InputError."""
    if not (name := " ".join(plain(name, "name", MAX_NAME).split())):
        raise InputError("Give a food's name.")
    return name


def _own_name(name: str, models: Checkpoints) -> FoodReading | None:
    """The reading of a food's own name, in the singular or plural. An additive needs the reader."""
    food = resolve_food(name)
    if not food or food.kind == "additive" or phrase_key(name) != phrase_key(food.name):
        return None
    return replace(reading_of([food], models), text=name)


def _corrected(read: FoodReading, correction: FoodCorrection, models: Checkpoints) -> FoodReading:
    """The correction as a reading, with the reader's own as the first alternative."""
    ids, terms = entries(correction.foods), tuple(entries(correction.terms))
    known_terms = models.model(FoodCatalogue.load).terms
    if not (set(ids) <= FOOD_BY_ID.keys() and set(terms) <= known_terms.keys()):
        return FoodReading(read.text, "unsure", confidence=0)  # made by another release
    own = (replace(read, alternatives=()),) if read.sure else ()
    others = [each for each in (*own, *read.alternatives) if each.name != correction.reading]
    return FoodReading(
        read.text,
        "corrected",
        cast(MaterialKind, correction.kind),
        tuple(FOOD_BY_ID[each] for each in ids),
        terms,
        tuple(entries(correction.forms)),
        models.substances.resolve(correction.additive) if correction.additive else None,
        read.origins,
        alternatives=tuple(others[:3]),
    )


def reading_named(name: str, models: Checkpoints) -> FoodReading:
    """The reading that a user describes in plain words, such as "rye flour" or "not a food"."""
    if (name := checked_name(name)).casefold() == NOT_A_FOOD:
        return reading_of((), models)
    (reading,) = read_foods([name], models)
    if not reading.sure:
        near = " or ".join(f"“{each.name}”" for each in reading.alternatives)
        raise InputError(f"“{name}” is not a known food" + (f"; try {near}." if near else "."))
    return reading
