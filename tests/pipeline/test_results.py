import pytest

from core import paths
from core.models.common.results import Bin, Miss, Result, ResultRow, ResultTable, Score, Target
from core.pipeline import report
from core.pipeline.experiments import EXPERIMENTS, load_results


def test_a_result_survives_saving_and_reads_as_markdown(tmp_path):
    rows = [
        ResultRow("Guess", "baseline", {"MAP": Score(0.2)}),
        ResultRow("Net", "ours", {"MAP": Score(0.5, 0.4, 0.6)}),
    ]
    result = Result(
        "Title",
        "Why",
        [ResultTable("Split", rows)],
        (Target("MAP", 0.6, 0.5),),
        (Bin(0.1, 0.2, 3),),
        (Miss("a", "b", "c"),),
    )
    result.save(tmp_path / "result.json")
    assert Result.load(tmp_path / "result.json") == result
    markdown = report.results_markdown({"name": result})
    assert "| **Net** | ours | 0.500 (0.400 to 0.600) |" in markdown
    assert "| MAP | 0.6 | 0.500 | missed |" in markdown


def test_every_experiment_is_shipped_with_a_baseline():
    results = load_results(paths.SHIPPED_CHECKPOINTS)
    assert tuple(results) == EXPERIMENTS
    for result in results.values():
        assert "baseline" in {row.role for row in result.tables[0].rows}, result.title


def test_the_docs_show_the_shipped_results():
    written = (paths.ROOT / "docs" / "evaluation.md").read_text(encoding="utf-8")
    assert written.splitlines() == report.page().splitlines(), "run `make docs`"


def test_only_an_experiment_whose_method_ships_has_targets():
    for result in load_results(paths.SHIPPED_CHECKPOINTS).values():
        roles = {row.role for table in result.tables for row in table.rows}
        assert "ours" in roles or not result.targets, result.title


@pytest.mark.parametrize(
    ("target", "row"),
    [
        (Target("Covered", 0.85, 0.9, ceiling=0.95), "| 0.85 to 0.95 | 0.900 | met |"),
        (Target("Covered", 0.85, 0.97, ceiling=0.95), "| 0.85 to 0.95 | 0.970 | missed |"),
        (Target("Right", 0.95, 0.9498), "| 0.95 | 0.9498 | missed |"),
    ],
)
def test_a_target_shows_why_it_is_met_or_missed(target, row):
    assert row in report.results_markdown({"name": Result("Title", "Why", [], (target,))})
