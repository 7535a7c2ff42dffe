import itertools
import random
from dataclasses import replace

import pytest

from core.analysis.control_plan.schedule import Schedule, within_budget
from core.analysis.materials.decisions import about
from core.analysis.materials.settings import Budget
from core.analysis.screening import describe_lines, describe_screening, tables
from core.sources.materials import Material
from core.workspace.materials.store import Decision

FLOUR = Material(2, "wheat flour")


def by_test(screening):
    return {entry.test.name: entry for entry in screening.schedule.entries}


def test_tests_are_grouped_as_they_are_ordered(plan):
    screening = plan(FLOUR)
    metals = by_test(screening)["Metals panel"]
    assert {"lead", "cadmium"} <= {line.finding.hazard.name for line in metals.lines}
    assert "ICP-MS" in metals.test.method
    assert "600 µg/kg" in describe_lines.scheduled_limits(by_test(screening)["Mycotoxin panel"])
    assert sum(len(entry.lines) for entry in screening.schedule.entries) == len(screening.plan)
    assert sum(row[5] for row in tables.quote_sheet(screening).rows) == screening.schedule.tests


def test_a_repeated_row_is_paid_for_once_and_no_lot_is_tested_twice(plan):
    assert plan("cumin", "CUMIN").schedule.cost == plan("cumin").schedule.cost
    few = by_test(plan(Material(2, "pistachio", "Iran", lots="3")))["Mycotoxin panel"]
    assert (few.wanted, describe_lines.frequency(few)) == (3, "every lot")


def test_the_teams_method_price_and_frequency_win(plan, take):
    take(
        Decision("method", "XRF", kind="Metals panel"),
        Decision("cost", "12.5", kind="Metals panel"),
        about(FLOUR, Decision("frequency", "6", kind="Metals panel")),
    )
    metals = by_test(plan(FLOUR))["Metals panel"]
    assert (metals.test.method, metals.test.cost, metals.wanted) == ("XRF", 12.5, 6)


def test_a_budget_is_kept_and_what_it_leaves_is_named(plan, take):
    take(Decision("budget", "1000"))
    screening = plan(Material(2, "pistachio", "Iran"), "salt", "wheat flour")
    schedule = screening.schedule
    assert 900 < schedule.cost <= 1000
    assert schedule.entries[0].funded
    assert 0 < schedule.coverage < 1
    assert len(tables.uncovered_sheet(screening).rows) == len(schedule.uncovered) > 0
    assert "untested" in dict(describe_screening.facts(screening))["Needs attention"]


def test_no_other_use_of_a_number_of_tests_covers_more(plan):
    entries = [x for x in plan("cumin", "salmon", "maize").schedule.entries if x.wanted]
    chance = random.Random(1)
    for _ in range(20):
        some = [replace(x, wanted=chance.randint(1, 4)) for x in chance.sample(entries, 4)]
        budget = Budget(chance.randint(1, 9), "tests")
        best = max(
            sum(entry.covered(count) for entry, count in zip(some, counts, strict=True))
            for counts in itertools.product(*(range(entry.wanted + 1) for entry in some))
            if sum(counts) <= budget.amount
        )
        chosen = within_budget(some, budget)
        assert Schedule(chosen, budget).tests <= budget.amount
        assert sum(entry.covered(entry.funded) for entry in chosen) == pytest.approx(best)
