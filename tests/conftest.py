import os

import pytest

from core import paths
from core.analysis.analyst import Analyst
from core.models.checkpoints import Checkpoints
from core.models.common.encoder import SentenceEncoder


def pytest_configure():
    # Before any fixture or child process, so that none can reach a team's real database.
    os.environ.pop("FOODRISK_DATABASE_URL", None)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees or touches the user's own workspace or checkpoints."""
    monkeypatch.setenv("FOODRISK_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("FOODRISK_CHECKPOINTS", raising=False)
    return tmp_path / "home"


@pytest.fixture(scope="session")
def models():
    return Checkpoints(paths.SHIPPED_CHECKPOINTS)


@pytest.fixture(scope="session")
def encoder():
    return SentenceEncoder()


@pytest.fixture
def analyst(models, encoder):
    """The shipped models and an empty workspace."""
    return Analyst(models, encoder=encoder)
