# ruff: noqa: F401, F811 (`services` is a fixture)
import gzip
import threading
from datetime import date

import pytest

from core.sources.incidents import openfda, rasff_api
from core.sources.services import RETRIES, ServiceError
from core.sources.wikipedia import look_up
from tests.local_services import STALLS, impatient, notification, recall, services

JANUARY = date(2025, 1, 1), date(2025, 1, 31)


def test_rasff_is_read_to_its_last_page(services):
    services.notifications = [notification(f"2025.{n:04}", "2025-01-31") for n in range(250)]
    services.notifications.append(notification("2025.0900", "2025-02-01"))
    assert len(rasff_api.fetch_notifications(*JANUARY).records) == 250
    assert len(services.asked) == 3


@pytest.mark.parametrize(
    ("cell", "hazards", "categories"),
    [
        (
            "2,4-D  - {pesticide residues} *** tin  - {metals}",
            "2,4-D *** tin",
            "pesticide residues *** metals",
        ),
        ("benzo(a)pyrene,total  - {other}", "benzo(a)pyrene,total", "other"),
        (None, "", ""),
    ],
)
def test_rasff_hazards(services, cell, hazards, categories):
    services.notifications = [notification("2025.0010", "2025-01-02", HAZARD_CATEGORY_NAME=cell)]
    words = rasff_api.fetch_notifications(*JANUARY).records[0].words
    assert (words.hazards, words.hazard_categories) == (hazards, categories)
    assert (words.reference, words.date, words.origin) == (
        "2025.0010",
        date(2025, 1, 2),
        "India,Peru",
    )


def test_a_notification_without_a_reference_is_rejected_alone(services):
    services.notifications = [
        notification(None, "2025-01-02"),
        notification("2025.1", "2025-01-02"),
    ]
    delivery = rasff_api.fetch_notifications(*JANUARY)
    assert len(delivery.records) == 1
    assert "no reference" in delivery.rejected[0].reason


def test_a_busy_service_is_given_the_time_that_it_asks_for(services):
    waits, cancelled = [], threading.Event()
    cancelled.wait = waits.append
    services.script = [(429, {}, ("Retry-After", "7")), (502, {})]
    assert rasff_api.fetch_notifications(*JANUARY, cancelled).records == []
    assert (waits, len(services.asked)) == ([7, 0], 3)


def test_a_compressed_reply_is_read_whole(services):
    body = gzip.compress(b'{"value": []' + b" " * 500_000 + b"}")
    services.script = [(200, body, ("Content-Encoding", "gzip"))]
    assert rasff_api.fetch_notifications(*JANUARY).records == []


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ([(503, {})] * (RETRIES + 1), "error 503"),
        ([(403, {})], "error 403"),
        ([(429, {}, ("Retry-After", "3600"))], "try again in 3,600 seconds"),
        ([(200, {"value": [], "error": {"code": "Timeout"}})], "cannot read"),
        ([(200, b'{"value": []}', ("Content-Length", "99"))], "could not be reached"),
        ([(302, {}, ("Location", "/rasff/moved"))], "error 302"),
        ([(200, b"<html>Sign in</html>")], "cannot read"),
        ([(200, [])], "cannot read"),
        ([(200, {"value": [1]})], "cannot read"),
        ([(200, {"value": [{"renamed": 1}] * 2})], "cannot read"),
        ([(200, {"value": [], "nextLink": "/rasff/again"})] * 2, "never end"),
    ],
)
def test_a_failure_is_a_sentence_after_a_bounded_number_of_requests(services, script, cause):
    services.script = list(script)
    with pytest.raises(ServiceError, match=cause):
        rasff_api.fetch_notifications(*JANUARY)
    assert len(services.asked) == len(script)


def test_a_link_to_another_host_is_not_followed(services):
    other_name = services.url.replace("127.0.0.1", "localhost")  # still this test's own server
    services.script = [(200, {"value": [], "nextLink": f"{other_name}/rasff/next"})]
    with pytest.raises(ServiceError, match="another host"):
        rasff_api.fetch_notifications(*JANUARY)
    assert len(services.asked) == 1


@pytest.mark.parametrize("stall", STALLS)
def test_a_reply_that_never_ends_is_given_up(services, impatient, stall):
    services.script = [stall]
    with pytest.raises(ServiceError, match="did not answer within"):
        look_up("salt")


def test_a_cancelled_fetch_asks_nothing_more(services):
    cancelled = threading.Event()
    cancelled.set()
    with pytest.raises(ServiceError):
        openfda.fetch_recalls(*JANUARY, cancelled)
    assert services.asked == []


def test_openfda_counts_events_and_takes_no_origin(services):
    services.recalls = [
        recall("7", "20250115", "B"),
        recall("7", "20250108", "A"),
        recall("8", "20250108"),
    ]
    first, _ = openfda.fetch_recalls(*JANUARY).records
    assert (first.words.product, first.words.date, first.words.origin) == (
        "A *** B",
        date(2025, 1, 8),
        "",
    )


@pytest.mark.parametrize(
    "reply",
    [
        (404, b"No such page"),
        (404, {}),
        (404, {"error": "Not Found"}),
        (404, {"error": {"code": "BAD_REQUEST"}}),
        (200, {"error": {"code": "SERVER_ERROR"}}),
    ],
)
def test_openfda_means_empty_by_its_not_found_only(services, reply):
    assert openfda.fetch_recalls(*JANUARY).records == []
    services.script = [reply]
    with pytest.raises(ServiceError):
        openfda.fetch_recalls(*JANUARY)


def test_openfda_splits_a_period_that_it_cannot_page_through(services):
    services.recalls = [recall(str(n % 50), f"202501{n % 31 + 1:02}") for n in range(26_000)]
    services.recalls.append(recall("last", "20250131"))
    assert len(openfda.fetch_recalls(*JANUARY).records) == 51


def test_wikipedia_gives_an_exact_title_or_a_choice(services, monkeypatch):
    monkeypatch.setenv("FOODRISK_CONTACT", "lab@example.org")
    services.articles = {
        "Mercury": "Mercury may refer to:",
        "Mercury (planet)": "A planet.",
        "Mercury (element)": "A metal.",
    }
    exact = look_up("mercury (element)")
    [article] = exact.articles
    assert (exact.is_exact, article.lead) == (True, "A metal.")
    assert article.url == "https://en.wikipedia.org/wiki/Mercury_%28element%29"
    assert "foodrisk/" in services.agent
    assert "lab@example.org" in services.agent
    assert not any(look_up(title).is_exact for title in ("mercury", "qzx", "a|b", "a#b"))
    assert [each.lead for each in look_up("mercury").articles] == ["A planet.", "A metal."]
    assert look_up("qzx").articles == []


@pytest.mark.parametrize(("section", "is_exact"), [({}, True), ({"tofragment": "Dyes"}, False)])
def test_a_redirect_to_a_section_is_not_the_titles_article(services, section, is_exact):
    redirects = [{"from": "Zorb", "to": "Textile", **section}]
    pages = [{"title": "Textile", "extract": "A cloth."}]
    services.script = [(200, {"query": {"redirects": redirects, "pages": pages}})]
    found = look_up("Zorb")
    assert (found.is_exact, bool(found.articles)) == (is_exact, is_exact)
