"""Which substances and foods a laboratory's names stand for. A near name is never assumed."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache

from core.analysis.food.names import read_foods
from core.analysis.materials.identity import folded
from core.analysis.materials.lookup import ListedMaterial, saved_materials
from core.analysis.observations.catalogue import Catalogue
from core.analysis.observations.lab_questions import SKIP, Interview, LabQuestion
from core.analysis.substance.identify import identify_all
from core.errors import InputError
from core.models.checkpoints import Checkpoints
from core.models.common.encoder import Encoder
from core.models.food_reader.reading import FoodReading
from core.sources.lab.analyte_lookup import find_analyte
from core.sources.lab.rows import LabRow
from core.sources.lab.wordings import means, names_absence
from core.vocabulary.places import Place, resolve_place
from core.vocabulary.query import Query
from core.vocabulary.substances import Substance
from core.vocabulary.tables import words
from core.workspace.database import Database
from core.workspace.entries import OTHER_MATERIAL

MOST_SUBSTANCES = 3000  # that are not known: each takes some milliseconds to look into
MOST_FOODS = 15_000


@dataclass(frozen=True, slots=True)
class Named:
    """A substance's name as read. With no substance, `question` is open or `fault` says why."""

    substance: Substance | Query | None
    question: LabQuestion | None = None
    fault: str = ""
    is_new: bool = False


@dataclass(frozen=True, slots=True)
class Sampled:
    """A food's name as read. With no place, `question` is open or was answered with skip."""

    place: Place | None
    question: LabQuestion | None = None
    forms: tuple[str, ...] = ()
    origin: str = ""  # if the name gives one
    listed: ListedMaterial | None = None
    interpreted: bool = False  # the food reader took it from other words than the food's name


def read_substances(
    rows: Sequence[LabRow],
    interview: Interview,
    models: Checkpoints,
    encoder: Encoder,
    observed: Catalogue,
) -> dict[tuple[str, str], Named]:
    """Read each distinct pair of a name and a description.

    A name that neither holds nor resembles a known one is a new substance, unless it is only a
    heading.
    """

    def recognised(query: Query) -> Substance | Query | None:
        standard = find_analyte(query.name, models.substances).name if query.name else ""
        if standard and (known := models.substances.named(standard)):
            return known
        if earlier := observed.find(replace(query, name=standard) if standard else query):
            return earlier.substance if earlier.known else earlier.query
        return Query(standard, query.text) if standard else None

    def answered(query: Query, near: Sequence[str] = ()) -> Named:
        question = interview.ask("substance", query.title, near)
        if question.answer in (None, SKIP):
            return Named(None, question)
        meant = Query.checked(question.answer or "", query.text)
        if meant.name.casefold() == query.title.casefold():
            return Named(recognised(query) or query, question)
        if not (found := recognised(meant)) and identify_all([meant], models, encoder)[0].reason:
            return Named(None, replace(question, answer=None))
        return Named(found or meant, question, is_new=not found)

    headings = {(row.substance, row.description) for row in rows if row.substance_is_heading}
    read: dict[tuple[str, str], Named] = {}
    unknown: dict[tuple[str, str], Query] = {}
    for written in dict.fromkeys((row.substance, row.description) for row in rows):
        try:
            query = Query.checked(*written)
            if interview.has_answer("substance", query.title):
                read[written] = answered(query)
            elif means(query.name, "quality"):
                read[written] = Named(None, fault=f"“{query.name}” is a property, not a substance.")
            elif found := recognised(query):
                read[written] = Named(found)
            else:
                unknown[written] = query
        except InputError as error:
            read[written] = Named(None, fault=str(error))
    _check_number(len(unknown), MOST_SUBSTANCES, "substances")
    subjects = identify_all(list(unknown.values()), models, encoder)
    for (written, query), subject in zip(unknown.items(), subjects, strict=True):
        is_measure = any(means(x, "measure") or means(x, "group") for x in words(query.name))
        within = find_analyte(query.name, models.substances).suggestions if query.name else ()
        similar = *models.substances.find_in(query.name), *subject.suggestions
        near = [*within, *(each.name for each in similar)]
        doubtful = near or is_measure or names_absence(query.name)
        if subject.reason or written in headings or (doubtful and not query.text):
            read[written] = answered(query, near)
        else:
            read[written] = Named(query, is_new=True)
    return read


def read_places(
    rows: Sequence[LabRow],
    interview: Interview,
    models: Checkpoints,
    database: Database,
    *,
    foods_in_names: bool,
) -> dict[tuple[str, str, str], Sampled]:
    """Read each distinct food name, item code and supplier.

    The user's answer comes first, then a material of a saved list, then the food reader.
    """
    saved = saved_materials(database)
    titles = {row.place for row in rows if row.place_is_title}
    listed = {}
    for name, code, supplier in dict.fromkeys((row.place, row.code, row.supplier) for row in rows):
        found = [x for x in saved.find(code, supplier) if x.code] or saved.find(name, supplier)
        listed[name, code, supplier] = found
    texts = list(
        {name for name, _, _ in listed} | {x.food_name for v in listed.values() for x in v}
    )
    _check_number(len(texts), MOST_FOODS, "foods")
    readings = dict(zip(texts, read_foods(texts, models, database), strict=True))

    @cache
    def by_name(name: str) -> Sampled:
        reading = readings[name]
        if not interview.has_answer("food", name):
            named = (
                x
                for x in reading.alternatives
                if x.food and set(words(x.food.name)) <= set(words(name))
            )
            guess = next(named, None) if foods_in_names else None
            found = _sampled(reading) or (guess and _sampled(guess))
            if found and not (found.interpreted and name in titles):
                return found
        guesses = (food.name for x in (reading, *reading.alternatives) for food in x.foods)
        # The next certificate may have the same title, and another food.
        question = interview.ask("food", name, guesses, remember=name not in titles)
        if question.answer in (None, SKIP):
            return Sampled(None, question)
        if question.answer == OTHER_MATERIAL.id:
            return Sampled(OTHER_MATERIAL, question)
        if meant := _sampled(read_foods([question.answer or ""], models, database)[0]):
            return replace(meant, question=question, interpreted=False)
        return Sampled(None, replace(question, answer=None))

    read = {}
    for (name, code, supplier), found in listed.items():
        foods = {_sampled(readings[x.food_name]) or Sampled(OTHER_MATERIAL) for x in found}
        is_coded = any(folded(x.code) in (folded(code), folded(name)) for x in found if x.code)
        places, said = {each.place for each in foods}, _sampled(readings[name])
        is_its_name = any(folded(name) in (folded(x.name), folded(x.code)) for x in found)
        # The row's own food stands if its code is listed for another food, as a lab's own code may
        # be, or if only its name is listed and the list does not know what that is.
        is_overruled = said and (
            said.place not in places
            if not is_its_name
            else not is_coded and places == {OTHER_MATERIAL}
        )
        own = _same_item(found, code, supplier, is_coded=is_coded) if found else None
        if own and _is_open(readings[own.food_name]):
            # The list has yet to say what the item is, and no limit holds for an unknown food.
            written = own.food_name if folded(name) == folded(own.code) else name
            read[name, code, supplier] = replace(by_name(written), listed=own)
        elif len(foods) == 1 and not is_overruled and not interview.has_answer("food", name):
            read[name, code, supplier] = replace(foods.pop(), listed=own, interpreted=False)
        else:
            read[name, code, supplier] = by_name(name)
    return read


def _is_open(reading: FoodReading) -> bool:
    """Whether the reader is unsure of a name, but has foods to suggest for it."""
    return not _sampled(reading) and not reading.sure and any(x.food for x in reading.alternatives)


def _same_item(
    found: Sequence[ListedMaterial], code: str, supplier: str, *, is_coded: bool
) -> ListedMaterial | None:
    """The one listed material that the row is about. Another code or supplier is another item."""
    if len(found) > 1:
        return None
    pairs = (code, found[0].code), (supplier, found[0].supplier)
    differs = any(ours and theirs and folded(ours) != folded(theirs) for ours, theirs in pairs)
    return found[0] if is_coded or not differs else None


def _sampled(reading: FoodReading) -> Sampled | None:
    """The place that a reading is sure of. A shelf is known by its exact name only."""
    origin = reading.origins[0] if len(reading.origins) == 1 else ""
    if reading.status != "corrected":
        with suppress(InputError):
            place = resolve_place(reading.text)
            is_same = reading.food and Place("food", reading.food.id) == place
            return Sampled(place, forms=reading.forms if is_same else ())
    if reading.sure and reading.food:
        return Sampled(
            Place("food", reading.food.id), None, reading.forms, origin, interpreted=True
        )
    if reading.status == "corrected" or reading.kind in ("additive", "flavouring", "packaging"):
        return Sampled(OTHER_MATERIAL, None, reading.forms, origin, interpreted=True)
    return None


def _check_number(count: int, most: int, what: str) -> None:
    if count > most:
        raise InputError(f"The file names too many different {what}: is the column the right one?")
