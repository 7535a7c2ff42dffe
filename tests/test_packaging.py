import os
import subprocess
import sys
import tomllib
import zipfile

from core import paths


def test_the_wheel_answers_from_any_folder_and_has_safe_settings(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=paths.ROOT, check=True)
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    script = (
        "from core import paths; from core.cli.main import main; print(paths.checkpoints());"
        "raise SystemExit(main(['observe', 'melamine', '--in', 'honey']))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(site)},
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stdout.startswith(str(site.resolve() / "checkpoints"))
    settings = tomllib.loads((site / ".streamlit" / "config.toml").read_text())
    assert settings["server"]["address"] == "127.0.0.1"
    assert settings["browser"]["gatherUsageStats"] is False
    assert settings["client"]["showErrorDetails"] == "none"
