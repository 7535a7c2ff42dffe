"""The manual's Python runs, its commands parse, and its links lead somewhere."""

import re
import shlex

import pytest

from core import paths
from core.cli.main import build_parser

PAGES = [paths.ROOT / "README.md", *sorted((paths.ROOT / "docs").glob("*.md"))]
pytestmark = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def test_links(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_examples(page, monkeypatch, analyst):
    monkeypatch.setattr("core.analysis.analyst.Analyst", lambda: analyst)
    text = page.read_text(encoding="utf-8")
    for language, block in re.findall(r"^```(\w*)\n(.*?)^```", text, re.DOTALL | re.MULTILINE):
        if language == "python":
            exec(block, {})
        for command in re.findall(r"^foodrisk (.+)", block, re.MULTILINE):
            assert build_parser().parse_args(shlex.split(command, comments=True)).run
