import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.analysis.label import describe_label
from core.analysis.label.answer import answer_label, answer_labels, read_label
from core.analysis.label.edits import edit_label
from core.errors import InputError
from core.vocabulary.shelves import resolve_shelf

ICE_CREAM = "cream, skim milk, sugar, egg yolks, vanilla extract, guar gum"
CHOCOLATE = "sugar, cocoa butter, cocoa mass, milk powder, soy lecithin, vanilla"
CEREAL = "Whole grain oats, corn starch, sugar, salt, tripotassium phosphate"


def ids(models, *names):
    return [models.substances.resolve(name).id for name in names]


def flagged(answer):
    return [fit.substance.id for fit in answer.unexpected]


@pytest.mark.parametrize(
    ("text", "shelf", "aisle_of"),
    [
        (ICE_CREAM, "ice cream & frozen yogurt", "pizza"),
        ("pasteurized milk, cheese culture, salt, enzymes", "cheese", "yogurt"),
        ("durum wheat semolina, niacin, iron, folic acid", "pasta by shape & type", "rice"),
        ("carbonated water, sugar, caramel color, phosphoric acid, caffeine", "soda", "water"),
        ("wheat flour, water, yeast, salt, calcium propionate", "breads & buns", "breads & buns"),
    ],
)
def test_everyday_labels(models, text, shelf, aisle_of):
    answer = answer_label(text, models)
    assert answer.shelves[0].name == shelf
    assert answer.aisles[0].name == resolve_shelf(aisle_of).aisle
    assert sum(each.probability for each in answer.aisles) == pytest.approx(1, abs=1e-4)
    assert answer.plausibility > 0.9
    assert not answer.unexpected


def test_a_jumble_is_implausible(models):
    answer = answer_label("tuna, marshmallows, gum base, sauerkraut, coffee, pork, hops", models)
    assert answer.plausibility < 0.1


@pytest.mark.parametrize(
    ("text", "stranger"),
    [
        (ICE_CREAM, "anchovies"),
        (CHOCOLATE, "sodium nitrite"),
        (CHOCOLATE, "ethylene oxide"),
        (CEREAL, "sardines"),
    ],
)
def test_only_the_stranger_is_flagged(models, text, stranger):
    assert flagged(answer_label(f"{text}, {stranger}", models)) == ids(models, stranger)


@pytest.mark.parametrize(
    ("extra", "verdict"),
    [
        ("", "plausible"),
        (", zorblax", "not fully judged"),
        (", melamine", "unexpected ingredient"),
        (", anchovies", "unexpected ingredient"),
    ],
)
def test_a_label_is_plausible_only_if_all_of_it_is(models, extra, verdict):
    answer = answer_label(CHOCOLATE + extra, models)
    assert answer.verdict == verdict
    assert ("plausible" in describe_label.plausibility(answer)) == (verdict == "plausible")
    assert (answer.plausibility is None) == (extra == ", melamine")


@pytest.mark.parametrize("text", [ICE_CREAM, "potatoes, salt"])
def test_the_worst_fit_is_named_even_without_a_flag(models, text):
    answer = answer_label(text, models)
    assert answer.worst_fit.times == min(fit.times for fit in answer.fits)
    assert f"The worst fit is {answer.worst_fit.substance.name}" in describe_label.flags(answer)[0]


def test_what_is_reported_and_never_declared_is_flagged_even_in_a_short_list(models):
    answer = answer_label("paprika, Sudan I", models)
    assert flagged(answer) == ids(models, "Sudan I")
    assert "Declared on no US label" in describe_label.flags(answer)[0]
    assert answer.plausibility is None


def test_traces_and_unknown_items_change_no_prediction(models):
    plain = answer_label(CHOCOLATE, models)
    noisy = answer_label(f"{CHOCOLATE}, zorblax. May contain fish.", models)
    assert (noisy.shelves, noisy.fits) == (plain.shelves, plain.fits)
    assert describe_label.not_judged(noisy) == "The predictions leave out zorblax."


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("asdf qwer, zxcv", "No ingredient is recognised"),
        ("The meeting is on Tuesday, bring a laptop.", "No ingredient is recognised"),
        ("May contain peanuts.", "No ingredient is recognised"),
        ("...", "No ingredient is recognised"),
        ("salt, zorblax, quuxite, flimflam", "Only 1 of 4"),
        ("Salmonella, Sudan I", "US labels list none"),
    ],
)
def test_abstention(models, text, reason):
    answer = answer_label(text, models)
    assert reason in answer.reason
    assert (answer.status, answer.shelves, answer.plausibility) == ("abstained", (), None)


@pytest.mark.parametrize("text", ["", " \n", "salt\x00", "<p>salt</p>", "salt, " * 4000])
def test_bad_input(models, text):
    with pytest.raises(InputError):
        answer_label(text, models)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.lists(st.sampled_from([ICE_CREAM, f"{CHOCOLATE}, tuna", "salt", "zorblax"]), max_size=6))
def test_a_batch_answers_as_single_labels_do(models, texts):
    answers = answer_labels([read_label(text, models) for text in texts], models)
    for text, answer in zip(texts, answers, strict=True):
        alone = answer_label(text, models)
        assert (answer.reason, flagged(answer)) == (alone.reason, flagged(alone))
        assert answer.plausibility == pytest.approx(alone.plausibility, abs=1e-4)
        assert answer.by_shelf == pytest.approx(alone.by_shelf, abs=1e-4)


@pytest.mark.parametrize(
    ("remove", "add", "expected"),
    [
        (["salt"], [], "sugar, chocolate (sugar, cocoa butter)"),
        (["chocolate"], [], "sugar, salt"),
        ([], ["honey"], "sugar, chocolate (sugar, cocoa butter), salt, honey"),
        (["sugar"], ["honey", "oats"], "honey, chocolate (honey, cocoa butter), salt, oats"),
        (["chocolate", "cocoa butter"], ["oats", "honey"], "sugar, oats, salt, honey"),
        (["salt", "salt"], ["oats"], "sugar, chocolate (sugar, cocoa butter), oats"),
    ],
)
def test_edits(models, remove, add, expected):
    label = read_label("sugar, chocolate (sugar, cocoa butter), salt", models)
    edited = edit_label(label, models.substances, remove=remove, add=add)
    wanted = read_label(expected, models).mentions()
    assert [each.substance for each in edited.mentions()] == [each.substance for each in wanted]


@pytest.mark.parametrize(
    ("edit", "message"),
    [({"remove": ["tuna"]}, "does not list"), ({"add": ["aspartamme"]}, "did you mean aspartame")],
)
def test_bad_edits(models, edit, message):
    with pytest.raises(InputError, match=message):
        edit_label(read_label(ICE_CREAM, models), models.substances, **edit)


@pytest.mark.parametrize(
    ("ratio", "text"),
    [
        (1234.0, "1,200 times as likely"),
        (0.5, "0.5 times as likely"),
        (0.0081, "1/120 as likely"),
        (1e-9, "under 1/10,000 as likely"),
    ],
)
def test_ratios_in_words(ratio, text):
    assert describe_label.times(ratio) == text
