from core import paths
from core.analysis.control_plan.notifications import PREDICTED_BAR
from core.pipeline.experiments import load_results
from core.pipeline.plan_backtest import HazardEvent, _cut, _history


def test_the_bar_in_use_is_the_best_on_the_validation_years():
    choice = load_results(paths.SHIPPED_CHECKPOINTS)["control_plan"].tables[1]
    gains = {row.name: row.scores["Gain"].value for row in choice.rows}
    assert gains[f"From a share of {PREDICTED_BAR:.0%}"] >= max(gains.values()) - 0.001


def test_the_baseline_is_as_long_as_the_plan_and_knows_only_earlier_years():
    events = [
        HazardEvent(2012, "cumin", None, "old", recall=False),
        HazardEvent(2012, "cumin", None, "old", recall=False),
        HazardEvent(2021, "cumin", None, "recent", recall=True),
        HazardEvent(2021, "sage", None, "same category", recall=False),
        HazardEvent(2022, "cumin", None, "future", recall=False),
    ]
    history = _history(events, 2022)
    assert history["cumin"] == ["recent", "old", "same category"]
    assert _cut(history, {("cumin", None): "ab"}) == {("cumin", None): {"recent", "old"}}
