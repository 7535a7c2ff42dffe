import numpy as np
import pytest

from core.models.common.fitting import TrainingOptions
from core.models.common.storage import load_arrays, save_arrays
from core.models.nutrition.conformal import ConformalInterval
from core.models.nutrition.dish_network import DishNetwork, targets
from core.models.nutrition.dish_text import head_word, plain_name
from core.models.nutrition.train_networks import fit_dish_network, fit_label_network


@pytest.mark.parametrize(
    ("name", "plain"),
    [
        ("Latte w/ 2% Milk, Grande, 16 fl oz", "latte with 2% milk"),
        ("Burger w/o Cheese", "burger without cheese"),
        ('Extra Large 16" Pizza £9.50', "pizza"),
        ("Fish&Chips", "fish and chips"),
        ("Short ribs, 3 cheese", "short ribs, 3 cheese"),
        ("5 grain loaf", "5 grain loaf"),
    ],
)
def test_plain_name(name, plain):
    assert plain_name(name) == plain


@pytest.mark.parametrize(
    ("text", "head"),
    [
        ("cheese knife", "knife"),
        ("knife for cheese", "knife"),
        ("cheese, cottage", "cheese"),
        ("with fries", "fries"),
        ("", ""),
    ],
)
def test_head_word(text, head):
    assert head_word(text) == head


def test_the_network_learns_and_survives_saving(tmp_path):
    texts = [f"{food} {number}" for number in range(200) for food in ("bean", "cake")]
    amounts = np.full((400, 11), np.nan)
    amounts[:, :7] = np.tile([[50, 0, 2000, 0, 0, 0, 0], [10, 0, 2000, 50, 0, 0, 0]], (200, 1))
    wanted, vectors = targets(amounts), np.zeros((400, 4), dtype=np.float32)
    labels = fit_label_network(texts, wanted[:, :1], TrainingOptions())
    network = fit_dish_network(labels, texts, vectors, wanted, np.ones(400), TrainingOptions())
    save_arrays(tmp_path / "n.safetensors", network.to_arrays())
    loaded = DishNetwork.from_arrays(load_arrays(tmp_path / "n.safetensors"))
    found = loaded.estimate(["bean 7", "cake 7"], vectors[:2])
    assert found.macro == pytest.approx([1, 0.1], abs=0.15)


def test_intervals_cover_easy_and_hard_items_alike():
    random = np.random.default_rng(0)
    hard = random.integers(2, size=(8000, 1)).astype(float)
    predicted = random.uniform(4, 6, 8000)
    actual = (np.sqrt(predicted) + random.normal(0, 0.2 + 0.4 * hard[:, 0])) ** 2
    interval = ConformalInterval.fit(predicted[:4000], hard[:4000], actual[:4000], np.ones(4000))
    low, high = interval.bounds(predicted[4000:], hard[4000:]).T
    inside = (low <= actual[4000:]) & (actual[4000:] <= high)
    for level in (0, 1):
        assert inside[hard[4000:, 0] == level].mean() == pytest.approx(0.95, abs=0.025)
