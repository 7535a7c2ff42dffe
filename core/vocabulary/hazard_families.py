"""Hazard families: substances that one laboratory test reports as one hazard.

Salmonella's serovars are a family, and so are the aflatoxins B and G. Aflatoxin M1 has its own
test, and chlorpyrifos and chlorpyrifos-methyl their own results, so each of these stands alone.
A family is represented by the substance that has its name. The table is model-written.
"""

import re
from functools import lru_cache

from core.vocabulary.substances import Substance, Substances
from core.vocabulary.tables import read_table

_ROWS = read_table("hazard_families.csv")
FAMILY_NAMES = tuple(row["name"] for row in _ROWS)


@lru_cache(maxsize=16384)
def family_name(name: str) -> str | None:
    """Return the family of the substance with this name, or None if it stands alone."""
    lower = name.lower()
    return next((row["name"] for row in _ROWS if re.search(row["members"], lower)), None)


def hazard_family(substance: Substance, substances: Substances) -> Substance:
    """Return the substance that represents this one's family, or itself if there is none."""
    name = family_name(substance.name)
    return (name and substances.named(name)) or substance


@lru_cache(maxsize=16384)
def family_position(position: int, substances: Substances) -> int:
    """As `hazard_family`, from one position in `substances` to another."""
    family = substances.position(hazard_family(substances[position], substances).id)
    return position if family is None else family


@lru_cache(maxsize=16384)
def member_positions(position: int, substances: Substances) -> tuple[int, ...]:
    """Return the other members of the family that this substance represents, if it does."""
    name = family_name(substances[position].name)
    if name is None or family_position(position, substances) != position:
        return ()
    pattern = re.compile(_ROWS[FAMILY_NAMES.index(name)]["members"])
    matching = (at for at, each in enumerate(substances) if pattern.search(each.name.lower()))
    return tuple(
        at for at in matching if at != position and family_position(at, substances) == position
    )
