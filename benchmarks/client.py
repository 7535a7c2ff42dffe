"""A dashboard user without a browser: it speaks Streamlit's websocket protocol and draws nothing.

Each action asks for a run of the page and reads the messages until that run has finished. Unlike
a browser it keeps no cache of large messages, so the server sends it every element in full.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import parse_qs, urlencode

from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Delta_pb2 import Delta
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.server import PageError


class LightClient:
    """One session.

    `received` holds the bytes of every message of its latest action, and `text` the page's
    headings, paragraphs, notices and descriptions of charts.
    """

    def __init__(self, url: str, socket: ClientConnection) -> None:
        self.url, self.socket = url, socket
        self.page: str | None = None
        self.query = ""
        self.received, self.text = b"", ""
        self._pages: dict[str, str] = {}  # each page's hash, by its path
        self._values: dict[str, WidgetState] = {}  # that the user has set, by the widget's id
        self._widgets: dict[str, Any] = {}  # the protobuf messages on the page, by label

    async def open(self, page: str, **parameters: str) -> None:
        """Go to the page with this path, as by a link."""
        self.page, self.query, self._values = page, urlencode(parameters), {}
        await self._run()

    async def click(self, label: str) -> None:
        await self._run(WidgetState(id=self._widget(label).id, trigger_value=True))

    async def switch_on(self, label: str) -> None:
        await self._run(WidgetState(id=self._widget(label).id, bool_value=True))

    async def enter(self, label: str, text: str) -> None:
        """Type into a text box or a select box."""
        await self._set(self._widget(label), text)

    async def open_tab(self, label: str) -> None:
        await self._set(self._widget(label), label)

    async def _set(self, widget: Any, text: str) -> None:
        if key := widget.query_param_key:  # a browser puts the value into the address itself
            self.query = urlencode(parse_qs(self.query) | {key: [text]}, doseq=True)
        await self._run(WidgetState(id=widget.id, string_value=text))

    def _widget(self, label: str) -> Any:
        if label not in self._widgets:
            raise PageError(f"/{self.page} has nothing labelled {label!r}.")
        return self._widgets[label]

    async def _run(self, *changed: WidgetState) -> None:
        request = BackMsg()
        state = request.rerun_script
        state.page_name, state.query_string = self.page or "", self.query
        state.page_script_hash = self._pages.get(state.page_name, "")
        state.context_info.url = f"{self.url}/{self.page}"
        state.context_info.color_scheme = "light"
        sent = self._values | {each.id: each for each in changed}
        state.widget_states.widgets.extend(sent.values())
        self._values = {key: each for key, each in sent.items() if not each.trigger_value}
        await self.socket.send(request.SerializeToString())
        frames, errors, texts = [], [], []
        tabs: dict[tuple[int, ...], Any] = {}  # by position on the page
        self._widgets = {}
        while True:
            frames.append(await self.socket.recv(decode=False))
            message = ForwardMsg.FromString(frames[-1])
            match message.WhichOneof("type"):
                case "delta":
                    self._note_widget(message.delta, tuple(message.metadata.delta_path), tabs)
                    errors += _errors(message.delta)
                    texts.append(_text(message.delta))
                case "navigation":
                    pages = message.navigation.app_pages
                    self._pages = {each.url_pathname: each.page_script_hash for each in pages}
                case "page_info_changed":
                    self.query = message.page_info_changed.query_string
                case "page_not_found":
                    errors.append("There is no such page.")
                case "script_finished" if (
                    message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
                ):
                    break
        self.received, self.text = b"".join(frames), " ".join(filter(None, texts))
        if errors:
            raise PageError(f"/{self.page}: {errors[0]}")

    def _note_widget(
        self, delta: Delta, position: tuple[int, ...], tabs: dict[tuple[int, ...], Any]
    ) -> None:
        if delta.add_block.HasField("tab_container"):
            tabs[position] = delta.add_block.tab_container
        elif delta.add_block.HasField("tab"):
            self._widgets[delta.add_block.tab.label] = tabs[position[:-1]]
        elif kind := delta.new_element.WhichOneof("type"):
            element = getattr(delta.new_element, kind)
            if getattr(element, "id", "") and getattr(element, "label", ""):
                self._widgets[element.label] = element


def _text(delta: Delta) -> str:
    element = delta.new_element
    written = element.heading.body or element.markdown.body or element.alert.body
    return written or element.vega_lite_chart.alt


def _errors(delta: Delta) -> list[str]:
    element = delta.new_element
    if element.HasField("exception"):
        return [element.exception.message]
    return [element.alert.body] if element.alert.format == Alert.ERROR else []


@asynccontextmanager
async def connected(url: str) -> AsyncIterator[LightClient]:
    """Start a session with the server at `url`, such as http://127.0.0.1:8501."""
    address = f"ws{url.removeprefix('http')}/_stcore/stream"
    async with connect(address, proxy=None, max_size=None, ping_interval=None) as socket:
        yield LightClient(url, socket)
