"""Phrases of ingredient statements, by kind, read from label_words.txt."""

import re
from functools import cache
from pathlib import Path


def wording(*kinds: str) -> str:
    """Return a regular expression, without capturing groups, for all phrases of these kinds."""
    return "(?:" + "|".join(line for kind in kinds for line in _table()[kind]) + ")"


@cache
def _table() -> dict[str, list[str]]:
    text = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8")
    _, *sections = re.split(r"^\[([a-z ]+)\]$", text, flags=re.MULTILINE)
    return {
        kind: lines.strip().splitlines()
        for kind, lines in zip(sections[::2], sections[1::2], strict=True)
    }
