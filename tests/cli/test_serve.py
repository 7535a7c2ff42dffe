import os
import random
import subprocess
import sys

import pytest

from core import paths
from core.cli.main import main
from core.workspace.access.serving import Serving
from dashboard.__main__ import streamlit_settings

COOKIE = random.Random(0).randbytes(32).hex()


@pytest.fixture
def serve(monkeypatch, tmp_path):
    """Everything up to starting Streamlit, with team.toml in the working folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.setattr(sys, "argv", [])
    monkeypatch.setattr("runpy.run_module", lambda *_, **__: None)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    (tmp_path / "team.toml").write_text(
        '[sign_in]\nserver_metadata_url = "https://id.example.org/"\nclient_id = "foodrisk"\n'
        f'client_secret = "hush-hush"\ncookie_secret = "{COOKIE}"\n[roles]'
    )
    return lambda options: main(["serve", *options.split()])


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ("--address 127.0.0.2", "needs sign-in"),
        ("--address 0.0.0.0", "needs sign-in"),
        ("--address=", "needs sign-in"),
        ("--url https://foodrisk.example.org", "needs sign-in"),
        ("--team team.toml", "needs --url"),
        ("--team team.toml --url http://foodrisk.example.org", "https://"),
        ("--team team.toml --url https://example.org/foodrisk", "no path"),
        ("--team team.toml --url foodrisk.example.org", "no path"),
        ("--team team.toml --url https://example.org --demo", "either"),
        ("--team missing.toml --url https://example.org", "No such file"),
    ],
)
def test_unsafe_ways_are_refused(serve, capsys, options, why):
    assert serve(options) == 2
    assert why in capsys.readouterr().err
    assert sys.argv == []


def test_secrets_stay_in_their_file(serve, tmp_path):
    assert serve("--team team.toml --url HTTPS://FoodRisk.example.org:443/") == 0
    assert Serving.from_environment("127.0.0.1") == Serving(
        "127.0.0.1", "https://foodrisk.example.org", tmp_path / "team.toml"
    )
    passed = str([sys.argv, os.environ])
    assert "hush" not in passed
    assert COOKIE not in passed


def test_stray_variables_change_nothing(serve):
    os.environ.update(STREAMLIT_SERVER_ADDRESS="0.0.0.0", FOODRISK_SERVE_DEMO="1")
    assert serve("") == 0
    assert "STREAMLIT_SERVER_ADDRESS" not in os.environ
    assert Serving.from_environment("127.0.0.1") == Serving("127.0.0.1")


@pytest.mark.skipif(sys.platform != "linux", reason="127.0.0.2 needs setting up elsewhere")
@pytest.mark.parametrize(
    ("in_the_clone", "why"), [(True, "127.0.0.2 needs sign-in"), (False, "has not found")]
)
def test_plain_streamlit_stops_when_it_would_be_unsafe(tmp_path, in_the_clone, why):
    app = paths.ROOT / "dashboard" / "app.py"
    flags = ["--server.address=127.0.0.2", "--server.port=0", "--server.headless=true"]
    command = [sys.executable, "-m", "streamlit", "run", app, *flags]
    folder = paths.ROOT if in_the_clone else tmp_path
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)
    assert done.returncode != 0
    assert why in done.stderr
    assert "Traceback" not in done.stderr


def test_the_command_passes_the_settings_file_to_streamlit():
    settings = streamlit_settings(Serving("127.0.0.1"), None)
    assert settings["browser.gatherUsageStats"] is False
    assert settings["client.showErrorDetails"] == "none"
    assert settings["secrets.files"] == []
    assert "*" not in settings["server.allowedHosts"]
    assert streamlit_settings(Serving("127.0.0.1", demo=True), 9)["server.maxUploadSize"] == 2


def test_the_server_multiplies_matrices_on_one_thread():
    script = """
import runpy, threadpoolctl
from core.cli.main import main

def instead_of_serving(*_, **__):
    import numpy
    print(max((each["num_threads"] for each in threadpoolctl.threadpool_info()), default=1))

runpy.run_module = instead_of_serving
main(["serve"])
"""
    variables = {name: value for name, value in os.environ.items() if "NUM_THREADS" not in name}
    done = subprocess.run([sys.executable, "-c", script], env=variables, capture_output=True)
    assert done.stdout.strip() == b"1", done.stderr
