"""One local server that behaves as RASFF, openFDA and Wikipedia are documented to."""

import contextlib
import datetime
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

TODAY = datetime.date(2025, 6, 30)
# Replies that never end: what is sent at once, and what is then sent again and again.
STALLS = {
    "silent": (b"", b""),
    "trickling headers": (b"HTTP/1.0 200 OK\r\nX-Slow: ", b"."),
    "trickling body": (b"HTTP/1.0 200 OK\r\n\r\n", b" "),
}


def notification(reference, date, **fields):
    return {
        "NOTIFICATION_REFERENCE": reference,
        "NOTIF_DATE": f"{date}T10:50:09",
        "NOTIFICATION_STATUS_DESC": "validated",
        "PRODUCT_NAME": "cumin",
        "PRODUCT_CATEGORY_DESC": "herbs and spices",
        "NOTIFICATION_TYPE_DESC": "food",
        "NOTIF_SUBJECT": "Melamine in cumin",
        "HAZARD_CATEGORY_NAME": "melamine  - {industrial contaminants}",
        "ORIGIN_COUNTRY_DESC": "India *** Peru",
        **fields,
    }


def recall(event, date, product="Ground cinnamon, 2 oz", reason="Elevated levels of lead."):
    return {
        "recall_number": f"F-{event}",
        "event_id": event,
        "report_date": date,
        "product_description": product,
        "reason_for_recall": reason,
        "country": "United States",
    }


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.asked.append(self.path)
        server.agent = self.headers["User-Agent"]
        url = urlsplit(self.path)
        route = {"rasff": self.rasff, "food": self.openfda, "w": self.wikipedia}
        reply = server.script.pop(0) if server.script else None
        if isinstance(reply, str):
            self.stall(*STALLS[reply])
            return
        status, body, *headers = reply or route[url.path.split("/")[1]](dict(parse_qsl(url.query)))
        self.send_response(status)
        for header in headers:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def stall(self, opening, drip):
        with contextlib.suppress(OSError):
            self.wfile.write(opening)
            while not self.server.ended.wait(0.01):
                self.wfile.write(drip)

    def rasff(self, query):
        if "%3A" in self.path:
            return 400, {}
        start, end, skip = query["NOTIF_DATE_FROM"], query["NOTIF_DATE_TO"], int(query.get("at", 0))
        rows = [row for row in self.server.notifications if start <= row["NOTIF_DATE"] <= end]
        link = f"{self.server.url}{self.path.partition('&at=')[0]}&at={skip + 100}"
        more = {"nextLink": link} if skip + 100 < len(rows) else {}
        return 200, {"value": rows[skip : skip + 100], **more}

    def openfda(self, query):
        start, end = re.fullmatch(r"report_date:\[(\d{8}) TO (\d{8})\]", query["search"]).groups()
        limit, skip = int(query["limit"]), int(query["skip"])
        if limit > 1_000 or skip > 25_000:
            return 400, {"error": {"code": "BAD_REQUEST"}}
        rows = [row for row in self.server.recalls if start <= row["report_date"] <= end]
        if not rows:
            return 404, {"error": {"code": "NOT_FOUND", "message": "No matches found!"}}
        return 200, {"meta": {"results": {"total": len(rows)}}, "results": rows[skip:][:limit]}

    def wikipedia(self, query):
        pages = [
            {"title": title, "extract": lead, "index": index}
            | ({"pageprops": {"disambiguation": ""}} if "may refer to" in lead else {})
            for index, (title, lead) in enumerate(self.server.articles.items())
        ]
        if title := query.get("titles"):
            found = [page for page in pages if page["title"] == title[0].upper() + title[1:]]
            return 200, {"query": {"pages": found or [{"title": title, "missing": True}]}}
        found = [page for page in pages if query["gsrsearch"].lower() in page["title"].lower()]
        return 200, {"query": {"pages": found[::-1]}} if found else {"batchcomplete": True}

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def services(monkeypatch):
    """Replies in `script` come first: None for the proper one, or a key of STALLS."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.url = f"http://127.0.0.1:{server.server_port}"
    server.notifications, server.recalls, server.articles = [], [], {}
    server.script, server.asked, server.ended = [], [], threading.Event()
    for name in ("RASFF", "OPENFDA", "WIKIPEDIA"):
        monkeypatch.setenv(f"FOODRISK_{name}_URL", server.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("core.sources.services.BACKOFF_SECONDS", 0)
    monkeypatch.setattr("core.sources.tables.dates.today", lambda: TODAY)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.ended.set()
    server.shutdown()
    server.server_close()


@pytest.fixture
def impatient(monkeypatch):
    """A service has half a second to answer."""
    monkeypatch.setattr("core.sources.services.DEADLINE_SECONDS", 0.5)
    monkeypatch.setattr("core.sources.services.TICK_SECONDS", 0.02)
