from core.analysis.substance.trace import hazards_of_ingredient, trace_hazard
from core.vocabulary.substances import Substance


def test_ethylene_oxide_reaches_crackers_and_ice_cream(models):
    routes = trace_hazard(models.substances.resolve("ethylene oxide"), models)
    by_food = {route.food.name: route for route in routes}
    assert routes[0].food.name == "sesame"
    assert any("cracker" in shelf for shelf in list(by_food["sesame"].shelves)[:6])
    assert "ice cream" in next(iter(by_food["locust bean gum"].shelves))
    for route in routes:
        assert route.uses[0].products <= route.products <= sum(use.products for use in route.uses)


def test_what_is_never_reported_has_no_route(models):
    assert trace_hazard(models.substances.resolve("toasted sesame seeds"), models) == []
    assert trace_hazard(Substance("unknown", "unknown"), models) == []


def test_an_ingredient_has_the_reported_hazards_of_its_food(models):
    found = hazards_of_ingredient(models.substances.resolve("roasted peanuts"), models, 3)
    assert found.food.name == "peanut"
    assert found.hazards[0].kind == "mycotoxin"
    assert [hazard.reported > 0 for hazard in found.hazards] == [True] * 3
    assert hazards_of_ingredient(models.substances.resolve("natural flavour"), models, 3) is None
