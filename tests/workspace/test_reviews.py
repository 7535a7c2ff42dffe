from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa

from core.analysis.observations.catalogue import catalogue
from core.analysis.reviews.verdicts import Verdicts
from core.errors import RoleError
from core.vocabulary.places import Place
from core.vocabulary.query import Query
from core.vocabulary.substances import Substance, Substances
from core.workspace.access.users import Role, User
from core.workspace.observations.store import Observations
from core.workspace.reviews.store import NamedSubstance, Prediction, Reviews

DYE = Substance("dye", "red dye", cas="842-07-9")
VOCABULARY = Substances([DYE, Substance("lead", "lead")])
HONEY, CANDY = Place("food", "honey"), Place("shelf", "candy")
KNOWN = NamedSubstance.of(DYE)


def predicted(substance=KNOWN, place=HONEY):
    return Prediction(substance, place, "places", 0.1 + 0.2, 7, 0, "v1")


def store(database, name="ann", role=Role.REVIEWER):
    return Reviews(database.as_user(User(name, frozenset([role]))))


def read(database, substances):
    return Verdicts(database, catalogue(database, substances))


def said(panels):
    return {key: [(each.author, each.verdict) for each in panel] for key, panel in panels.items()}


def test_a_verdict_keeps_the_prediction_as_it_stood(database):
    new = predicted(NamedSubstance("XJ'); --", "A dye."), CANDY)
    entries = [store(database).record(each, "unsure", "Zoë’s") for each in (predicted(), new)]
    assert Reviews(database).every() == entries
    assert [each.prediction for each in entries] == [predicted(), new]
    assert Reviews(database).places() == ["candy", "honey"]
    assert Observations(database).substances() == []


def test_each_experts_last_word_stands_and_nothing_is_destroyed(database):
    for name, verdict in [
        ("ann", "plausible"),
        ("bo", "unsure"),
        ("cy", "unsure"),
        ("ann", "implausible"),
        ("cy", "withdrawn"),
    ]:
        store(database, name).record(predicted(), verdict, "why")
    verdicts, standing = read(database, VOCABULARY), [("bo", "unsure"), ("ann", "implausible")]
    assert said(verdicts.of_substance(Query("842-07-9"))) == {HONEY: standing}
    assert said(verdicts.of_place(HONEY)) == {"dye": standing}
    assert verdicts.of_place(Place("shelf", "honey")) == verdicts.of_substance(Query("lead")) == {}
    assert len(verdicts.entries()) == 5


def test_clicks_that_arrive_together_record_once(database):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: store(database).record(predicted(), "unsure", "why"), range(4)))
    assert len(Reviews(database).every()) == 1
    store(database).record(predicted(), "withdrawn", "a slip")
    assert store(database).record(predicted(), "unsure", "why").id == 3


@pytest.mark.parametrize("role", [Role.VIEWER, Role.ANALYST])
def test_only_a_reviewer_gives_a_verdict(database, role):
    with pytest.raises(RoleError):
        store(database, role=role).record(predicted(), "plausible", "why")
    assert Reviews(database).every() == []


@pytest.mark.parametrize(
    ("stored", "current"),
    [
        (KNOWN, Substance("other-id", "red dye")),
        (KNOWN, Substance("other-id", "Solvent Red", synonyms=("red dye",))),
        (KNOWN, Substance("dye", "Solvent Red")),
        (KNOWN, Substance("other-id", "Solvent Red", cas="842-07-9")),
        (NamedSubstance("XJ 900", "A dye."), Substance("xj", "Solvent Red", synonyms=("XJ-900",))),
    ],
)
def test_a_changed_vocabulary_orphans_no_review(database, stored, current):
    store(database).record(predicted(stored), "plausible", "why")
    verdicts = read(database, Substances([Substance("lead", "lead"), current]))
    assert list(verdicts.of_substance(Query(current.name))) == [HONEY]
    assert list(verdicts.of_place(HONEY)) == [current.id]


def test_a_dropped_substance_and_a_learnt_food_keep_their_reviews(database):
    store(database).record(predicted(place=Place("food", "prawns")), "plausible", "why")
    verdicts, shrimp = read(database, Substances([])), Place("food", "shrimp")
    assert list(verdicts.of_substance(Query("Red Dye"))) == [shrimp]
    assert len(verdicts.of_place(shrimp)) == 1


def test_of_two_substances_that_became_one_the_later_verdict_stands(database):
    store(database).record(predicted(), "plausible", "why")
    store(database).record(predicted(NamedSubstance("scarlet")), "implausible", "why")
    merged = Substances([Substance("dye", "red dye", synonyms=("scarlet",))])
    assert said(read(database, merged).of_place(HONEY)) == {"dye": [("ann", "implausible")]}


def test_an_answer_never_reads_the_whole_table(new_database):
    database, plans = new_database("sqlite"), []
    store(database).record(predicted(), "plausible", "why")

    @sa.event.listens_for(database.backend.engine, "before_cursor_execute")
    def explain(connection, cursor, statement, parameters, *_):
        if "reviews" in statement:
            plans.extend(
                r[3] for r in cursor.execute(f"EXPLAIN QUERY PLAN {statement}", parameters)
            )

    verdicts = read(database, VOCABULARY)
    assert verdicts.of_place(HONEY)
    assert verdicts.of_substance(Query("red dye"))
    assert {step.split()[0] for step in plans if " reviews " in f"{step} "} == {"SEARCH"}
