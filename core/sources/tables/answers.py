"""Keep track of the questions about one file, and of the answers given or remembered."""

from collections.abc import Mapping

from core.errors import InputError
from core.sources.tables.account import Question


class Answers:
    def __init__(self, given: Mapping[str, str], remembered: Mapping[str, str]) -> None:
        self.given, self.remembered = given, remembered
        self.questions: dict[str, Question] = {}
        self.to_remember: dict[str, str] = {}

    def ask(
        self,
        key: str,
        text: str,
        options: Mapping[str, str] | None = None,
        *,
        remember: bool = True,
    ) -> str | None:
        """Return the user's answer, or record an open question and return None.

        `options` maps each possible answer to its label. Without it, any text is an answer.
        Set `remember` to False if the answer holds for this file only.
        """
        options, answer = options or {}, self.given.get(key)
        if answer is not None and options and answer not in options:
            raise InputError(f"The answer to “{key}” must be one of: {', '.join(options)}.")
        earlier = self.remembered.get(key) if remember and answer is None else None
        if earlier is not None and (not options or earlier in options):
            answer = earlier
        is_remembered = answer is not None and key not in self.given
        self.questions.setdefault(key, Question(key, text, options, answer, is_remembered))
        if remember and answer is not None:
            self.to_remember[key] = answer
        return answer
