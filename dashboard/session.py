"""The current visitor, and their Analyst. All visitors share one copy of the models."""

import os
import secrets
import threading
from functools import lru_cache
from pathlib import Path

import streamlit as st
from streamlit import config

from core import paths
from core.analysis.analyst import Analyst
from core.models.checkpoints import Checkpoints
from core.models.common import manifest
from core.workspace.access.team import member
from core.workspace.access.users import Role, User, local_user
from dashboard.access.demo import COOKIE, Visit, visits
from dashboard.access.server import serving
from dashboard.warm_up import warm_up

_opening = threading.Lock()


def analyst() -> Analyst:
    """Return an Analyst that acts as the current visitor. Raises RoleError if they have no role."""
    user = visitor()
    folder = paths.checkpoints()
    file = folder / manifest.FILE
    trained = file.stat().st_mtime_ns if file.exists() else 0
    with _opening:
        if not serving().demo:
            workspace = paths.home(), os.environ.get("FOODRISK_DATABASE_URL")
            return _open(folder, None, (trained, workspace)).as_user(user)
        shared, own = _open(folder, visits.root, trained), visit()
        if own.analyst is None or own.analyst.shipped is not shared.shipped:
            own.analyst = Analyst(shared.shipped, own.folder, shared.encoder)
        return own.analyst.as_user(user)


def visitor() -> User:
    """Return the current user: a signed-in team member, a demo visitor or the local user."""
    served = serving()
    if served.team:
        return member(st.user.to_dict(), served.team)
    if served.demo:
        return User("demo visitor", frozenset([Role.VIEWER] if visit().full else Role))
    return local_user()


def visit() -> Visit:
    """Return the current browser's demo visit, starting one if needed."""
    return visits.attend(visit_token())


def visit_token() -> str:
    """Return the demo cookie's value or, without cookies, a token that lasts as long as the tab."""
    return st.session_state.setdefault(
        COOKIE, st.context.cookies.get(COOKIE) or secrets.token_urlsafe(32)
    )


@lru_cache(maxsize=1)  # not st.cache_resource, which any browser can ask to clear
def _open(checkpoints: Path, home: Path | None, version: object) -> Analyst:
    """Load the shared Analyst. `version` is only a cache key, which forces a reload on change."""
    opened = Analyst(Checkpoints(checkpoints), home)
    if not config.get_option("global.appTest"):
        warm_up(opened)
    return opened
