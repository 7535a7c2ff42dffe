"""Downloads from a local server that answers as Hugging Face does, or fails in one way."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from huggingface_hub import constants, file_download

from core.errors import EncoderError
from core.models.common import pretrained
from core.models.common.encoder import EXPORT, SentenceEncoder

CONTENT = b"weights " * 1000


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        fault = self.server.fault
        self.server.asked.append(self.path)
        if fault == "hangs":
            self.server.finished.wait()
            return
        self.send_response(403 if fault == "refused" else 200)
        self.send_header("X-Repo-Commit", EXPORT.revision)
        self.send_header("ETag", hashlib.sha256(self.path.encode()).hexdigest())
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        if self.server.fault == "stalls":
            self.server.finished.wait()
        else:
            self.wfile.write(CONTENT[:100] if self.server.fault == "cut off" else CONTENT)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.fault, server.asked, server.finished = None, [], threading.Event()
        address = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        for name, value in {
            "ENDPOINT": address,
            "HUGGINGFACE_CO_URL_TEMPLATE": template,
            "HF_HUB_CACHE": str(tmp_path / "cache"),
            "HF_HUB_OFFLINE": False,
            "HF_HUB_DOWNLOAD_TIMEOUT": 0.1,
        }.items():
            monkeypatch.setattr(constants, name, value)
        monkeypatch.setattr(file_download, "time", SimpleNamespace(sleep=lambda _: None))
        monkeypatch.delenv("FOODRISK_ENCODER", raising=False)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.finished.set()
        server.shutdown()


def test_every_file_comes_from_the_pinned_revision_and_only_once(hub):
    folder = EXPORT.folder()
    assert {(folder / name).read_bytes() for name in EXPORT.files} == {CONTENT}
    files = [path for path in hub.asked if "/resolve/" in path]
    assert {path.split("/")[4] for path in files} == {EXPORT.revision}
    hub.asked.clear()
    assert EXPORT.folder() == folder
    assert hub.asked == []


@pytest.mark.parametrize("fault", ["refused", "cut off", "hangs", "stalls"])
def test_a_failed_download_says_what_to_do_and_the_next_one_works(hub, monkeypatch, fault):
    hub.fault = fault
    with monkeypatch.context() as patch:
        patch.setattr(pretrained, "HUB_TIMEOUT", 0.2)
        with pytest.raises(EncoderError, match="FOODRISK_ENCODER"):
            SentenceEncoder().encode(["salt"])
    assert hub.asked
    hub.fault = None
    monkeypatch.setattr(constants, "HF_HUB_DOWNLOAD_TIMEOUT", 30)
    assert {(EXPORT.folder() / name).read_bytes() for name in EXPORT.files} == {CONTENT}
