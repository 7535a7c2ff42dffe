# ruff: noqa: E501
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import InputError
from core.vocabulary.label.parser import MAX_STATEMENT, parse_label
from core.vocabulary.label.sentences import MAX_DEPTH
from core.vocabulary.substances import Substance, Substances

PLAIN = """water,sugar,salt,milk,pectin,carrageenan,tomato,onion,vanilla extract,flour,apple,oat,honey,
peanut,sesame,cream,butter,potato,vegetable oil,sunflower oil,corn oil,canola oil,corn,enriched flour,
wheat flour,niacin,iron,yeast,rice,BHT,carrot,sea salt,soybean oil,palm oil,palm kernel oil,garlic,
garlic oil,olive oil,natural flavor,artificial flavor,soy lecithin,lecithin,soy,wheat,cocoa,bacon,
sodium nitrite,potassium sorbate,sodium benzoate,xanthan gum,guar gum,gum,caramel,caramel color,
artificial color,annatto,potato starch,corn starch,modified corn starch,disodium inosinate,egg,
disodium guanylate,vitamin A,vitamin D3,vitamin B1,thiamine mononitrate,apple juice,sulphites,
half and half,milk chocolate,chocolate,Lactobacillus acidophilus,silicon dioxide,jalapeno,almond"""
NAMED = {
    "citric acid": ("E330",),
    "propylene glycol": ("propane-1,2-diol",),
    "diphosphates": ("E450",),
    "sodium carbonates": ("E500",),
    "tartrazine": ("E102", "Yellow 5"),
    "sunset yellow": ("E110", "Yellow 6"),
    "allura red": ("E129", "Red 40"),
    "brilliant blue": ("E133", "Blue 1"),
    "ascorbic acid": ("E300", "vitamin C"),
    "mono- and diglycerides": ("E471",),
    "calcium hydroxide": (),
    "sheep's milk": (),
    "cow's milk": (),
    "1,3-butanediol": (),
}
NAMES = [name.strip() for name in PLAIN.split(",")]
SUBSTANCES = Substances(
    [
        Substance(name.lower().replace(" ", "-"), name, synonyms)
        for name, synonyms in (dict.fromkeys(NAMES, ()) | NAMED).items()
    ]
)


def show(ingredients):
    """Write `a (12) [b, c]` for 12% of a with parts b and c, and `?d` for an unrecognised d."""
    return ", ".join(
        (each.substance.name if each.substance else f"?{each.text}")
        + (f" ({each.percent:g})" if each.percent is not None else "")
        + (f" [{show(each.parts)}]" if each.parts else "")
        for each in ingredients
    )


def table(text):
    return [tuple(line.split(" => ")) for line in text.strip().splitlines() if line]


READINGS = table("""
sugar, vitamins (C, niacin, E) => sugar, ascorbic acid, niacin, ?vitamin e
vitamin C, iron, K, salt => ascorbic acid, iron, ?vitamin k, salt
Wheat flour contains Gluten (iron, niacin), water => wheat flour [iron, niacin], water
butter containing milk, salt => butter, salt
sugar, tartrazine (E110) => sugar, tartrazine [sunset yellow]
annatto E129, salt => annatto [allura red], salt
colours (E102 E110 E129), salt => tartrazine, sunset yellow, allura red, salt
E102/E110 => tartrazine, sunset yellow
Water, acid (citric acid) => water, citric acid
Rice, salt. Contains no milk, eggs or peanuts. => rice, salt
Rice, salt. Free from wheat, milk and soy. => rice, salt
Rice. No artificial colours, flavours or preservatives. => rice
Rice, salt. For allergens, including cereals containing gluten, see ingredients in bold. => rice, salt
WATER, SUGAR, CONTAINS 2% OR LESS OF: SALT, CITRIC ACID. => water, sugar, salt, citric acid
Milk, less than 0.5% of each of the following: pectin and carrageenan => milk, pectin, carrageenan
milk contains 2% or less of salt, sugar => milk, salt, sugar
milk. Contains two percent or less of the following ingredients: salt => milk, salt
milk, and less than 2% of salt => milk, salt
milk, <2% of: salt => milk, salt
milk, contains less than .5% of salt => milk, salt
milk, 2 % or less of each: salt => milk, salt
milk, contains 2% or less salt => milk, salt
milk, less than 1/10 of 1% sodium benzoate as a preservative => milk, sodium benzoate
salt, not more than 2% silicon dioxide added to prevent caking => salt, silicon dioxide
Red 40,2% or less of salt => allura red, salt

tomatoes 82,5%, onion 4,5 %, salt => tomato (82.5), onion (4.5), salt
tomatoes (82.5%), 10% onion, salt => tomato (82.5), onion (10), salt
butter (milk) 12%, sugar => butter (12), sugar
chocolate 20% (sugar, cocoa 40%) => chocolate (20) [sugar, cocoa (40)]
salt 500% => salt
water, propane-1,2-diol, vanilla extract => water, propylene glycol, vanilla extract
water,1,3-butanediol,salt => water, 1,3-butanediol, salt
water, vitamin C 1,000 mg, salt => water, ascorbic acid, salt

flour, raising agents (E450i, E500(ii)), salt => flour, diphosphates, sodium carbonates, salt
sugar, colour (102, 110), acidity regulator (INS 330) => sugar, tartrazine, sunset yellow, citric acid
sugar, colours: 102,110, emulsifier 471 => sugar, tartrazine, sunset yellow, mono- and diglycerides
sugar, 102, salt => sugar, salt
apple, antioxidant: ascorbic acid E300 => apple, ascorbic acid
apple, antioxidant (E300 ascorbic acid) => apple, ascorbic acid
apple, preservatives sodium benzoate and potassium sorbate => apple, sodium benzoate, potassium sorbate
soy lecithin (emulsifier), annatto [color] => soy lecithin, annatto
soy lecithin, an emulsifier, salt => soy lecithin, salt
soy lecithin-an emulsifier, annatto color => soy lecithin, annatto
sugar, artificial color => sugar, artificial color
sugar, artificial color (including FD&C Red 40) => sugar, allura red
caramel, colour (caramel) => caramel, caramel color
caramel (color), caramel color => caramel color, caramel color
sugar, FD&C Red No. 40, Yellow #5, Blue 1 Lake => sugar, allura red, tartrazine, brilliant blue
yellow 5 & 6, salt => tartrazine, sunset yellow, salt
FD&C yellow #5, #6 => tartrazine, sunset yellow
milk, vitamins A & D3 => milk, vitamin A, vitamin D3
milk, vitamins (A, C) => milk, vitamin A, ascorbic acid

CREAM, SALT. CONTAINS: MILK. => cream, salt
flour, sugar. Contains wheat, milk and soy ingredients. => flour, sugar
flour. Contains: tree nuts (almonds), egg => flour
natural flavor (contains milk), salt => natural flavor, salt
apple (contains sulphites) => apple [sulphites]
Contains: milk, sugar => milk, sugar
Contains milk => milk
Ingredients: contains milk => milk

potatoes, vegetable oil (sunflower, corn and/or canola), salt => potato, vegetable oil [sunflower oil, corn oil, canola oil], salt
vegetable oil (contains one or more of the following: corn, soybean) => vegetable oil [corn oil, soybean oil]
vegetable oil (may contain canola or corn oil) => vegetable oil [canola oil, corn oil]
vegetable (soybean) oil, salt => vegetable oil [soybean oil], salt
potatoes, sunflower, corn and/or canola oil => potato, sunflower oil, corn oil, canola oil
corn, canola &/or sunflower oil => corn, canola oil, sunflower oil
palm and palm kernel oils => palm oil, palm kernel oil
sheep's and cow's milk, cocoa and milk => sheep's milk, cow's milk, cocoa, milk
garlic and olive oil => garlic, olive oil
natural and artificial flavors => natural flavor, artificial flavor
corn and potato starch => corn starch, potato starch
gums (xanthan, guar) => gum [xanthan gum, guar gum]
lecithin (soy) => lecithin [soy lecithin]
chocolate (milk) => chocolate
disodium inosinate & guanylate => disodium inosinate, disodium guanylate
half & half, mono & diglycerides => half and half, mono- and diglycerides
rice, BHT (to preserve freshness), mono- and diglycerides => rice, BHT, mono- and diglycerides
potassium sorbate to preserve freshness and flavor and salt => potassium sorbate, salt
rice. Freshness preserved by BHT. => rice, BHT
rice. BHT added to packaging material to help preserve freshness => rice, BHT

ENRICHED FLOUR (WHEAT FLOUR, NIACIN, IRON, SUGAR, YEAST => enriched flour [wheat flour, niacin, iron, sugar, yeast]
sugar), salt], water => sugar, salt, water
chocolate {sugar; butter [cream, salt)}, rice => chocolate [sugar, butter [cream, salt]], rice
butter (cream, salt) sugar => butter [cream, salt], sugar
ascorbic acid (vitamin C), Yellow 5 (tartrazine) => ascorbic acid, tartrazine
thiamine mononitrate (vitamin B1), vitamin B1 (thiamine mononitrate) => thiamine mononitrate, thiamine mononitrate
sour salt (E330) => citric acid
moon cheese (milk, salt), blorp => ?moon cheese [milk, salt], ?blorp

CRUST: WHEAT FLOUR, WATER. FILLING: APPLES, SUGAR. => wheat flour, water, apple, sugar
Filling ingredients: apples, sugar => apple, sugar
bacon cured with: water, sodium nitrite => bacon, water, sodium nitrite
bacon (cured with water, salt) => bacon [water, salt]
potassium sorbate: preservative, salt => potassium sorbate, salt
Ingredients: organic carrots*, sea salt. *Certified organic => carrot, sea salt
*Non-GMO corn, *organic sugar, salt *adds a trivial amount of fat => corn, sugar, salt
fair trade cocoa†, sugar. †Grown by small farmers, with care. => cocoa, sugar
sugar, salt. No artificial colors or preservatives. Gluten free. => sugar, salt
cocoa (processed with alkali), apple juice from concentrate => cocoa, apple juice
diced roasted carrots, almond pieces, JALAPEÑOS => carrot, almond, jalapeno
garlic (China), honey. Product of Canada. => garlic, honey
garlic1, sugar2 => garlic, sugar
Made from: milk, yeast (from corn), sugar made from corn => milk, yeast, sugar
corn, a trace of lime, traces of honey, salt => corn, calcium hydroxide, honey, salt
corn (treated with lime), salt => corn [calcium hydroxide], salt
corn starch - modified => modified corn starch
milk, L. acidophilus. Salt => milk, Lactobacillus acidophilus, salt
sodium nitrate, 砂糖 => ?sodium nitrate, ?砂糖
""")


@pytest.mark.parametrize(("statement", "reading"), READINGS)
def test_reading(statement, reading):
    label = parse_label(statement, SUBSTANCES)
    assert (show(label.ingredients), label.traces) == (reading, ())


@pytest.mark.parametrize(
    ("statement", "reading"),
    [
        ("milk\nchocolate\r\nsea salt", "milk, chocolate, sea salt"),
        ("sugar, wheat\nflour, carra-\ngeenan,\nsalt", "sugar, wheat flour, carrageenan, salt"),
        ("CRUST: flour, water\nFILLING: apples", "flour, water, apple"),
        ("cream, salt\nContains: milk", "cream, salt"),
        ("oats, honey\n*from our own hives", "oat, honey"),
        ("oats, contains 2% or\nless of: salt", "oat, salt"),
        ("\N{BULLET} oats \N{BULLET} honey", "oat, honey"),
        ("oats,honey,sea\nsalt", "oat, honey, sea salt"),
        ("oats\nhoney\nContains: milk, egg, soy", "oat, honey"),
        ("- oats\n- honey", "oat, honey"),
    ],
)
def test_line_breaks(statement, reading):
    assert show(parse_label(statement, SUBSTANCES).ingredients) == reading


@pytest.mark.parametrize(
    "advice",
    [
        ". May contain traces of peanuts and sesame.",
        ", may contain: peanuts, sesame",
        "\nMay also contain peanuts or sesame",
        " (may contain trace amounts of peanuts, sesame)",
        ". Traces of peanuts, sesame",
        ". Contains traces of peanuts & sesame.",
        ". Contains: milk. May contain peanuts. May contain sesame.",
        ". Made in a facility that also processes peanuts and sesame.",
        ". Manufactured on shared equipment with peanuts, sesame.",
        ". May contain one or more of the following: peanuts, sesame.",
    ],
)
def test_traces_are_not_ingredients(advice):
    label = parse_label("oats, honey" + advice, SUBSTANCES)
    assert (show(label.ingredients), show(label.traces)) == ("oat, honey", "peanut, sesame")
    assert [substance.name for substance in label.substances()] == ["oat", "honey"]


def test_substances_are_distinct_and_unrecognised_mentions_count():
    label = parse_label("blorp (salt, sugar), salt", SUBSTANCES)
    assert [substance.name for substance in label.substances()] == ["salt", "sugar"]
    assert label.recognised == 0.75


@pytest.mark.parametrize("statement", ["", " \n", "(((", "., ;:", "2%", "Ingredients:"])
def test_no_words_give_an_empty_label(statement):
    label = parse_label(statement, SUBSTANCES)
    assert (label.ingredients, label.recognised) == ((), 0)


def test_the_limit_is_stated():
    statement = "salt," * (MAX_STATEMENT // 5)
    assert len(parse_label(statement, SUBSTANCES).ingredients) == MAX_STATEMENT // 5
    with pytest.raises(InputError, match="20,000"):
        parse_label(statement + " ", SUBSTANCES)


def depth(ingredients):
    return max((1 + depth(each.parts) for each in ingredients), default=0)


@pytest.mark.parametrize("closing", ["", ")" * 2000])
def test_deep_brackets_are_flattened_and_lose_nothing(closing):
    label = parse_label("salt(oat," * 2000 + "honey" + closing[:1990], SUBSTANCES)
    assert len(label.mentions()) == 4001
    assert depth(label.ingredients) <= MAX_DEPTH + 2


SIMPLE = st.sampled_from(["water", "sugar", "sea salt", "pectin", "honey", "yeast", "citric acid"])
TREES = st.recursive(
    st.lists(SIMPLE, min_size=2, max_size=4).map(", ".join),
    lambda inner: st.lists(inner.map("butter [{}]".format) | SIMPLE, min_size=2, max_size=3).map(
        ", ".join
    ),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None)
@given(TREES, st.sampled_from(["()", "[]", "{}"]), st.sampled_from([", ", ",", " ; ", ",\n"]))
def test_a_written_tree_reads_back(tree, brackets, separator):
    statement = tree.translate(str.maketrans("[]", brackets)).replace(", ", separator).upper()
    assert show(parse_label(statement, SUBSTANCES).ingredients) == tree


PIECES = [*"()[],.:;*%&/-#\n 12", "and", "or", "salt", "oil", "may contain", "color", "e", "with"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_gives_well_formed_mentions(text):
    for mention in parse_label(text, SUBSTANCES).mentions():
        assert any(map(str.isalpha, mention.text))
        assert mention.text.isprintable()
        assert not set(mention.text) & set("()[]{}*%:")
        assert mention.percent is None or 0 <= mention.percent <= 100
