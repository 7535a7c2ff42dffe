"""Numbered notes, so that a printed report gives repeated evidence once."""

from collections import Counter
from collections.abc import Iterable

from core.analysis.control_plan.plan import PlanLine
from core.analysis.screening.describe_lines import support_sentences


class Notes:
    """Numbers each text when it is first cited."""

    def __init__(self, lines: Iterable[PlanLine]) -> None:
        self._uses = Counter(text for line in lines for text in support_sentences(line))
        self.numbers: dict[str, int] = {}

    def cite(self, text: str) -> int:
        return self.numbers.setdefault(text, len(self.numbers) + 1)

    def support(self, line: PlanLine) -> str:
        """A line's evidence. Unless it is rated high, what other lines share is cited by number."""
        sentences = support_sentences(line)
        shared = [x for x in sentences if self._uses[x] > 1 and line.rating != "high"]
        own = [x for x in sentences if x not in shared]
        cited = ", ".join(map(str, sorted(map(self.cite, shared))))
        return " ".join([*own, f"[{cited}]"] if cited else own)
