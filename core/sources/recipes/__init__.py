"""Users' recipes: tables, schema.org files and pasted text."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby, islice

from core.errors import InputError
from core.sources.recipes.schema_org import (
    Node,
    component_recipes,
    image_address,
    json_values,
    nodes_by_id,
    recipe_nodes,
    texts,
    without_markup,
)
from core.sources.tables import (
    Account,
    Choices,
    Reading,
    Rejection,
    Row,
    Schema,
    Table,
    check_size,
    decode,
    is_workbook,
    load_headings,
    read_tables,
    tidy,
)
from core.sources.tables.files import encoding_of

MAX_RECIPES = 250_000
MAX_CHARACTERS = 50_000  # in one recipe; the longest of the training data has a fifth of this

_FIELDS = ("title", "ingredients", "instructions", "author", "photo", "label")
_CONTENTS = {"ingredients", "instructions"}
_SCHEMA = Schema(
    "recipes",
    load_headings("headings.csv", __file__),
    required=[{"ingredients"}, {"instructions"}, {"recipe"}],
    repeated=_CONTENTS,
    max_rows=MAX_RECIPES,
)
_JSON_NAMES = (".json", ".jsonld", ".jsonl")
_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*[\[{\]]|<(?:!|\?xml|html|head|script))', re.IGNORECASE)
# A list as Python, JSON or R prints it, which is how the public collections are exported.
_PRINTED_LIST = re.compile(r"""(?:\[|c\()\s*['"].*['"]\s*[\])]""", re.DOTALL)
_QUOTED = re.compile(r"""(['"])((?:(?!\1)[^\\]|\\.)*+)(?:\1|$)""", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))", re.DOTALL)
_COMMA_PIECE = re.compile(r"(?:\([^()]*\)|(?<=\d),(?=\d)|[^,])+")
_BULLET = re.compile(r"^[-*•#]+\s+")
_SECTION = re.compile(
    r"(?:^|(?<=[.!;] )(?=\w+:))"  # a heading within a line needs its colon
    r"[#*_ \t]*+(?:(ingredients)|method|instructions|directions|steps|preparation)[*_ \t]*+"
    r"(?::[*_]*|\r?$)",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass(frozen=True, slots=True)
class Recipe:
    """One recipe as text. `label` is its class, for training a classifier."""

    title: str
    ingredients: tuple[str, ...]  # a line each, with its quantity
    instructions: str  # one step a line
    author: str = ""  # like the next two, empty where it is not given
    photo: str = ""  # a file name, path or address as written; never fetched
    label: str = ""
    source: str = ""  # the file's name, or the site of a training recipe
    row: int = 0  # as a spreadsheet shows it, or the recipe's place in a JSON file, from 1

    @property
    def text(self) -> str:
        return "\n".join(filter(None, [self.title, *self.ingredients, self.instructions]))


@dataclass(frozen=True, slots=True)
class RecipeFile:
    recipes: tuple[Recipe, ...]
    rejected: tuple[Rejection, ...]
    account: Account = field(default_factory=Account, compare=False)  # empty unless from a table


def read_recipes(
    data: bytes | str, name: str, label: str | None = None, choices: Choices | None = None
) -> RecipeFile:
    """Read a table or a schema.org file. `label` names the column or property with the labels."""
    check_size(data, name)
    account = Account()
    if not is_workbook(data) and (
        name.lower().endswith(_JSON_NAMES) or is_structured(_start(data, name))
    ):
        text = data if isinstance(data, str) else decode(data, name)
        read = _from_json(text.removeprefix("\ufeff"), name, label)
    else:
        reading = _read_table(data, name, label, choices or Choices())
        rows = [row for table in reading.tables for row in _recipe_rows(table, reading)]
        account = reading.finish()
        read = (_of_row(row, name) for row in rows)
    try:
        found = list(islice(read, MAX_RECIPES + 1))
    except RecursionError as error:
        raise InputError(f"{name} is nested too deeply to be a file of recipes.") from error
    if len(found) > MAX_RECIPES:
        raise InputError(f"{name} has more than the limit of {MAX_RECIPES:,} recipes.")
    if not found:
        raise InputError(f"{name} holds no recipes.")
    recipes = tuple(each for each in found if isinstance(each, Recipe))
    rejected = tuple(each for each in found if isinstance(each, Rejection))
    if not recipes:
        raise InputError(rejected[0].reason)
    return RecipeFile(recipes, rejected, account)


def is_structured(text: str) -> bool:
    """Whether this is JSON or a web page, and so neither a table nor prose."""
    return _JSON.match(text.removeprefix("\ufeff")) is not None


def recipe_of_text(text: str, name: str = "The text") -> Recipe:
    """One recipe as typed or pasted, with or without headings such as Ingredients and Method."""
    if is_structured(text):
        first, *others = read_recipes(text, name).recipes
        if others:
            raise InputError(f"{name} holds {len(others) + 1:,} recipes, not one.")
        return first
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{name} is longer than the limit of {MAX_CHARACTERS:,} characters.")
    opening, *parts = _SECTION.split(text)
    sections = list(zip(parts[::2], parts[1::2], strict=True))
    lines = _lines([opening])
    if not (lines or sections):
        raise InputError(f"{name} is empty.")
    title = lines.pop(0) if lines and (sections or len(lines) > 1) else ""
    ingredients = [line for heading, body in sections if heading for line in _ingredients([body])]
    steps = lines + _lines(body for heading, body in sections if not heading)
    return Recipe(title, tuple(ingredients), "\n".join(steps))


def _start(data: bytes | str, name: str) -> str:
    start = data[:4096]
    return start if isinstance(start, str) else start.decode(encoding_of(start, name), "ignore")


def _read_table(data: bytes | str, name: str, label: str | None, choices: Choices) -> Reading:
    if label:
        choices = replace(choices, columns={**choices.columns, label: "label"})
    reading = read_tables(data, name, _SCHEMA, choices)
    for table in reading.tables:
        # "Recipe" heads the title beside a recipe's parts, and otherwise its whole text.
        if column := table.column("recipe"):
            role = (
                "title"
                if table.roles & _CONTENTS and "title" not in table.roles
                else "instructions"
            )
            column.role = "" if role in table.roles else role
    return reading


def _recipe_rows(table: Table, reading: Reading) -> list[Row]:
    """Return a row for each recipe, also where the table has a row for each ingredient.

    There, a recipe's rows follow one another, and repeat its title or leave it empty.
    """
    rows = reading.rows(table)
    listed = [row.cells.get("ingredients", "") for row in rows]
    if "title" not in table.roles or not any(listed):
        return rows
    written = [row.cells["title"] for row in rows]
    titles = written[:1]
    for title in written[1:]:
        titles.append(title or titles[-1])
    runs = groupby(zip(titles, rows, strict=True), key=lambda pair: pair[0])
    groups = [[row for _, row in run] for _, run in runs]
    single = sum(len(_ingredients(_items(text))) == 1 for text in listed[:1000])
    if len(groups) == len(rows) or 2 * single <= len(listed[:1000]):
        return rows
    text = "Rows in succession have one title and an ingredient each. Are they one recipe?"
    options = {"yes": "Yes, a row is an ingredient", "no": "No, a row is a recipe"}
    is_plain = 3 * len(groups) <= 2 * len(rows) and all(written)
    if not is_plain and reading.ask("row per ingredient", text, options) != "yes":
        return rows
    reading.note("Each row was read as one ingredient of the recipe that it names or follows.")
    return list(map(_joined, groups))


def _joined(rows: list[Row]) -> Row:
    cells = {
        role: "\n".join(dict.fromkeys(filter(None, (row.cells[role] for row in rows))))
        for role in rows[0].cells
    }
    return replace(rows[0], cells=cells, fault=next(filter(None, (x.fault for x in rows)), None))


def _of_row(row: Row, name: str) -> Recipe | Rejection:
    if row.fault:
        return Rejection(row.number, row.fault)
    fields = {role: _items(cell) for role, cell in row.cells.items()}
    return _recipe(fields, name, row.number, "Row")


def _from_json(text: str, name: str, label: str | None) -> Iterator[Recipe | Rejection]:
    number = 0
    for value in json_values(text, name):
        if isinstance(value, InputError):
            yield Rejection(number := number + 1, str(value))
            continue
        known = nodes_by_id(value)
        for node in recipe_nodes(value):
            yield _recipe(_fields(node, known, label), name, number := number + 1, "Recipe")


def _fields(node: Node, known: Mapping[str, Node], label: str | None) -> dict[str, list[str]]:
    def first(*keys: str) -> list[str]:
        return next(filter(None, (list(texts(node.get(key), known)) for key in keys)), [])

    parts = [
        x for part in component_recipes(node) for x in texts(part.get("recipeIngredient"), known)
    ]
    own = first("recipeIngredient", "ingredients")
    return {
        "title": first("name", "headline", "title")[:1],
        "ingredients": [*own, *(line for line in parts if line not in own)],
        "instructions": first("recipeInstructions", "step", "instructions", "directions", "steps"),
        "author": first("author", "creator"),
        "photo": [image_address(node.get("image") or node.get("photo"), known)],
        "label": first(label) if label else first("label", "recipeCategory"),
    }


def _recipe(
    fields: Mapping[str, list[str]], name: str, number: int, noun: str
) -> Recipe | Rejection:
    title, ingredients, steps, author, photo, label = (fields.get(each, []) for each in _FIELDS)
    if sum(map(len, [*title, *ingredients, *steps, *author, *label])) > MAX_CHARACTERS:
        limit = f"the limit of {MAX_CHARACTERS:,} characters"
        return Rejection(number, f"{noun} {number} is longer than {limit}.")
    recipe = Recipe(
        " ".join(_lines(title)),
        tuple(_ingredients(ingredients)),
        "\n".join(_lines(steps)),
        ", ".join(_lines(author)),
        tidy(photo[0]) if photo else "",
        ", ".join(_lines(label)),
        name,
        number,
    )
    if not (recipe.ingredients or recipe.instructions):
        return Rejection(number, f"{noun} {number} has neither ingredients nor instructions.")
    return recipe


def _items(cell: str) -> list[str]:
    if len(cell) > MAX_CHARACTERS or not _PRINTED_LIST.fullmatch(cell):
        return [] if cell == "[]" else [cell]
    # The empty item marks a list, so that a lone "1 onion, chopped" is not split again.
    return [*(_ESCAPE.sub(_unescaped, item) for _, item in _QUOTED.findall(cell)), ""]


def _unescaped(match: re.Match[str]) -> str:
    if match[1]:
        return chr(int(match[1], 16))
    return {"n": "\n", "r": "\n", "t": " "}.get(match[2], match[2])


def _ingredients(items: list[str]) -> list[str]:
    lines = _lines(items)
    if len(items) > 1 or len(lines) != 1:
        return lines
    separator = next((each for each in "|;" if each in lines[0]), None)
    return _lines(lines[0].split(separator) if separator else _COMMA_PIECE.findall(lines[0]))


def _lines(items: Iterable[str]) -> list[str]:
    lines = (tidy(line) for item in items for line in without_markup(item).splitlines())
    return [_BULLET.sub("", line) for line in lines if line]
