"""The questions that a lab's words raise, and the user's answers to them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from core.errors import InputError
from core.sources.lab.wordings import read_limit, warning_in

Topic = Literal["substance", "food", "result", "limit", "verdict"]
Decision = Literal["new", "revision", "skip"]

SKIP = "skip"  # answers any question: leave such rows out
NONE = "none"  # for a limit or a verdict: the words give none
CHOICES: dict[Topic, tuple[str, ...]] = {
    "result": ("present", "absent"),
    "verdict": ("pass", "fail", NONE),
}
_TEXTS: dict[Topic, str] = {
    "substance": "“{}” is not a known substance",
    "food": "“{}” is not a known food or shelf",
    "result": "It is not clear whether “{}” means present or absent",
    "limit": "It is not clear what limit “{}” sets",
    "verdict": "It is not clear whether “{}” means pass or fail",
}


@dataclass(frozen=True, slots=True)
class LabAnswers:
    """The user's answers to the questions that `preview_results` asks about a lab file."""

    given: Mapping[tuple[Topic, str], str] = field(default_factory=dict)
    """By topic and words as written. A substance's own name answers that it is a new one."""
    foods_in_names: bool = False
    """Take the food that a product's name holds, also where the food reader is unsure."""
    again: bool = False
    """Import the rows that were retracted."""
    repeats: Mapping[int | None, Decision] = field(default_factory=dict)
    """For rows that resemble stored results, by row number, or under None for all others."""

    def __post_init__(self) -> None:
        for (topic, _), answer in self.given.items():
            if topic in CHOICES and answer not in (*CHOICES[topic], SKIP):
                raise InputError(f"A {topic} is answered with {', '.join(CHOICES[topic])} or skip.")
            if topic == "limit" and answer not in (NONE, SKIP) and not read_limit(answer):
                raise InputError("A limit is answered with a level such as 2 mg/kg, none or skip.")


@dataclass(frozen=True, slots=True)
class LabQuestion:
    topic: Topic
    written: str
    suggestions: tuple[str, ...] = ()
    results: int = 0  # that it is about
    answer: str | None = None
    remembered: bool = False  # the answer was given for an earlier file

    @property
    def text(self) -> str:
        return _TEXTS[self.topic].format(self.written[:100])

    @property
    def key(self) -> str:
        return question_key(self.topic, self.written)


class Interview:
    """Puts each question once, and looks for its answer among those given or remembered."""

    def __init__(self, answers: LabAnswers, remembered: Mapping[str, str]) -> None:
        self._given = {question_key(*asked): answer for asked, answer in answers.given.items()}
        self._remembered = remembered
        self._questions: dict[str, LabQuestion] = {}
        # For the next file of this layout, with the answers that this one does not need.
        self.to_remember = {key: x for key, x in remembered.items() if key.startswith("lab ")}

    def has_answer(self, topic: Topic, written: str) -> bool:
        """Whether the user answered for this file. Such an answer holds even for clear words."""
        return bool(self._given) and question_key(topic, written) in self._given

    def ask(
        self, topic: Topic, written: str, suggestions: Iterable[str] = (), *, remember: bool = True
    ) -> LabQuestion:
        """Return the question with its answer, if any. Without `remember`, it is for this file."""
        if (key := question_key(topic, written)) not in self._questions:
            earlier = self._remembered.get(key) if remember else None
            # What "presumptive" or "pending" turned out to be says nothing of the next such result.
            if topic == "result" and earlier != SKIP and warning_in(written) == "void":
                earlier = None
            answer = self._given.get(key, earlier)
            is_remembered = answer is not None and key not in self._given
            near = tuple(dict.fromkeys(suggestions))
            self._questions[key] = LabQuestion(topic, written, near, 0, answer, is_remembered)
            if remember and answer:
                self.to_remember[key] = answer
        return self._questions[key]


def question_key(topic: Topic, written: str) -> str:
    return f"lab {topic}: {' '.join(written.casefold().split())}"
