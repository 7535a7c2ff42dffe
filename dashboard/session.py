"""The one Analyst that every page and visitor shares."""

from pathlib import Path

import streamlit as st

from core import paths
from core.analysis.analyst import Analyst
from core.models import manifest
from core.models.checkpoints import Checkpoints


def analyst() -> Analyst:
    folder = paths.checkpoints()
    file = folder / manifest.FILE
    return _open(folder, paths.home(), file.stat().st_mtime_ns if file.exists() else 0)


@st.cache_resource(max_entries=1, show_spinner="Loading the models…")
def _open(checkpoints: Path, home: Path, trained: int) -> Analyst:
    """`trained` is there to make retraining reload the models."""
    opened = Analyst(Checkpoints(checkpoints), home)
    opened.encoder.warm_up(after_seconds=2)  # let the first page draw first
    return opened
