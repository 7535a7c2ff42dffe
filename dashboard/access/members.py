"""Let only listed people reach what Streamlit serves without running app.py.

That is fragments, callbacks, downloads and uploads, which outlive the page that offered them.
"""

import json
from dataclasses import dataclass
from pathlib import Path

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.auth_util import get_cookie_with_chunks, get_signing_secret
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.web.server.starlette.starlette_app_utils import decode_signed_value
from streamlit.web.server.starlette.starlette_server_config import USER_COOKIE_NAME

from core.errors import FoodriskError
from core.workspace.access.team import member
from dashboard.access.guard import UPLOADS, refusal

DOOR = "sign-in-or-out"  # the key of the one button that anyone may press
_PRIVATE = ("/media/", UPLOADS, "/_stcore/metrics")


@dataclass(frozen=True, slots=True)
class MembersOnly:
    app: ASGIApp
    team: Path

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket" and not scope.get("path", "").startswith(_PRIVATE):
            return await self.app(scope, receive, send)
        claims = _claims(HTTPConnection(scope))

        async def checked() -> Message:
            message = await receive()
            if message.get("bytes") and not self._listed(claims):
                return {**message, "bytes": _from_the_top(message["bytes"])}
            return message

        if scope["type"] == "websocket":
            return await self.app(scope, checked, send)
        app = self.app if self._listed(claims) else refusal(scope, "Sign in first.")
        return await app(scope, receive, send)

    def _listed(self, claims: dict[str, object]) -> bool:
        try:
            member(claims, self.team)
        except FoodriskError:
            return False
        return True


def _claims(request: HTTPConnection) -> dict[str, object]:
    """What `st.user` holds, from the cookie that `st.login` signs. There is no public way."""

    def verified(name: str) -> bytes | None:
        return decode_signed_value(get_signing_secret(), name, request.cookies.get(name, ""))

    return json.loads(get_cookie_with_chunks(verified, USER_COOKIE_NAME) or "{}")


def _from_the_top(data: bytes) -> bytes:
    """Whatever was asked becomes a plain run of app.py, which then shows only the door."""
    asked, plain = BackMsg.FromString(data).rerun_script, BackMsg()
    plain.rerun_script.page_name = asked.page_name
    plain.rerun_script.page_script_hash = asked.page_script_hash
    plain.rerun_script.query_string = asked.query_string
    plain.rerun_script.widget_states.widgets.extend(
        widget for widget in asked.widget_states.widgets if widget.id.endswith(f"-{DOOR}")
    )
    return plain.SerializeToString()
