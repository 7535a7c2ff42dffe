from collections import Counter
from datetime import date

import pytest
from streamlit.testing.v1 import AppTest

from core.analysis.incidents.describe_recalls import recall_lines, recalls_json
from core.analysis.incidents.recalls import food_recalls, recall_counts
from core.errors import InputError


def events(models, food, **period):
    counts = recall_counts([food], models, **period)[food]
    return Counter({(each.source, each.hazard.name): each.events for each in counts})


def test_recalls_show_the_allergens_and_metals_that_are_known_of_a_food(models):
    assert events(models, "chocolate").most_common(1)[0][0][1] == "milk"
    assert events(models, "cinnamon")["fda", "lead"] > 0


@pytest.mark.parametrize("year", [2015, 2020, 2024])
def test_a_cut_off_parts_the_events_without_loss_or_overlap(models, year):
    day = date(year, 1, 1)
    before, since = events(models, "cheese", before=day), events(models, "cheese", since=day)
    assert before + since == events(models, "cheese")
    earlier = recall_counts(["cheese"], models, before=day)["cheese"]
    assert all(each.last < day and each.events <= each.food_events for each in earlier)


def test_a_market_keeps_its_own_sources_and_the_press(models):
    sources = {m: {x.id for x in food_recalls(["cheese"], models, m)} for m in ("EU", "Canada")}
    assert sources == {"EU": {"fraud_news"}, "Canada": {"cfia", "fraud_news"}}
    with pytest.raises(InputError, match="EU, US, Canada"):
        food_recalls(["cheese"], models, "Mars")


def test_each_source_keeps_its_name_and_bias(models):
    found = food_recalls(["cumin"], models, "US")
    refusals = next(each for each in recalls_json(found, 2) if each["source"] == "refusals")
    assert "origins cannot be ranked" in refusals["bias"]
    assert [list(each["origins"])[:1] for each in refusals["hazards"]] == [["India"]] * 2
    assert "FDA import refusals, 2020-03" in " ".join(recall_lines(found))


def test_the_view_follows_the_market():
    script = "from dashboard.data.recalls import show_recalls\nshow_recalls(['cheese'])"
    app = AppTest.from_string(script, default_timeout=60).run()
    assert "FDA recalls" in app.markdown[0].value
    app.button_group[0].set_value("Canada").run()
    assert (list(app.exception), app.markdown[0].value[:14]) == ([], "**CFIA recalls")
