"""Server set-up: the checks on each request, sign-in, and start-up."""

import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from dataclasses import asdict
from typing import Any

import streamlit as st
from starlette.middleware import Middleware
from streamlit import config

from core.errors import FoodriskError
from core.workspace.access.serving import LOCAL_NAMES, Serving
from core.workspace.access.team import read_team
from dashboard.access.demo import Visitors, demonstration
from dashboard.access.guard import Guard
from dashboard.access.local_accounts import OwnAccountOnly
from dashboard.warm_up import preload
from dashboard.widgets.text import literal


def serving() -> Serving:
    """Return the server's settings. Raises InputError if they would expose the workspace."""
    if config.get_option("global.appTest"):  # which listens nowhere
        return Serving.from_environment(LOCAL_NAMES[0])
    return Serving.from_environment(st.get_option("server.address") or "")


def serving_from_a_clone() -> Serving:
    """Return the settings under `streamlit run`, or exit with a message if they are unsafe."""
    if st.get_option("browser.gatherUsageStats"):
        raise SystemExit(
            "Streamlit has not found .streamlit/config.toml: start it in the clone's top folder, "
            "or use foodrisk serve."
        )
    try:
        return serving()
    except FoodriskError as error:
        raise SystemExit(str(error)) from None


def app_options(served: Serving) -> dict[str, Any]:
    """Return the keyword arguments for `st.App`, or exit if the team's settings file is faulty."""
    try:
        sign_in = read_team(served.team).sign_in if served.team else None
    except FoodriskError as error:
        raise SystemExit(str(error)) from None
    middleware = [Middleware(Guard, served)]
    if served.demo:
        middleware.append(Middleware(Visitors))
    if served.team:
        from core.workspace.database import open_database
        from dashboard.access.members import MembersOnly  # it leans on Streamlit's internals

        middleware.append(Middleware(MembersOnly, served.team, open_database()))
    if sys.platform == "linux" and not (served.team or served.demo):
        middleware.append(Middleware(OwnAccountOnly))
    redirect = {"redirect_uri": f"{served.url}/oauth2callback"}
    return {
        "middleware": middleware,
        "secrets": {"auth": asdict(sign_in) | redirect} if sign_in else None,
        "lifespan": _lifespan,
        "on_script_error": show_error,
    }


def show_error(error: Exception) -> bool:
    """Show a FoodriskError as a message, and return whether `error` was one."""
    if isinstance(error, FoodriskError):
        st.error(literal(str(error)), icon=":material/error:")
    return isinstance(error, FoodriskError)


@asynccontextmanager
async def _lifespan(_: object) -> AsyncIterator[None]:
    served = serving()
    host = f"[{served.address}]" if ":" in served.address else served.address
    url = served.url or f"http://{host}:{st.get_option('server.port')}"
    async with demonstration() if served.demo else nullcontext():
        threading.Thread(target=preload, daemon=True).start()  # while the browser starts
        name = "foodrisk demo" if served.demo else "foodrisk"
        print(f"{name} is at {url}. Ctrl+C stops it.", flush=True)
        if served.address in LOCAL_NAMES and not (served.url or st.get_option("server.headless")):
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        yield
