"""Which row of a list is the material that was saved or decided on earlier."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from core.analysis.food.origins import read_origins, says_nothing
from core.sources.materials import Material
from core.workspace.materials.store import PastRow, SavedMaterial


class Key(NamedTuple):
    """A row's text without letter case or spaces. Rows with equal keys are one material."""

    name: str
    origin: str
    supplier: str
    code: str = ""

    @property
    def text(self) -> "Key":
        """The key without its item code."""
        return self._replace(code="")


ANY = Key("", "", "")


def folded(text: str) -> str:
    return "".join(text.casefold().split())


def material_key(name: str, origin: str, supplier: str, code: str = "") -> Key:
    """Spellings of one country are equal, and a placeholder such as "n/a" is no item code."""
    origins = read_origins(origin)
    where = "|".join(origins.countries) if origins.whole else origin
    return Key(*map(folded, (name, where, supplier, "" if says_nothing(code) else code)))


def key_of(row: Material | SavedMaterial | PastRow) -> Key:
    return material_key(row.name, row.origin, row.supplier, row.code)


class RowMatcher:
    """Finds today's rows for a material as it was written earlier.

    A material is its item code, and without one its name, origin and supplier. Two rows that
    have stood in one version of the list are two materials, even if they share a code.

    `past_rows` gives every row that the list has ever held. It is called at most once, and only
    when a material is not in the list exactly as it was written.
    """

    def __init__(self, keys: Iterable[Key], past_rows: Callable[[], Sequence[PastRow]]) -> None:
        self.keys = dict.fromkeys(keys)
        self._past_rows = past_rows
        self._by_code: dict[str, list[Key]] = defaultdict(list)
        self._by_text: dict[Key, list[Key]] = defaultdict(list)
        for key in self.keys:
            self._by_code[key.code].append(key)
            self._by_text[key.text].append(key)

    def match(self, earlier: Key) -> list[Key]:
        """The keys of the matching rows. There are several only if `earlier` has no code."""
        if earlier in self.keys:
            return [earlier]
        if earlier.code:
            return self._with_code(earlier) or self._recoded(earlier)
        if same_text := self._by_text.get(earlier):
            return same_text
        # The decision has no code, but the row that it was about may have had one.
        coded = (key for key, _ in self._past.get(earlier, ()) if key.code)
        return list(dict.fromkeys(key for each in coded for key in self._with_code(each)))

    def named(self, name: str) -> list[Key]:
        """The rows that have this folded name, or else those whose item code once had it."""
        if found := [key for key in self.keys if key.name == name]:
            return found
        earlier = (key for text, rows in self._past.items() if text.name == name for key, _ in rows)
        return list(dict.fromkeys(key for each in earlier for key in self.match(each)))

    def _with_code(self, earlier: Key) -> list[Key]:
        found = [
            key
            for key in self._by_code.get(earlier.code, ())
            if not self._listed_together(earlier, key.text)
        ]
        if len(found) > 1:
            source = earlier.origin, earlier.supplier
            found = [key for key in found if (key.origin, key.supplier) == source]
        return found if len(found) == 1 else []

    def _recoded(self, earlier: Key) -> list[Key]:
        """The one row with the same text whose code has been changed or removed."""
        past = dict(self._past.get(earlier.text, ()))
        found = [
            key
            for key in self._by_text.get(earlier.text, ())
            if not (key in past and earlier in past and _overlap(past[key], past[earlier]))
        ]
        return found if len(found) == 1 else []

    def _listed_together(self, earlier: Key, text: Key) -> bool:
        """Whether a row with this text has stood in a list beside the earlier row."""
        own = (row for key, row in self._past.get(earlier.text, ()) if key == earlier)
        return any(_overlap(one, other) for one in own for _, other in self._past.get(text, ()))

    @cached_property
    def _past(self) -> dict[Key, list[tuple[Key, PastRow]]]:
        by_text = defaultdict(list)
        for row in self._past_rows():
            key = key_of(row)
            by_text[key.text].append((key, row))
        return by_text


def _overlap(one: PastRow, other: PastRow) -> bool:
    return max(one.first, other.first) <= min(one.last, other.last)
