"""Where the user's data and the trained models live."""

import os
from pathlib import Path

from platformdirs import user_data_path

ROOT = Path(__file__).resolve().parents[1]  # the checkout, or site-packages
SHIPPED_CHECKPOINTS = ROOT / "checkpoints"


def home() -> Path:
    """FOODRISK_HOME, or the platform's folder for application data."""
    named = os.environ.get("FOODRISK_HOME")
    return Path(named).expanduser() if named else user_data_path("foodrisk", appauthor=False)


def own_checkpoints() -> Path:
    """Where `foodrisk train` writes unless told otherwise."""
    return home() / "checkpoints"


def checkpoints() -> Path:
    """FOODRISK_CHECKPOINTS, or the user's own models once trained, or the shipped ones."""
    if named := os.environ.get("FOODRISK_CHECKPOINTS"):
        return Path(named).expanduser()
    own = own_checkpoints()
    return own if (own / "manifest.json").exists() else SHIPPED_CHECKPOINTS
