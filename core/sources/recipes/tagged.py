"""The tagged recipes of the training data."""

from dataclasses import dataclass
from pathlib import Path

import pyarrow.parquet as pq

from core.errors import InputError
from core.sources.recipes import Recipe


@dataclass(frozen=True, slots=True)
class TaggedRecipe:
    recipe: Recipe
    tags: frozenset[str]  # in lower case


def read_tagged_recipes(data: Path) -> list[TaggedRecipe]:
    """Every recipe of the training data, in order. `row` is its id, and some have no tags."""
    path = data / "recipes" / "tagged_recipes.parquet"
    try:
        with pq.ParquetFile(path) as file:
            rows = file.read().to_pylist()
    except (OSError, ValueError) as error:
        raise InputError(f"{path} is missing or damaged.") from error
    return [
        TaggedRecipe(
            Recipe(
                row["title"] or "",
                tuple(row["ingredients"] or ()),
                row["instructions"] or "",
                author=row["author"] or "",
                source=row["source"],
                row=row["id"],
            ),
            frozenset(tag.lower() for tag in row["tags"] or ()),
        )
        for row in rows
    ]
