"""Tell a menu's section headings, such as "STARTERS", from its dishes.

A heading is known by its words if it names a course (`courses.csv`, model-written). A heading that
names food, such as "PIZZA", is known by its layout: it is written differently from the dishes, and
lacks the price or the nutrients that they have. With only one of these signs, the user is asked.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from core.sources.tables import Line, Reading, Table, shorten
from core.sources.tables.account import listed
from core.vocabulary.tables import entries, read_table, words

_COURSES = {
    " ".join(words(name))
    for row in read_table("courses.csv", __file__)
    for name in entries(row["names"])
}
_DECORATED = re.compile(r".*:|([-=*~_#\u2013\u2014]).*\1")  # "Pizza:" or "-- Pizza --"
_PLACE_ROLES = ("restaurant", "area", "latitude", "longitude")  # repeated on every row
_LONGEST = 60  # characters of a heading
_MOST_QUESTIONS = 8  # for one table; more candidates than this get one question between them


@dataclass(frozen=True, slots=True)
class _Entry:
    line: Line
    text: str
    has_details: bool  # such as a price, a description or nutrients
    restaurant: str


def is_course(text: str) -> bool:
    """Whether a text names only courses or mealtimes, as "Lunch menu" and "Sides & extras" do."""
    parts = " ".join(words(text[:_LONGEST].replace("/", " and "))).split(" and ")
    return all(part.removesuffix(" menu") in _COURSES for part in parts)


def section_headings(table: Table, reading: Reading) -> dict[Line, str]:
    """Return the lines of a table that are section headings, each with its text."""
    menus: dict[str, list[_Entry]] = {}
    for entry in _entries(table):
        menus.setdefault(entry.restaurant, []).append(entry)
    headings, doubtful = [], []
    for menu in menus.values():
        sure, unsure = _headings(menu)
        headings += sure
        doubtful += unsure
    confirmed = _ask(list(dict.fromkeys(each.text for each in doubtful)), reading)
    headings += (each for each in doubtful if each.text in confirmed)
    return {each.line: each.text for each in sorted(headings, key=lambda x: x.line.number)}


def _entries(table: Table) -> list[_Entry]:
    """Return the lines with a dish's name, and those that hold only the name of a course."""
    dish, owner = table.column("dish"), table.column("restaurant")
    if dish is None:
        return []
    details = {x.at for x in table.columns if x is not dish and x.role not in _PLACE_ROLES}
    found, restaurant = [], ""
    for line in table.lines:
        filled = line.filled()
        if len(filled) == 1 and is_course(line.text()):  # it may stand in any column
            found.append(_Entry(line, line.text(), has_details=False, restaurant=restaurant))
            continue
        restaurant = (owner and line[owner.at].text) or restaurant
        if text := line[dish.at].text:
            found.append(_Entry(line, text, not details.isdisjoint(filled), restaurant))
    return found


def _headings(menu: Sequence[_Entry]) -> tuple[list[_Entry], list[_Entry]]:
    """Return the entries of one restaurant that are surely headings, and those that may be."""
    sure = [x for x in menu if not x.has_details and _is_marked(x.text)]
    others = [x for x in menu if x.has_details or not _is_marked(x.text)]
    detailed = [x for x in others if x.has_details] or others
    capitals_stand_out = 2 * sum(x.text.isupper() for x in detailed) < len(detailed)
    dishes = [x for x in others if x.has_details or not (capitals_stand_out and x.text.isupper())]
    details_are_usual = 2 * sum(x.has_details for x in dishes) > len(dishes)

    def signs(entry: _Entry) -> tuple[bool, bool]:
        if entry.has_details or len(entry.text) > _LONGEST:
            return False, False
        return capitals_stand_out and entry.text.isupper(), details_are_usual

    # A menu with sections writes all its headings alike, and begins with one.
    styles = {signs(x) for x in sure or menu[:1]} - {(False, False)}
    candidates = [x for x in others if signs(x) in styles and x is not menu[-1]]
    if len(candidates) == 1 and not sure:  # one heading does not divide a menu
        return [], []
    sure += (x for x in candidates if all(signs(x)))
    return sure, [x for x in candidates if not all(signs(x))]


def _is_marked(text: str) -> bool:
    return len(text) <= _LONGEST and (is_course(text) or bool(_DECORATED.fullmatch(text)))


def _ask(texts: list[str], reading: Reading) -> set[str]:
    """Return the texts that the user calls headings."""
    if len(texts) > _MOST_QUESTIONS:
        names = listed([f"“{shorten(text)}”" for text in texts], 20)
        options = {"headings": "Section headings", "dishes": "Dishes"}
        answer = reading.ask("sections", f"Are these section headings or dishes? {names}.", options)
        return set(texts) if answer == "headings" else set()
    options = {"heading": "A section heading", "dish": "A dish"}
    answers = {
        text: reading.ask(f"section {text}", f"Is “{text}” a section heading or a dish?", options)
        for text in texts
    }
    return {text for text, answer in answers.items() if answer == "heading"}
