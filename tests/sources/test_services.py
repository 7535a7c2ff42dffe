# ruff: noqa: F401, F811 (`services` is a fixture)
from datetime import date

import pytest

from core.sources.incidents import openfda, rasff_api
from core.sources.services import RETRIES, ServiceError
from core.sources.wikipedia import article_titled, search_articles
from tests.local_services import notification, recall, services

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


def test_a_busy_service_is_given_the_time_that_it_asks_for(services, monkeypatch):
    waits = []
    monkeypatch.setattr("urllib3.util.retry.time.sleep", waits.append)
    services.script = [(429, {}, ("Retry-After", "7")), (502, {})]
    assert rasff_api.fetch_notifications(*JANUARY).records == []
    assert (waits, len(services.asked)) == ([7], 3)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ([(503, {})] * (RETRIES + 1), "error 503"),
        ([(403, {})], "error 403"),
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


def test_a_silent_service_times_out(services, monkeypatch):
    services.shutdown()  # it still listens, but never answers
    monkeypatch.setattr("core.sources.services.TIMEOUT_SECONDS", 0.02)
    with pytest.raises(ServiceError, match="could not be reached"):
        article_titled("salt")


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


def test_openfda_means_empty_by_its_own_404_only(services):
    assert openfda.fetch_recalls(*JANUARY).records == []
    services.script = [(404, b"No such page")]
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
    article = article_titled("mercury (element)")
    assert article.lead == "A metal."
    assert article.url == "https://en.wikipedia.org/wiki/Mercury_%28element%29"
    assert "foodrisk/" in services.agent
    assert "lab@example.org" in services.agent
    assert [article_titled(title) for title in ("mercury", "qzx", "a|b")] == [None] * 3
    assert [each.lead for each in search_articles("mercury")] == ["A planet.", "A metal."]
    assert search_articles("qzx") == []
