import copy
import dataclasses
import sqlite3

import numpy as np
import pytest

from core.analysis.analyst import Analyst
from core.analysis.food import answer_food
from core.analysis.incidents.browsing import browse, remarks
from core.analysis.substance.evidence import history
from core.analysis.substance.landscape import map_points
from core.analysis.substance.replay import replay, replayable
from core.errors import EncoderError, InputError, WorkspaceError
from core.sources.tables import Choices, OpenQuestionsError
from core.vocabulary.places import FOOD_POSITION

EXPORT = "reference,subject,date,notifying_country"
OWN = "reference,date,hazard,product,origin,status"
NEW = "zorbamycin"


class NoEncoder:
    def encode(self, texts):
        raise EncoderError("No encoder.")


class FixedEncoder:
    def __init__(self, models):
        self.vector = models.text_embeddings[models.substances.position("chloramphenicol")]

    def encode(self, texts):
        return np.tile(self.vector, (len(texts), 1))


@pytest.fixture
def analyst(models):
    return Analyst(models, encoder=FixedEncoder(models))


def add(analyst, *lines, repeats=None):
    importer, data = analyst.importer, "\n".join(lines).encode()
    return importer.commit(importer.preview_file(data, "file.csv", repeats={None: repeats}))


def counts(report):
    return report.added, report.updated, report.unchanged


def extra(analyst, name):
    """The incidents that imports add to a substance, by food."""
    before = analyst.shipped.substances.resolve(name)
    shipped = (
        before and analyst.shipped.records.reported[analyst.shipped.substances.position(before.id)]
    )

    added = {
        food.id: food.reported - (shipped[FOOD_POSITION[food.id]] if before else 0)
        for food in analyst.substance(name).foods
    }
    return {food: count for food, count in added.items() if count}


def test_without_imports_the_models_are_the_shipped_ones_and_no_file_is_made(analyst, models, home):
    analyst.importer.preview_file(f"{OWN}\na,2025-02-01,{NEW},honey".encode(), "file.csv")
    assert analyst.models is models
    assert not home.exists()


def test_a_namesake_is_not_counted_for_the_food_in_its_name(analyst):
    add(analyst, OWN, "a,2025-02-01,cadmium,dried sea cucumber")
    assert extra(analyst, "cadmium") == {"sea-cucumber": 1}


def test_an_import_changes_answers_in_another_process_at_once(analyst, models):
    other = Analyst(models, encoder=NoEncoder())
    before = {food.id: food.probability for food in other.substance("melamine").foods}
    add(analyst, EXPORT, "2025.001,Melamine in cumin from Peru,03-04-2025,Italy")
    answer = other.substance("melamine")
    assert extra(other, "melamine") == {"cumin": 1}
    assert next(food for food in answer.foods if food.id == "cumin").probability > before["cumin"]
    past = history(answer.subject, other.models.records)
    assert (answer.cutoff, past.references["cumin"][0]) == ("2025-04-03", "2025.0010")
    assert "Peru" in past.origins
    assert other.models is other.models


def test_the_shipped_period_is_evidence_but_is_not_counted_again(analyst):
    report = add(analyst, EXPORT, "2024.9000,Melamine in cumin,31-12-2024,Italy")
    assert analyst.models is analyst.shipped
    assert "kept as evidence" in " ".join(remarks(report, analyst.shipped))
    [found] = browse("2024.9000", analyst.shipped, analyst.incidents)
    assert found.not_counted == "in the period of the shipped counts"


def test_revision_withdrawal_and_their_undoing(analyst):
    add(analyst, OWN, "a,2025-02-01,melamine,cumin")
    revision = add(analyst, OWN, "a,2025-02-01,melamine,honey", repeats="revision")
    assert (counts(revision), extra(analyst, "melamine")) == ((0, 1, 0), {"honey": 1})
    withdrawal = add(analyst, OWN, "a,2025-02-01,melamine,honey,,Withdrawn", repeats="revision")
    assert counts(add(analyst, OWN, "a,2025-02-01,melamine,honey")) == (0, 0, 1)
    assert extra(analyst, "melamine") == {}
    for number in (withdrawal.number, revision.number):
        analyst.incidents.undo(number)
    assert extra(analyst, "melamine") == {"cumin": 1}
    with pytest.raises(InputError, match="no import number 9"):
        analyst.incidents.undo(9)


def test_a_layout_with_fewer_columns_takes_nothing_away(analyst):
    row = "2025.0010,Non-compliance in cumin,03-04-2025,Italy"
    add(analyst, f"{EXPORT},hazards", f"{row},melamine")
    assert counts(add(analyst, EXPORT, row, row.upper())) == (0, 0, 2)
    assert extra(analyst, "melamine") == {"cumin": 1}


def test_feed_and_utensils_count_for_no_food(analyst):
    def utensils():
        return history(analyst.identify("melamine"), analyst.models.records).not_food[
            "food contact"
        ]

    before = utensils()
    add(analyst, EXPORT, "2025.0010,Migration of melamine from bamboo cups,03-04-2025,Italy")
    assert (extra(analyst, "melamine"), utensils()) == ({}, before + 1)


def test_a_new_hazard_is_known_everywhere_without_the_encoder(analyst, models):
    report = add(analyst, OWN, f"a,2025-02-01,{NEW},honey", f"b,2025-02-02,{NEW.upper()},honey")
    other = Analyst(models, encoder=NoEncoder())
    assert report.new_hazards[0] == NEW
    assert other.substance(NEW).subject.status == "known"
    assert extra(other, NEW) == {"honey": 2}
    assert other.models.substances.suggest("zorbamicin")[0].name == NEW
    assert map_points(other.models, "UMAP").iloc[-1][["substance", "reported"]].tolist() == [NEW, 2]
    assert (
        len(other.models.ingredient_embeddings)
        == len(other.models.substances)
        == len(models.substances) + 1
    )
    assert replay(replayable(other.models)[0], other.models).running_loss
    assert other.observe(NEW, "honey").observations


def test_a_missing_encoder_stops_the_import_and_nothing_else(models):
    analyst = Analyst(models, encoder=NoEncoder())
    with pytest.raises(EncoderError):
        add(analyst, OWN, "a,2025-02-01,lead,honey", f"b,2025-02-01,{NEW},honey")
    assert (analyst.incidents.history(), analyst.models) == ([], models)


def test_a_failure_part_way_stores_nothing(analyst):
    add(analyst, OWN, "a,2025-02-01,melamine,cumin")
    connection = sqlite3.connect(analyst.database.location)
    connection.execute(
        "CREATE TRIGGER t BEFORE INSERT ON incident_listings BEGIN SELECT RAISE(ABORT, 'full'); END"
    )
    with pytest.raises(WorkspaceError, match="nothing was changed"):
        add(analyst, OWN, "b,2025-02-01,melamine,honey")
    assert connection.execute("SELECT count(*) FROM incidents").fetchone() == (1,)
    assert len(analyst.incidents.history()) == 1
    connection.close()


def test_a_stale_preview_is_worked_out_again(analyst):
    lines = OWN, "a,2025-02-01,melamine,cumin"
    preview = analyst.importer.preview_file("\n".join(lines).encode(), "file.csv")
    add(analyst, *lines)
    assert counts(analyst.importer.commit(preview)) == (0, 0, 1)


def test_retraining_orphans_nothing_and_counts_nothing_twice(analyst, models):
    add(analyst, EXPORT, "2025.0010,Melamine in cumin,03-04-2025,Italy")
    add(analyst, OWN, "a,2025-02-01,melamine,honey")
    later = copy.copy(models)
    later.manifest = dataclasses.replace(models.manifest, files={"new": "0"}, cutoff="2025-12-31")
    assert extra(Analyst(later, encoder=NoEncoder()), "melamine") == {"honey": 1}


@pytest.mark.parametrize(
    ("search", "references"),
    [
        ("", "ba"),
        ("E102", "a"),
        ("TURK swee", "a"),
        ("turkiye honey", ""),
        ("Turkey sweets", "a"),
        ("E102 from Turkey", "a"),
        ("Turkey honey", ""),
        ("%", "ba"),
        ("hon", "b"),
    ],
)
def test_searching(analyst, search, references):
    add(analyst, OWN, "a,2025-02-01,Yellow 5,sweets,Türkiye", "b,2025-02-02,lead,honey")
    found = browse(search, analyst.shipped, analyst.incidents)
    assert "".join(each.reference for each in found) == references


def test_a_new_hazard_and_a_new_food_reach_the_food_answer(analyst):
    add(analyst, OWN, f"a,2025-02-01,{NEW},honey", "b,2025-02-01,lead,quorvex 12")
    honey = answer_food("honey", None, analyst.models, analyst.encoder)
    assert [each.reported for each in honey.hazards if each.substance.name == NEW] == [1]
    assert answer_food("Quorvex 12", None, analyst.models, NoEncoder()).reading == "imported"


def test_an_export_imported_again_does_not_take_back_a_revision(analyst):
    old, new = (f"2025.0010,Melamine in {food},03-04-2025,Italy" for food in ("cumin", "honey"))
    add(analyst, EXPORT, old)
    with pytest.raises(InputError, match="may repeat or revise"):
        add(analyst, EXPORT, new, repeats="new")
    revision = add(analyst, EXPORT, new, repeats="revision")
    assert counts(add(analyst, EXPORT, old)) == (0, 0, 1)
    assert extra(analyst, "melamine") == {"honey": 1}
    analyst.incidents.undo(revision.number)
    assert extra(analyst, "melamine") == {"cumin": 1}


def test_own_incidents_are_not_passed_off_as_rasffs(analyst):
    add(analyst, OWN, "a,2025-06-01,melamine,cumin")
    add(analyst, EXPORT, "2025.0010,Melamine in cumin,03-04-2025,Italy")
    answer = analyst.food("cumin")
    [melamine] = [each for each in answer.hazards if each.substance.name == "melamine"]
    assert (answer.not_rasff, melamine.not_rasff, melamine.references[0]) == (1, 1, "2025.0010")
    assert "not RASFF" in melamine.why
    assert answer.coverage == (
        f"{analyst.shipped.cutoff}, plus imports (1 RASFF, 1 own; latest 2025-06-01)"
    )


def test_an_unknown_origin_is_a_question_whose_answer_is_remembered(analyst):
    importer, data = analyst.importer, f'{OWN}\na,2025-02-01,lead,cumin,"Turky, IN"'.encode()
    with pytest.raises(OpenQuestionsError, match="“Turky” is no known country") as asked:
        importer.preview_file(data, "a.csv")
    [question] = asked.value.account.open_questions
    assert next(iter(question.options)) == "Türkiye"
    choices = Choices(answers={question.key: "Türkiye"})
    importer.commit(importer.preview_file(data, "a.csv", choices))
    add(analyst, OWN, "b,2025-03-01,lead,honey,Turky")
    assert [x.origins for x in analyst.models.imported] == [("Türkiye",), ("India", "Türkiye")]


def test_an_answer_reads_no_single_incident_until_the_imports_change(analyst, models, monkeypatch):
    add(analyst, OWN, "a,2025-02-01,melamine,cumin")
    assert extra(analyst, "melamine") == {"cumin": 1}
    with monkeypatch.context() as patch:
        patch.delattr("core.workspace.incidents.store.Incidents.standing")
        assert extra(Analyst(models), "melamine") == {"cumin": 1}
    add(analyst, OWN, "b,2025-03-01,melamine,honey")
    assert extra(Analyst(models), "melamine") == {"cumin": 1, "honey": 1}


def test_a_level_within_the_rows_own_limit_is_no_incident(analyst):
    rows = ("0.5,2,", "3,2,", "500 µg/kg,2 mg/kg,", "0.5,2,fail", ">1,2,", "0.5,,")
    rows += ("<0.01,2,", "0.5,10 µg/kg,")
    lines = (f"2025-03-0{day},lead,cumin,{row}" for day, row in enumerate(rows, 1))
    data = "\n".join(["date,hazard,product,level,limit,verdict", *lines]).encode()
    report = analyst.importer.preview_file(data, "own.csv").report
    assert (report.added, [each.row for each in report.rejected]) == (5, [2, 4, 8])


def test_a_labs_name_for_a_hazard_is_no_new_substance(analyst):
    hazards = "nitrofurazone (SEM)", "AOZ (furazolidone metabolite)", "L. monocytogenes"
    rows = (f"2025-03-01,{hazard},shrimp" for hazard in hazards)
    data = "\n".join(["date,hazard,product", *rows]).encode()
    assert analyst.importer.preview_file(data, "own.csv").report.new_hazards == ()
