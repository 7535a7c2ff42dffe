"""From names and origins to answers: read each name, then abstain or rank its hazards."""

from collections.abc import Sequence
from dataclasses import replace

from core.analysis.food.answer import FoodAnswer, Reading
from core.analysis.food.fraud import ranked_fraud
from core.analysis.food.hazards import HazardSelection, packaging_hazards, ranked_hazards
from core.analysis.food.imports import imported_food
from core.analysis.food.names import checked_name, read_foods, reading_of
from core.analysis.food.origins import resolve_origin
from core.analysis.food.ranking import prepared_ranker
from core.models.checkpoints import Checkpoints
from core.models.common.encoder import Encoder
from core.models.food_reader.reading import FoodReading
from core.models.hazards.features import Product
from core.models.hazards.products import Abstention, products_of
from core.vocabulary.foods import resolve_food
from core.workspace.database import Database


def checked_query(name: str, origin: str | None) -> tuple[str, str | None]:
    """The tidied name and the origin's stored name. Bad input is an InputError."""
    return checked_name(name), resolve_origin(origin)


def answer_checked(
    queries: Sequence[tuple[str, str | None]],
    models: Checkpoints,
    encoder: Encoder,
    selection: HazardSelection,
    database: Database | None,
) -> list[FoodAnswer]:
    """One answer for each checked query. A country in the name stands in for a missing origin."""
    prepared = prepared_ranker(models)
    read = read_foods([name for name, _ in queries], models, database)
    readings = [_with_imports(each, models) for each in read]
    ranked = [each for each in readings if each.foods or not each.sure]
    vectors = prepared.evidence.basis.food_vectors
    products = dict(zip(ranked, products_of(ranked, vectors, encoder), strict=True))
    abstention = Abstention(
        models.substances, models.records, models.text_embeddings, models.gate, prepared.evidence
    )
    answers: list[FoodAnswer] = []
    questions: dict[int, list[Product]] = {}
    for (name, given), reading, own in zip(queries, readings, read, strict=True):
        origin = given or (reading.origins[0] if len(reading.origins) == 1 else None)
        asked = products.get(reading, [])
        reason = abstention.reason(reading, next(iter(asked), None))
        record = prepared.record(() if reason else reading.foods)
        guesses = () if reading.sure else reading.alternatives
        answer = FoodAnswer(
            name,
            "abstained" if reason else "known" if reading.sure else "inferred",
            models.manifest.version,
            models.cutoff,
            models.coverage,
            reason=reason,
            food=reading.food,
            reading=None if reason else "imported" if reading is not own else _how(reading),
            read_as=reading,
            suggestions=tuple(dict.fromkeys(food for each in guesses for food in each.foods)),
            origin=origin,
            incidents=record.incidents,
            from_origin=record.origins.get(origin or "", 0),
            not_rasff=record.not_rasff[None],
            fraud=ranked_fraud(record.fraud, reading.foods, models),
        )
        if reading.kind == "packaging":  # its records are not kept by origin
            incidents, found = packaging_hazards(reading.forms, models, selection)
            answer = replace(answer, origin=None, incidents=incidents, hazards=found.hazards)
        elif not reason:
            questions[len(answers)] = [replace(each, origin=origin) for each in asked]
        answers.append(answer)
    results = ranked_hazards(list(questions.values()), prepared, selection)
    for at, found in zip(questions, results, strict=True):
        answers[at] = replace(answers[at], hazards=found.hazards, similar=found.similar)
    return answers


def _with_imports(reading: FoodReading, models: Checkpoints) -> FoodReading:
    """An unread name that imported incidents use is the food that they were counted under."""
    if not reading.sure and (food := imported_food(reading.text, models)):
        return replace(reading_of([food], models), text=reading.text)
    return reading


def _how(reading: FoodReading) -> Reading:
    if reading.status != "read":
        return "similar" if reading.status == "unsure" else "corrected"
    return "name" if reading.food and resolve_food(reading.text) is reading.food else "product"
