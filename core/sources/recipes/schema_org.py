"""schema.org/Recipe as sites publish it: JSON, JSON Lines, or JSON-LD inside a saved page."""

import html
import json
import re
from collections.abc import Iterator, Mapping
from html.parser import HTMLParser
from typing import Any

from core.errors import InputError

Node = Mapping[str, Any]

_MORE = re.compile(r"\S")
# Older sites hide a script from XML or HTML parsers, inside CDATA or a comment.
_WRAPPER = re.compile(
    r"\A(?://|/\*)? ?(?:<!\[CDATA\[|<!--) ?(?:\*/)?|(?://|/\*)? ?(?:\]\]>|-->) ?(?:\*/)?\Z"
)
_BREAK = re.compile(r"</?(?:br|p|li|div|h\d)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"</?[a-z][^<>]*>", re.IGNORECASE)
_CONTENTS = frozenset({"ingredients", "recipeInstructions", "instructions", "directions"})
_PARTS = ("itemListElement", "steps", "item", "@list", "recipeInstructions")
_COMPONENT_KEYS = ("recipeInstructions", "recipeIngredient", "hasPart", "step")


class _Scripts(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.found: list[str] = []
        self.inside = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.inside = tag == "script" and "ld+json" in (dict(attrs).get("type") or "").lower()

    def handle_endtag(self, tag: str) -> None:
        self.inside = False

    def handle_data(self, data: str) -> None:
        if self.inside:
            self.found.append(data)


def json_values(text: str, name: str) -> Iterator[Any]:
    """Each JSON value in a text or a page. Damaged ones come as an InputError, in their place."""
    if not text.lstrip().startswith("<"):
        yield from _values(text, name)
        return
    page = _Scripts()
    page.feed(text)
    for script in page.found:
        yield from _values(_WRAPPER.sub("", script.strip()), f"A script in {name}")


def _values(text: str, name: str) -> Iterator[Any]:
    # Sites leave raw line breaks in strings, which strict JSON forbids.
    decoder = json.JSONDecoder(strict=False)
    lines = [line for line in text.split("\n", 50)[:50] if line.strip()]
    one_a_line = (
        sum(line.startswith('{"') for line in lines) * 2 > len(lines) > 1 and lines[0][0] == "{"
    )
    for number, piece in enumerate(text.split("\n") if one_a_line else [text]):
        at = len(piece) - len(piece.lstrip())
        try:
            while at < len(piece):
                value, at = decoder.raw_decode(piece, at)
                yield value
                at = more.start() if (more := _MORE.search(piece, at)) else len(piece)
        except ValueError as error:
            line = number + getattr(error, "lineno", 1)
            yield InputError(f"{name} is not valid JSON at line {line}.")


def recipe_nodes(value: Any, untyped: bool = True) -> Iterator[Node]:
    """The recipes at any depth: in lists, `@graph`, `mainEntity` or an ItemList."""
    if isinstance(value, list):
        for each in value:
            yield from recipe_nodes(each, untyped)
    elif isinstance(value, dict):
        types = [re.split("[/:]", str(each))[-1].lower() for each in _many(value.get("@type"))]
        is_record = untyped and not types and _is_record(value)
        if "recipe" in types or "recipeIngredient" in value or is_record:
            yield value
            return
        inside = [each for key, each in value.items() if key != "@context"]
        yield from recipe_nodes(inside, untyped and not types)


def component_recipes(recipe: Node) -> Iterator[Node]:
    """The recipes within a recipe, such as its topping, at any depth."""
    for part in recipe_nodes([recipe.get(key) for key in _COMPONENT_KEYS], untyped=False):
        yield part
        yield from component_recipes(part)


def _is_record(node: Node) -> bool:
    """Plain JSON has no types. A bare title counts, so that its lack of a recipe is reported."""
    is_flat = not any(isinstance(each, dict | list) for each in node.values())
    return not _CONTENTS.isdisjoint(node) or (is_flat and ("title" in node or "name" in node))


def nodes_by_id(value: Any) -> dict[str, Node]:
    """What a `{"@id": …}` may point to: authors and images are often elsewhere in the graph."""
    graphs = (each.get("@graph", each) for each in _many(value) if isinstance(each, dict))
    nodes = (node for graph in graphs for node in _many(graph) if isinstance(node, dict))
    return {str(node["@id"]): node for node in nodes if "@id" in node}


def texts(value: Any, known: Mapping[str, Node]) -> Iterator[str]:
    """The wording of a text, Person, HowToStep, HowToSection or PropertyValue, or a list."""
    for each in _many(value):
        if isinstance(each, list):
            yield from texts(each, known)
        elif isinstance(each, dict):
            node = _resolved(each, known)
            # One reference is followed, and none from there, since they may run in a circle.
            yield from _node_texts(node, known if len(node) == len(each) else {})
        elif each is not None:
            yield str(each)


def _node_texts(node: Node, known: Mapping[str, Node]) -> Iterator[str]:
    if key := next((key for key in (*_PARTS, "@value", "text") if node.get(key)), None):
        yield from texts(node[key], known)
        return
    parts = (node.get(key) for key in ("value", "unitText", "name"))
    if wording := " ".join(text for part in parts for text in texts(part, known)):
        yield wording
    else:
        yield from texts(node.get("description"), known)


def image_address(value: Any, known: Mapping[str, Node]) -> str:
    """The first image, since a list holds one photo in several shapes."""
    for each in _many(value):
        if isinstance(each, dict):
            node = _resolved(each, known)
            each = node.get("contentUrl") or node.get("url") or node.get("@id")
        if address := next(texts(each, known), ""):
            return address
    return ""


def without_markup(text: str) -> str:
    """Paragraphs and list items become lines. Sites often escape their text twice."""
    if "&" in text:
        text = html.unescape(html.unescape(text))
    return _TAG.sub("", _BREAK.sub("\n", text)) if "<" in text else text


def _resolved(node: Node, known: Mapping[str, Node]) -> Node:
    return {**known.get(str(node["@id"]), {}), **node} if "@id" in node else node


def _many(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]
