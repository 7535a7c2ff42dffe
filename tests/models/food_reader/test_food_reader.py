import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from core.models.common.fitting import TrainingOptions
from core.models.food_confidence.model import FoodConfidence
from core.models.food_reader.features import FeatureEncoder, stacked
from core.models.food_reader.mentions import parse_name
from core.models.food_reader.model import SURE, FoodReader
from core.models.food_reader.records import foods_of_records
from core.models.food_reader.spelling import Speller
from core.models.food_reader.train.fit import TorchReader
from core.models.food_reader.train.step import fit_reader, training_targets
from core.vocabulary.foods import FOODS


@pytest.fixture(scope="module")
def reader(models):
    return models.model(FoodReader.load)


@pytest.fixture
def read(reader, models):
    estimator = models.model(FoodConfidence.load)
    return lambda name: reader.read([name], models.substances, estimator=estimator)[0]


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("OIL OLIVE EXTRA VIRGIN", "olive oil"),
        ("Oil, palm", "palm oil"),
        ("PEPPER RED BELL FLAKES", "sweet pepper (dried)"),
        ("Peppers (other than sweet)", "chilli pepper"),
        ("fresh Thai peppers", "chilli pepper (fresh)"),
        ("chicken-free strips", "meat substitute"),
        ("vegan prawns", "meat substitute"),
        ("cumin and peanut blend", "cumin and peanut"),
        ("BAG PAPER 25KG FOR FLOUR", "packaging (paper)"),
        ("coffee cups", "packaging"),
        ("Tuna steaks", "tuna"),
        ("lamb rump", "lamb"),
        ("pork sirloin", "pork"),
        ("rump steak", "beef"),
        ("rubber duck", "not a food"),
        ("TOTAL", "not a food"),
        ("cooked rice", "rice (cooked)"),
        ("pasteurised egg", "egg (pasteurised)"),
        ("Roggenmehl Type 1150", "rye flour"),
        ("SMP MED HEAT 25KG", "skimmed milk powder"),
        ("COCOA BUTTER DEOD", "cocoa butter"),
        ("Graines de pavot bleu", "poppy seed"),
        ("Comino molido", "cumin powder"),
        ("CHKN BRST CKD DICED 12MM IQF", "chicken (cooked, frozen)"),
        ("FLAV STRAWBERRY NI LIQ", "flavouring"),
        ("CALCIUM CARBONATE E170", "calcium carbonate"),
        ("SALT PDV", "salt"),
        ("PARMIGIANO REGG DOP GRATED", "cheese"),
        ("Penaeus monodon", "shrimp"),
        ("tuna in olive oil", "tuna"),
        ("biscuits with dried fruit", "biscuit"),
        ("dried sea cucumber", "sea cucumber (dried)"),
        ("Chinese gooseberries", "kiwi"),
        ("orange pekoe", "black tea"),
        ("lemon peel", "lemon"),
        ("Pink peppercorns, whole", "pink pepper"),
    ],
)
def test_names_as_buyers_write_them(read, name, meant):
    assert read(name).name == meant


@pytest.mark.parametrize(
    ("name", "food", "origins"),
    [
        ("Hazelnuts Turkey", "hazelnut", ("Türkiye",)),
        ("cumin from Turkey", "cumin", ("Türkiye",)),
        ("Almendras España", "almond", ("Spain",)),
        ("turkey breast", "turkey", ()),
        ("turkey sandwich", "sandwich", ()),
        ("Brazil nuts", "brazil-nut", ()),
    ],
)
def test_a_country_is_told_from_a_food(read, name, food, origins):
    assert (read(name).food.id, read(name).origins) == (food, origins)


@pytest.mark.parametrize(
    ("name", "term"),
    [
        ("dried figs", "Dried figs"),
        ("nectarines", "Nectarines"),
        ("beef liver", "Beef liver"),
        ("EVOO 5L", "Olive oil, virgin or extra-virgin"),
        ("frozen skipjack tuna", "Tuna, skipjack"),
    ],
)
def test_the_term_is_the_narrowest_that_the_name_supports(reader, read, name, term):
    assert reader.catalogue.terms[read(name).terms[0]].name == term


def test_every_food_is_read_from_its_own_name_without_a_question(reader):
    assert [each.food for each in reader.read([food.name for food in FOODS])] == list(FOODS)


@pytest.mark.parametrize("name", ["", "qwxzt vbnmk", "XB-4471", "turmerik", "?!"])
def test_no_food_is_assumed_when_unsure(read, name):
    assert not read(name).foods


def test_a_records_category_settles_an_ambiguous_name(reader):
    categories = ["herbs and spices", "fish and fish products", None]
    foods = foods_of_records(reader, [["pepper"], ["qzx fillets"], ["qzx", "sesame"]], categories)
    assert [food.id for food in foods] == ["black-pepper", "other-fish", "sesame"]


_WORDS = st.sampled_from(["oil", "Turkey", "and", "milk", "E330", "25kg", "bag", "free", "(", "é"])


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.lists(_WORDS | st.text(max_size=8), max_size=40).map(" ".join), max_size=3))
def test_any_text_is_read_alike_alone_and_in_a_batch(reader, names):
    for name, reading in zip(names, reader.read(names), strict=True):
        assert reading.name == reader.read([name])[0].name
        assert reading.sure == (reading.confidence >= SURE)
        assert len(reading.terms) == len(reading.foods)
        assert len(reading.alternatives) <= 3
        assert reading.sure or not reading.foods


def test_the_exported_network_computes_what_was_trained(reader):
    speller, encoder = Speller(reader.lexicon), FeatureEncoder(reader.lexicon, {"milk": 1})
    names = ("milk chocolate biscuit", "qzx olive 5")
    batch = stacked([encoder.encode(parse_name(name, reader.lexicon, speller)) for name in names])
    network = TorchReader(2, batch.tokens.shape[-1], batch.candidates.shape[-1]).eval()
    expected = network([torch.as_tensor(getattr(batch, field)) for field in batch.__slots__])
    np.testing.assert_allclose(network.exported().logits(batch), expected.detach(), atol=1e-5)


def test_training_on_generated_names_learns_to_pick_a_mention(reader):
    targets = training_targets(reader.lexicon, [], 1500, seed=0)
    trained = fit_reader(reader.catalogue, reader.lexicon, targets, TrainingOptions())
    (ranked,) = trained.rank([("olive oil", None)])
    assert ranked.guesses[0][0].label == "olive-oil"
    assert ranked.unknown < 0.1
