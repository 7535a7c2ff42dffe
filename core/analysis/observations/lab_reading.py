"""What a laboratory's words stand for, and what has to be asked. A near name is never assumed."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from core.analysis.food.reading import near_foods
from core.analysis.observations.catalogue import Catalogue
from core.analysis.substance.identify import identify_all
from core.errors import InputError
from core.models.checkpoints import Checkpoints
from core.models.common.encoder import Encoder
from core.sources.lab.results import LabRow
from core.sources.lab.wordings import Outcome, meaning, read_result
from core.vocabulary.foods import food_of_product, is_specific
from core.vocabulary.namesakes import restated
from core.vocabulary.places import Place, resolve_place
from core.vocabulary.query import Query
from core.vocabulary.substances import Substance
from core.vocabulary.tables import words

Topic = Literal["substance", "food", "result"]
SKIP = "skip"
MOST_NAMES = 3000  # that are not known: each takes some milliseconds to look into


@dataclass(frozen=True, slots=True)
class Unclear:
    topic: Topic
    written: str = field(compare=False)
    key: str
    suggestions: tuple[str, ...] = field(compare=False)
    skipped: bool = False  # the user has said to leave such rows out


@dataclass(frozen=True, slots=True)
class Answers:
    """By topic and words as written: a name, `present`, `absent` or `skip`.

    A substance's own name answers that it is a new one.
    """

    given: Mapping[tuple[Topic, str], str] = field(default_factory=dict)
    foods_in_names: bool = False  # take 'ground Madras turmeric 100 g' for turmeric
    again: bool = False  # import the rows that were retracted, as after a wrong answer


class Reader:
    """Reads each distinct word of a file once."""

    def __init__(self, answers: Answers, models: Checkpoints, observed: Catalogue) -> None:
        self.new_names: list[str] = []
        self._given = {(topic, _key(text)): to for (topic, text), to in answers.given.items()}
        self._in_names = answers.foods_in_names
        self._models, self._observed = models, observed
        self._places: dict[str, Place | Unclear] = {}
        self._substances: dict[Query, Substance | Query | Unclear | InputError] = {}

    def learn_substances(self, rows: Sequence[LabRow], encoder: Encoder, *, wide: bool) -> None:
        """A name that is like no known one is a new substance, unless it is only a heading."""
        new: dict[Query, Query] = {}
        for written in dict.fromkeys(Query(row.substance, row.description) for row in rows):
            answer = self._given.get(("substance", _key(written.title)))
            try:
                query = Query.checked(answer or written.name, written.text)
            except InputError as error:
                self._substances[written] = error
                continue
            if answer == SKIP:
                self._substances[written] = self._unclear("substance", written.title, ())
            elif query.name and (known := self._models.substances.resolve(query.name)):
                self._substances[written] = known
            elif earlier := self._observed.find(query):
                self._substances[written] = earlier.substance if earlier.known else earlier.query
            elif answer and _key(answer) == _key(written.title):
                self._substances[written] = written
            else:
                new[written] = query
        _check_number(len(new), "substances")
        subjects = identify_all(list(new.values()), self._models, encoder)
        for (written, query), subject in zip(new.items(), subjects, strict=True):
            doubtful = subject.suggestions or "measure" in map(meaning, words(query.name))  # as pH
            if subject.reason or wide or (doubtful and not query.text):
                near = [each.name for each in subject.suggestions]
                self._substances[written] = self._unclear("substance", written.title, near)
            else:
                self._substances[written] = query
                self.new_names.append(query.title)

    def substance(self, row: LabRow) -> Substance | Query | Unclear:
        found = self._substances[Query(row.substance, row.description)]
        if isinstance(found, InputError):
            raise InputError(str(found))
        return found

    def place(self, written: str) -> Place | Unclear:
        if written not in self._places:
            _check_number(len(self._places) // 5, "foods")
            self._places[written] = self._place(written)
        return self._places[written]

    def outcome(self, row: LabRow, decimal: str) -> Outcome | Unclear:
        said = self._stated(row, decimal)
        if isinstance(said, Unclear) or not row.flag:
            return said
        flagged = self._result(row.flag, decimal)
        return said if isinstance(flagged, Outcome) and flagged.present and said.level else flagged

    def _stated(self, row: LabRow, decimal: str) -> Outcome | Unclear:
        by_level = row.level and meaning(row.result) == "verdict"
        said = self._result(row.level if by_level else row.result, decimal)
        measured = read_result(row.level, decimal) if row.level else None
        if isinstance(said, Unclear) or by_level or not measured:
            return said
        if said.present != measured.present and (said.level or measured.present):
            raise InputError(f"Its result “{row.result}” and its level “{row.level}” disagree.")
        return measured if measured.present and not said.level else said

    def _result(self, written: str, decimal: str) -> Outcome | Unclear:
        answer, read = self._given.get(("result", _key(written))), read_result(written, decimal)
        if answer in ("present", "absent"):
            return Outcome(answer == "present")
        return read if read and not answer else self._unclear("result", written, ())

    def _place(self, written: str) -> Place | Unclear:
        answer = self._given.get(("food", _key(written)))
        if answer == SKIP:
            return self._unclear("food", written, ())
        with suppress(InputError):
            return resolve_place(answer or written)
        food = food_of_product(restated(written), None)
        named = [food] if food and is_specific(food) else []
        if named and self._in_names and not answer:
            return Place("food", named[0].id)
        near = dict.fromkeys(each.name for each in (*named, *near_foods(answer or written)))
        return self._unclear("food", written, list(near))

    def _unclear(self, topic: Topic, written: str, near: Sequence[str]) -> Unclear:
        skipped = self._given.get((topic, _key(written))) == SKIP
        return Unclear(topic, written, _key(written), tuple(near), skipped)


def _key(written: str) -> str:
    return " ".join(written.casefold().split())


def _check_number(count: int, what: str) -> None:
    if count > MOST_NAMES:
        raise InputError(f"The file names too many different {what}: is the column the right one?")
