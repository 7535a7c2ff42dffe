"""Results as Markdown. `make docs` runs this module to rewrite the manual's figures."""

import re
from collections.abc import Iterable, Mapping

from core import paths
from core.models.common.results import Result, ResultTable, Score, Target
from core.pipeline.experiments import load_results
from core.pipeline.headlines import backtest_sentence, headlines

_INTRODUCTION = """\
# Evaluation

`make docs` writes this page from the results of `foodrisk evaluate --data DIR`, which the Model
quality page also shows. `--only NAME` reruns one experiment. Each experiment trains its own models
on a split; the shipped ones are then trained on everything. Settings were chosen on validation
parts of the training side. Brackets hold 95% bootstrap intervals over the test items.

"Paper" is the figure in Youyang Gu's thesis on predicting food adulteration. Its label database is
gone, so its figures come from other data, and are a guide rather than a like-for-like comparison.
The method in bold is the one that ships. A variant is a method of ours that does not, and it never
counts towards a target. Each experiment's targets follow its tables.
"""
_README_FIGURES = re.compile(r"(?<=<!-- headlines -->\n).*(?=\n<!-- end -->)", re.DOTALL)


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
    anchors = {name: _anchor(result) for name, result in results.items()}
    table = _markdown(
        ["Task", "foodrisk is right", "The best simple rule"],
        (
            [
                f"[{each.source.task}](docs/evaluation.md#{anchors[each.source.experiment]})",
                f"{each.ours:.0%}",
                f"{each.baseline:.0%} ({each.baseline_name.partition(',')[0].lower()})",
            ]
            for each in headlines(results)
        ),
    )
    return f"{table}\n\n{backtest_sentence(results)}".strip()


def results_markdown(results: Mapping[str, Result], *, with_targets: bool = True) -> str:
    """Format each result and then its targets, given the results by experiment name."""
    blocks = []
    for name, result in results.items():
        blocks += [f"## {result.title}", f"{result.explanation} (`--only {name}`)"]
        for table in result.tables:
            blocks += [f"### {table.title}", table_markdown(table), table.note]
        if with_targets and result.targets:
            header = ["Measure", "Target", "Measured", "Outcome"]
            blocks += ["### Targets", _markdown(header, map(_target_cells, result.targets))]
    return "\n\n".join(filter(None, blocks))


def page() -> str:
    """Return the text of docs/evaluation.md."""
    results = load_results(paths.SHIPPED_CHECKPOINTS)
    contents = _markdown(
        ["Experiment", "Targets met"],
        (
            [
                f"[{each.title}](#{_anchor(each)})",
                f"{sum(x.met for x in each.targets)} of {len(each.targets)}"
                if each.targets
                else "",
            ]
            for each in results.values()
        ),
    )
    return f"{_INTRODUCTION}\n{contents}\n\n{results_markdown(results)}\n"


def readme() -> str:
    """Return the text of README.md, with the shipped results between its markers."""
    figures = headlines_markdown(load_results(paths.SHIPPED_CHECKPOINTS))
    text = (paths.ROOT / "README.md").read_text(encoding="utf-8")
    return _README_FIGURES.sub(lambda _: f"\n{figures}\n", text)


def _target_cells(target: Target) -> list[str]:
    goal = f"{target.goal:g}" + ("" if target.ceiling is None else f" to {target.ceiling:g}")
    hidden_by_rounding = not target.met and figure(target.value) == figure(target.goal)
    measured = f"{target.value:.4f}" if hidden_by_rounding else figure(target.value)
    return [target.name, goal, measured, "met" if target.met else "missed"]


def _anchor(result: Result) -> str:
    """Return the fragment of the address that GitHub gives to the result's heading."""
    return re.sub(r"[^\w -]", "", result.title.lower()).replace(" ", "-")


def _markdown(header: list[str], rows: Iterable[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


if __name__ == "__main__":
    (paths.ROOT / "docs" / "evaluation.md").write_text(page(), encoding="utf-8")
    (paths.ROOT / "README.md").write_text(readme(), encoding="utf-8")
