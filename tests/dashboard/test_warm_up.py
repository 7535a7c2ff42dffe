import gc
import importlib
import threading

import pytest

from core import paths
from core.errors import CheckpointError
from dashboard.sample_questions import sample_questions
from dashboard.warm_up import IdleWorker, view_modules


@pytest.fixture(autouse=True)
def _unfrozen():
    yield
    gc.unfreeze()


def test_no_step_is_taken_while_a_page_runs():
    worker, taken = IdleWorker(pause=0.01), threading.Event()
    with worker.held_back():
        threading.Thread(target=worker.run, args=([taken.set],), daemon=True).start()
        assert not taken.wait(0.2)
    assert taken.wait(60)


def test_a_page_waits_for_the_step_in_progress():
    worker, begun, events = IdleWorker(pause=0), threading.Event(), []

    def step():
        begun.set()
        threading.Event().wait(0.1)
        events.append("step")

    threading.Thread(target=worker.run, args=([step],), daemon=True).start()
    assert begun.wait(60)
    with worker.held_back():
        events.append("page")
    assert events == ["step", "page"]


def test_a_missing_model_does_not_stop_the_later_steps():
    def missing():
        raise CheckpointError("The checkpoints lack a model.")

    taken = []
    IdleWorker(pause=0).run([missing, lambda: taken.append("later")])
    assert taken == ["later"]
    assert gc.isenabled()


def test_the_sample_questions_can_be_answered_and_store_nothing(analyst):
    for ask in sample_questions(analyst):
        ask()
    assert not list(paths.home().glob("workspace*"))


def test_every_view_can_be_imported_outside_a_page():
    names = view_modules()
    assert {"dashboard.food.views", "dashboard.recipes.classify"} <= set(names)
    for name in names:
        importlib.import_module(name)
