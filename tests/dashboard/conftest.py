import pytest
from streamlit.testing.v1 import AppTest

from core import paths


@pytest.fixture
def open_page(monkeypatch, analyst):
    """Run a page of the real app, with `analyst` behind it and these parameters in its URL."""
    monkeypatch.setattr("dashboard.session._open", lambda *_: analyst)

    def run(name, **query):
        app = AppTest.from_file(paths.ROOT / "dashboard" / "app.py", default_timeout=120)
        app.switch_page(f"app_pages/{name}.py")
        app.query_params.update(query)
        assert not app.run().exception
        return app

    return run
