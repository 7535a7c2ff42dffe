"""Recording and reading the team's corrections of food names."""

from dataclasses import asdict, dataclass, fields

import sqlalchemy as sa

from core.vocabulary.tables import words
from core.workspace.access.users import Role
from core.workspace.database import Database
from core.workspace.food_corrections.schema import food_corrections


@dataclass(frozen=True, slots=True)
class FoodCorrection:
    """The stored columns of one correction; see the table for their formats."""

    name: str
    kind: str = ""
    foods: str = ""
    terms: str = ""
    forms: str = ""
    additive: str = ""
    reading: str = ""


_ALL = sa.select(*(food_corrections.c[field.name] for field in fields(FoodCorrection))).order_by(
    food_corrections.c.id
)


def correction_key(name: str) -> str:
    """The same for names that differ only in case, accents, spacing or punctuation."""
    return " ".join(words(name)) or name


def standing_corrections(database: Database) -> dict[str, FoodCorrection]:
    """Each name's latest correction, unless it was withdrawn, by `correction_key`."""
    latest = {correction_key(row.name): FoodCorrection(*row) for row in database.rows(_ALL)}
    return {key: each for key, each in latest.items() if each.kind}


def record_correction(database: Database, correction: FoodCorrection, reason: str) -> None:
    """A blank kind withdraws the name's correction. Repeating what stands adds no row."""
    key = correction_key(correction.name)
    with database.writing(Role.ANALYST) as connection:
        earlier = [row for row in connection.execute(_ALL) if correction_key(row.name) == key]
        standing = FoodCorrection(correction.name, *(earlier[-1][1:] if earlier else ()))
        if standing != correction:
            entry = asdict(correction) | {"reason": reason} | database.signature()
            connection.execute(food_corrections.insert(), entry)
