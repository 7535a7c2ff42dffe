import re

import pytest

from core import paths
from core.models.common.results import Result, ResultRow, ResultTable, Score
from core.pipeline.experiments import load_results
from core.pipeline.headlines import HEADLINES, backtest_sentence, headlines
from core.pipeline.report import headlines_markdown, readme


@pytest.mark.parametrize("source", HEADLINES, ids=lambda each: each.experiment)
def test_the_shipped_results_hold_every_headline(source):
    found = {each.source: each for each in headlines(load_results(paths.SHIPPED_CHECKPOINTS))}
    assert source in found, f"{source.experiment} has no “{source.measure}” beside a baseline"
    assert 0 <= found[source].baseline <= 1
    assert 0 < found[source].ours <= 1
    assert not re.search(r"[A-Z]{2}|@", found[source].sentence)


def test_a_headline_stands_beside_the_strongest_simple_rule_even_a_better_one():
    def row(name, role, value):
        return ResultRow(name, role, {"Shelf right": Score(value)})

    rows = [
        row("Maximum entropy", "paper", 0.99),
        row("The commonest", "baseline", 0.05),
        row("Maximum entropy, small", "reproduction", 0.81),
        row("Network", "reproduction", 0.9),
        row("Ours", "ours", 0.78),
    ]
    tables = [ResultTable("No baseline", [row("Ours", "ours", 1)]), ResultTable("Split", rows)]
    results = {"label_shelves": Result("Title", "Why", tables)}
    (found,) = headlines(results)
    assert found.sentence.endswith("right 7.8 times in 10, against 8.1 for the best simple rule.")
    assert "| 78% | 81% (maximum entropy) |" in headlines_markdown(results)


def test_the_readme_gives_the_shipped_headlines():
    text = (paths.ROOT / "README.md").read_text(encoding="utf-8")
    assert headlines_markdown(load_results(paths.SHIPPED_CHECKPOINTS)) in text, "run `make docs`"
    assert readme() == text


def test_a_year_with_no_lead_is_not_hidden_by_the_mean():
    def table(ours, simple):
        def scores(values):
            return {f"hit@10 in {2023 + at}": Score(each) for at, each in enumerate(values)}

        rows = [ResultRow("A", "ours", scores(ours)), ResultRow("B", "baseline", scores(simple))]
        return ResultTable("Years", rows)

    tables = [table((0.74, 0.7), (0.7, 0.7)), table((0.7, 0.6), (0.69, 0.62))]
    assert backtest_sentence({"backtest": Result("Title", "Why", tables)}).endswith(
        "is 4.0 in 2023 and 0.0 in 2024; without updates it is 1.0 in 2023 and -2.0 in 2024."
    )
