"""Results as Markdown. `make docs` runs this module to write docs/evaluation.md."""

from collections.abc import Iterable, Mapping

from core import paths
from core.models.common.results import Result, ResultTable, Score, Target
from core.pipeline.experiments import load_results
from core.pipeline.headlines import headlines

_INTRODUCTION = """\
# Evaluation

`make docs` writes this page from the results of `foodrisk evaluate --data DIR`, which the Model
quality page also shows. `--only NAME` reruns one experiment. Each experiment trains its own models
on a split; the shipped ones are then trained on everything. Settings were chosen on validation
parts of the training side. Brackets hold 95% bootstrap intervals over the test items.

"Paper" is the figure in Youyang Gu's thesis on predicting food adulteration. Its label database is
gone, so its figures come from other data, and are a guide rather than a like-for-like comparison.
"""


def figure(value: float) -> str:
    """Format a number with three decimals below 10, one below 100, and none above."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.{1 if abs(value) >= 10 else 3}f}"


def score_text(score: Score | None) -> str:
    """Format a score and its interval, or return "" for a missing one."""
    if score is None:
        return ""
    if score.low is None or score.high is None or score.low == score.high:
        return figure(score.value)
    return f"{figure(score.value)} ({figure(score.low)} to {figure(score.high)})"


def verdict(target: Target) -> str:
    """Return "met" or "missed"."""
    return "met" if target.value >= target.goal else "missed"


def table_markdown(table: ResultTable) -> str:
    """Format a table, with the shipped method in bold."""
    return _markdown(
        ["Method", "Role", *table.measures],
        (
            [
                f"**{row.name}**" if row.role == "ours" else row.name,
                row.role,
                *(score_text(row.scores.get(measure)) for measure in table.measures),
            ]
            for row in table.rows
        ),
    )


def headlines_markdown(results: Mapping[str, Result]) -> str:
    """Format the headlines as a table of shares of right answers, as the README shows them."""
    return _markdown(
        ["Task", "foodrisk is right", "The best simple rule"],
        (
            [each.source.task, f"{each.ours:.0%}", f"{each.baseline:.0%} ({each.baseline_name})"]
            for each in headlines(results)
        ),
    )


def results_markdown(results: Mapping[str, Result], *, with_targets: bool = True) -> str:
    """Format the project's targets and then each result, given the results by experiment name."""
    targets = [target for result in results.values() for target in result.targets]
    summary = [
        "## Targets",
        _markdown(
            ["Measure", "Target", "Measured", ""],
            ([each.name, f"{each.goal:g}", figure(each.value), verdict(each)] for each in targets),
        ),
    ]
    blocks = summary if targets and with_targets else []
    for name, result in results.items():
        blocks += [f"## {result.title}", f"{result.explanation} (`--only {name}`)"]
        for table in result.tables:
            blocks += [f"### {table.title}", table_markdown(table), table.note]
    return "\n\n".join(filter(None, blocks))


def page() -> str:
    """Return the text of docs/evaluation.md."""
    return f"{_INTRODUCTION}\n{results_markdown(load_results(paths.SHIPPED_CHECKPOINTS))}\n"


def _markdown(header: list[str], rows: Iterable[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


if __name__ == "__main__":
    (paths.ROOT / "docs" / "evaluation.md").write_text(page(), encoding="utf-8")
