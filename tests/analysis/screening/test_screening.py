import io
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from openpyxl import load_workbook

from core.analysis.food.answer import FoodAnswer, FraudReport, HazardShare
from core.analysis.materials.decisions import about, decide
from core.analysis.screening import record, saved_list, screen
from core.analysis.screening.describe_screening import override_note
from core.analysis.screening.report import report_bytes
from core.analysis.screening.workbook import workbook_bytes
from core.errors import InputError
from core.sources.materials import SAMPLE, Material, read_materials
from core.vocabulary.foods import resolve_food
from core.workspace.materials.store import Decision, MaterialLists

CUMIN = Material(2, "Cumin", "Turkey", "Acme")


@pytest.fixture
def run(analyst):
    """Screen these rows, and keep the screening."""

    def run(*rows, name="Spices"):
        materials = read_materials("\n".join(["material,origin,supplier", *rows]), "a.csv")
        screening = screen(name, materials, analyst.models, analyst.encoder, analyst.database)
        record(screening, analyst.database)
        return screening

    return run


@pytest.fixture
def take(analyst):
    return lambda *taken: decide("Spices", taken, analyst.models.substances, analyst.database)


@pytest.fixture
def shares(monkeypatch, models):
    """Predictions that a test can read and change: food -> notifications, hazard -> share."""
    table = {
        "cumin": (200, {"chlorpyrifos": 0.4, "Salmonella Agona": 0.1, "Salmonella": 0.05}),
        "sage": (3, {"Salmonella": 1.0}),
        "turmeric": (50, {"lead": 0.2}),
    }
    kinds = {"chlorpyrifos": "pesticide", "lead": "heavy metal"}
    named = models.substances.named

    def answer(name, origin):
        if name.lower() not in table:
            return FoodAnswer(name, "abstained", "", "", "", reason="Not a food.")
        count, hazards = table[name.lower()]
        if origin == "India":
            hazards = {**hazards, "chlorpyrifos": 0.8}
        return FoodAnswer(
            *(name, "known", "", "", ""),
            food=resolve_food(name),
            reading="name",
            origin=origin,
            incidents=count,
            from_origin=0 if origin == "Egypt" else count,
            hazards=tuple(
                HazardShare(
                    named(h), kinds.get(h, "pathogen"), p, 2, 0, 0, 2024, (), False, "Seen."
                )
                for h, p in hazards.items()
            ),
            fraud=(FraudReport(named("Sudan I"), 4, 7, 2020),) * (name == "turmeric"),
        )

    monkeypatch.setattr(
        "core.analysis.materials.reading.answer_foods",
        lambda queries, *_: [answer(*query) for query in queries],
    )
    return table


def lines(screening):
    return {(x.row.material.name, x.finding.hazard.name): x for x in screening.plan}


def override(material=CUMIN, hazard="chlorpyrifos", value="low", reason="Each lot is certified"):
    return about(material, Decision("rating", value, hazard=hazard, reason=reason, computed="high"))


def test_the_plan_can_be_redone_by_hand(run, shares):
    plan = lines(run("sage,,", "cumin,,", "turmeric,,"))
    assert [(*key, x.score, x.rating) for key, x in plan.items()] == [
        ("turmeric", "lead", 4 * 4 * 3, "high"),
        ("cumin", "chlorpyrifos", 5 * 3 * 3, "high"),
        ("cumin", "Salmonella", 3 * 5 * 3, "high"),
        ("turmeric", "Sudan dyes", 3 * 4 * 3, "medium"),
        ("sage", "Salmonella", 2 * 5 * 3, "medium"),
    ]
    assert "capped" in plan["sage", "Salmonella"].finding.evidence
    assert "for Salmonella Agona" in plan["cumin", "Salmonella"].finding.evidence
    assert plan["turmeric", "Sudan dyes"].finding.share is None


def test_several_origins_take_the_larger_share(run, shares):
    assert lines(run("cumin,Egypt or India,"))["cumin", "chlorpyrifos"].finding.share == 0.8


def test_an_origin_with_no_record_ranks_lower(run, shares):
    plan = run("cumin,Egypt,", "cumin,Syria,").plan
    levels = [(x.row.origins, x.finding.likelihood) for x in plan if x.finding.kind == "pesticide"]
    assert levels == [(("Syria",), 5), (("Egypt",), 3)]


def test_paperwork_needs_no_samples(run, shares):
    shares["sage"][1]["missing health certificate"] = 0.5
    plan = lines(run("sage,,"))
    assert [line.sampled for line in plan.values()] == [True, False]
    assert plan["sage", "missing health certificate"].method == "check of documents"


def test_a_shorter_plan_keeps_whatever_rates_high(run, take, shares):
    shares["cumin"][1]["lead"] = 0.04
    assert ("cumin", "lead") in lines(run("cumin,,"))
    take(Decision("hazards", "1"))
    assert {hazard for _, hazard in lines(run("cumin,,"))} == {"chlorpyrifos", "Salmonella"}


def test_no_row_is_dropped_or_silently_guessed(run, shares):
    rows = run("cumin,India,", "cumin,Indai,", "zzz,,", ",India,", "CUMIN,india,").rows
    assert [r.status for r in rows] == ["exact", "check", "not screened", "not screened", "exact"]
    assert rows[1].read_as == "cumin from any origin"
    assert "as row 2" in rows[4].notes[0]


def test_corrections_of_version_0_2_hold_wherever_the_words_recur(run, take, shares):
    food = Decision("food", "cumin", material="Jeera 40")
    take(food, Decision("origin", "India", origin="Indai"))
    rows = run("sage,INDAI,Other", "jeera 40,Egypt,Other").rows
    assert [r.read_as for r in rows] == ["sage from India", "cumin from Egypt"]
    assert {r.status for r in rows} == {"corrected"}
    take(about(rows[1].material, Decision("food", "")))
    assert run("jeera 40,Egypt,Other").rows[0].status == "not screened"


def test_correcting_a_real_country_touches_one_material(run, take, shares):
    take(about(CUMIN, Decision("origin", "India")))
    rows = run("Cumin,Turkey,Acme", "sage,Turkey,Acme").rows
    assert [r.origins == ("India",) for r in rows] == [True, False]


def test_an_override_follows_its_material_and_no_other(run, take, shares):
    run("Cumin,Turkey,Acme", "sage,,")
    take(override())
    again = run("sage,,", "cumin,Turkey,Other", "CUMIN,Türkiye,acme", name=" SPICES")
    assert lines(again)["CUMIN", "chlorpyrifos"].rating == "low"
    assert lines(again)["cumin", "chlorpyrifos"].rating == "high"
    assert [(c.what, c.material, c.hazard) for c in again.changes] == [
        ("material added", "cumin", ""),
        ("rating lowered", "CUMIN", "chlorpyrifos"),
    ]
    assert not any(line.override for line in run("Cumin,Turkey,Acme", name="Other").plan)
    assert [each.state for each in run("sage,,").log] == ["matches nothing in this list"]


def test_an_override_outlives_its_prediction_and_its_identifier(run, take, shares):
    take(replace(override(value="medium"), hazard_id="an-older-id"))
    assert "review" not in override_note(lines(run("Cumin,Turkey,Acme"))["Cumin", "chlorpyrifos"])
    del shares["cumin"][1]["chlorpyrifos"]
    line = lines(run("Cumin,Turkey,Acme"))["Cumin", "chlorpyrifos"]
    assert line.rating == "medium"
    assert "was high when overridden" in override_note(line)


def test_the_narrowest_level_wins(run, take, shares):
    take(
        about(CUMIN, Decision("severity", "1", hazard="Salmonella")),
        Decision("severity", "2", hazard="Salmonella"),
        Decision("severity", "3", kind="pathogen"),
        Decision("detectability", "5", kind="pathogen"),
    )
    plan = lines(run("Cumin,Turkey,Acme", "sage,,"))
    levels = [(x.severity, x.detectability) for (_, h), x in plan.items() if h == "Salmonella"]
    assert sorted(levels) == [(1, 5), (2, 5)]


def test_changes(run, shares):
    assert run("cumin,,", "sage,,").since is None
    resorted = run("sage,,", "cumin,,")
    assert resorted.since
    assert not resorted.changes
    shares["cumin"] = (200, {"lead": 0.1, "Salmonella": 0.2})
    assert [(c.what, c.hazard, c.before, c.now) for c in run("cumin,,").changes] == [
        ("hazard added", "lead", "", "medium (36)"),
        ("hazard dropped", "chlorpyrifos", "high (45)", ""),
        ("material removed", "", "sage from any origin", ""),
        ("score changed", "Salmonella", "high (45)", "high (60)"),
    ]


def test_history_is_only_added_to(run, take, shares, analyst):
    for _ in range(2):
        run("Cumin,Turkey,Acme")
    assert len(MaterialLists(analyst.database).screenings("spices")) == 1
    assert saved_list("spices", analyst.database).materials == (CUMIN,)
    take(override(), override(value="", reason="The certificate has lapsed"))
    screening = run("Cumin,Turkey,Acme")
    assert [each.state for each in screening.log] == ["replaced", "withdrawal"]
    assert lines(screening)["Cumin", "chlorpyrifos"].rating == "high"


@pytest.mark.parametrize(
    ("decision", "cause"),
    [
        (override(reason=" - "), "Give a reason"),
        (override(value="urgent"), "high, medium or low"),
        (override(hazard="zzqq"), "No hazard"),
        (Decision("severity", "6", kind="pathogen"), "1 to 5"),
        (Decision("severity", "2", kind="germs"), "No kind"),
        (Decision("confidence", "1"), "confidence must lie"),
        (Decision("prevalence", "some"), "not a number"),
        (Decision("origin", "Atlantis", origin="x"), "No country"),
    ],
)
def test_a_bad_decision_saves_nothing(take, analyst, decision, cause):
    with pytest.raises(InputError, match=cause):
        take(Decision("hazards", "3"), decision)
    assert not MaterialLists(analyst.database).decisions("Spices")


def test_formulas_and_markup_stay_text(run, take, shares):
    supplier, reason = "=SUM(A1:A9)", "<b>bold</b> & <i>more</i>"
    take(override(replace(CUMIN, supplier=supplier), reason=reason))
    screening = run(f"Cumin,Turkey,{supplier}", "=1+1,#N/A,<u>x</u>")
    screening = replace(screening, name="=</title><em>")

    book = load_workbook(io.BytesIO(workbook_bytes(screening)))
    cells = [cell for sheet in book for row in sheet.rows for cell in row]
    assert {cell.data_type for cell in cells} <= {"s", "n"}
    assert {supplier, reason, "=1+1", "#N/A", screening.name} <= {cell.value for cell in cells}

    tags, text, parser = set(), [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), text.append
    parser.feed(report_bytes(screening).decode())
    assert tags.isdisjoint({"i", "u", "em"})
    assert {reason, "<u>x</u>"} <= set(text)


@pytest.mark.parametrize("rows", [["cumin,,", "zzz,,"], ["zzz,,"]])
def test_both_reports_carry_the_record(run, shares, models, rows):
    screening = run(*rows)
    book = load_workbook(io.BytesIO(workbook_bytes(screening)))
    assert book["Plan"].max_row == len(screening.plan) + 1
    assert book["Materials"].max_row == len(rows) + 1
    assert (book["Plan"].freeze_panes, book["Plan"].print_title_rows) == ("E2", "$1:$1")
    for report in (str(list(book["Summary"].values)), report_bytes(screening).decode()):
        for fact in (models.cutoff, models.manifest.version, "59 random samples", "RASFF"):
            assert fact in report


def test_the_sample_with_the_shipped_models(analyst):
    materials = read_materials(SAMPLE.read_bytes(), SAMPLE.name)
    screening = screen("Sample", materials, analyst.models, analyst.encoder, analyst.database)
    plan = lines(screening)
    assert plan["Hulled sesame seeds", "Salmonella"].rating == "high"
    assert plan["Nutmeg", "aflatoxins"].rating == "high"
    assert "LC" in plan["Chilli powder", "Sudan dyes"].method
    flagged = {row.material.name for row in screening.rows if row.flagged}
    assert flagged == {"Vanilla", "Corriandr", "XB-4471"}
    assert not analyst.database.exists()


@pytest.mark.parametrize(
    ("origin", "status", "suggested"),
    [
        *((origin, "exact", []) for origin in ("n/a", "-", "Various", "TBC", "EU / non-EU")),
        ("Madagscar", "check", ["Madagascar"]),
        ("中国", "check", []),
    ],
)
def test_an_origin_is_flagged_only_if_it_can_be_corrected(run, origin, status, suggested):
    (row,) = run(f"cumin,{origin},Acme").rows
    assert (row.status, row.origins) == (status, ())
    assert [name for _, name in row.suggestions] == suggested
