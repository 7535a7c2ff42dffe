import html
import io
import re
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from openpyxl import load_workbook

from core.analysis.materials.decisions import about, decide
from core.analysis.screening import record, record_report, saved_list, screen
from core.analysis.screening.describe_lines import override_note, support_sentences
from core.analysis.screening.describe_screening import attention
from core.analysis.screening.report import report_bytes
from core.analysis.screening.tables import failed_lots_sheet
from core.analysis.screening.workbook import workbook_bytes
from core.errors import InputError
from core.sources.materials import SAMPLE, Material, read_materials
from core.vocabulary.places import Place
from core.vocabulary.query import Query
from core.workspace.entries import Details, Entry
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


def lines(screening):
    return {(x.row.material.name, x.finding.hazard.name): x for x in screening.plan}


def override(material=CUMIN, hazard="chlorpyrifos", value="low", reason="Each lot is certified"):
    return about(material, Decision("rating", value, hazard=hazard, reason=reason, computed="high"))


def test_no_row_is_dropped_or_silently_guessed(run):
    rows = run("cumin,India,", "cumin,Indai,", "zzz,,", ",India,", "CUMIN,india,").rows
    assert [r.status for r in rows] == ["exact", "check", "not screened", "not screened", "exact"]
    assert rows[1].read_as == "cumin from any origin"
    assert "repeats row 2" in rows[4].notes[-1]


def test_corrections_of_version_0_2_hold_wherever_the_words_recur(run, take):
    food = Decision("food", "cumin", material="XB-40")
    take(food, Decision("origin", "India", origin="Indai"))
    rows = run("sage,INDAI,Other", "xb-40,Egypt,Other").rows
    assert [r.read_as for r in rows] == ["sage from India", "cumin from Egypt"]
    assert {r.status for r in rows} == {"corrected"}
    take(about(rows[1].material, Decision("food", "")))
    assert run("xb-40,Egypt,Other").rows[0].status == "not screened"


def test_correcting_a_real_country_touches_one_material(run, take):
    take(about(CUMIN, Decision("origin", "India")))
    rows = run("Cumin,Turkey,Acme", "sage,Turkey,Acme").rows
    assert [r.origins == ("India",) for r in rows] == [True, False]


def test_an_override_follows_its_material_and_no_other(run, take):
    run("Cumin,Turkey,Acme", "sage,,")
    take(override())
    again = run("sage,,", "cumin,Turkey,Other", "CUMIN,Türkiye,acme", name=" SPICES")
    assert lines(again)["CUMIN", "chlorpyrifos"].rating == "low"
    assert ("cumin", "chlorpyrifos") not in lines(again)
    assert [(c.what, c.material, c.hazard) for c in again.changes] == [
        ("material added", "cumin", ""),
        ("hazard added", "CUMIN", "chlorpyrifos"),
    ]
    assert not any(line.override for line in run("Cumin,Turkey,Acme", name="Other").plan)
    assert [each.state for each in run("sage,,").log] == ["matches nothing in this list"]


def test_an_override_outlives_its_identifier_and_asks_for_a_review(run, take):
    take(replace(override(hazard="ractopamine", value="medium"), hazard_id="an-older-id"))
    line = lines(run("Cumin,Turkey,Acme"))["Cumin", "ractopamine"]
    assert line.rating == "medium"
    assert "was high when overridden" in override_note(line)


def test_an_override_of_one_pesticide_leaves_the_screen_for_the_others(run, take):
    before = lines(run("Cumin,Turkey,Acme"))["Cumin", "pesticide residues"]
    take(override())
    after = lines(run("Cumin,Turkey,Acme"))
    assert after["Cumin", "chlorpyrifos"].rating == "low"
    assert after["Cumin", "pesticide residues"].rating == before.rating != "low"


def test_a_level_for_one_pesticide_in_every_material_gives_it_a_line(run, take):
    take(Decision("severity", "5", hazard="chlorpyrifos"))
    plan = lines(run("cumin,India,", "salmon,,"))
    assert (
        plan["cumin", "chlorpyrifos"].severity,
        plan["cumin", "pesticide residues"].severity,
    ) == (5, 3)
    assert ("salmon", "chlorpyrifos") not in plan


def test_the_narrowest_level_wins(run, take):
    take(
        about(CUMIN, Decision("severity", "1", hazard="Salmonella")),
        Decision("severity", "2", hazard="Salmonella"),
        Decision("severity", "3", kind="pathogen"),
        Decision("detectability", "5", kind="pathogen"),
    )
    plan = lines(run("Cumin,Turkey,Acme", "sage,,"))
    levels = [(x.severity, x.detectability) for (_, h), x in plan.items() if h == "Salmonella"]
    assert sorted(levels) == [(1, 5), (2, 5)]


def test_changes(run, take):
    assert run("cumin,,", "sage,,").since is None
    resorted = run("sage,,", "cumin,,")
    assert resorted.since
    assert not resorted.changes
    take(
        Decision("severity", "1", hazard="Salmonella"),
        about(Material(2, "cumin"), Decision("rating", "low", hazard="tin", reason="Cans")),
    )
    assert [(c.what, c.material, c.hazard) for c in run("cumin,,").changes] == [
        ("hazard added", "cumin", "tin"),
        ("rating lowered", "cumin", "Salmonella"),
        ("material removed", "sage", ""),
    ]


def test_history_is_only_added_to(run, take, analyst):
    for _ in range(2):
        run("Cumin,Turkey,Acme")
    assert len(MaterialLists(analyst.database).screenings("spices")) == 1
    assert saved_list("spices", analyst.database).materials == (CUMIN,)
    take(override(), override(value="", reason="The certificate has lapsed"))
    screening = run("Cumin,Turkey,Acme")
    assert [each.state for each in screening.log] == ["replaced", "withdrawal"]
    assert not any(line.override for line in screening.plan)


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
        (Decision("origin", "Atlantis", origin="x"), "not a country"),
    ],
)
def test_a_bad_decision_saves_nothing(take, analyst, decision, cause):
    with pytest.raises(InputError, match=cause):
        take(Decision("hazards", "3"), decision)
    assert not MaterialLists(analyst.database).decisions("Spices")


def test_formulas_and_markup_stay_text(run, take):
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
def test_both_reports_carry_the_record(run, models, rows):
    screening = run(*rows)
    book = load_workbook(io.BytesIO(workbook_bytes(screening)))
    assert book["Plan"].max_row == len(screening.plan) + 1
    assert book["Materials"].max_row == len(rows) + 1
    assert (book["Plan"].freeze_panes, book["Plan"].print_title_rows) == ("E2", "$1:$1")
    first_page = report_bytes(screening).decode().partition("</section>")[0]
    for report in (str(list(book["Summary"].values)), first_page):
        for fact in (models.cutoff, models.manifest.version, "has no plan: zzz", "Approved by"):
            assert fact in report


def test_the_sample_with_the_shipped_models(analyst):
    materials = read_materials(SAMPLE.read_bytes(), SAMPLE.name)
    screening = screen("Sample", materials, analyst.models, analyst.encoder, analyst.database)
    plan = lines(screening)
    assert plan["Hulled sesame seeds", "Salmonella"].rating == "high"
    assert plan["Nutmeg", "aflatoxins"].rating == "high"
    assert plan["Chilli powder", "Sudan dyes"].finding.family.test == "Illegal dyes"
    flagged = {row.material.name for row in screening.rows if row.flagged}
    assert {"Vanilla", "XB-4471"} <= flagged <= {"Vanilla", "Corriandr", "XB-4471"}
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
    assert row.near_origin.split() == suggested


def test_a_find_that_may_be_over_a_limit_is_put_before_the_manager(analyst, run):
    def attention_after(level):
        details = Details(level=level, unit="µg/kg")
        analyst.observations.save(Entry(Query("3-MCPD"), Place("food", "soy-sauce"), True, details))
        return " ".join(attention(run("soy sauce,China,")))

    assert "need judging" not in attention_after(5)
    assert "need judging: 3-MCPD and glycidyl esters in soy sauce" in attention_after(35)


def test_the_next_version_is_compared_with_the_last_report(analyst, run, take):
    def reopened():
        materials = saved_list("Spices", analyst.database)
        return screen("Spices", materials, analyst.models, analyst.encoder, analyst.database)

    run("Cumin,Turkey,Acme")
    take(override())
    reported = reopened()
    record_report(reported, analyst.database)
    assert reopened().changes == reported.changes != []
    assert [x.what for x in run("Cumin,Turkey,Acme", "rice,,").changes] == ["material added"]
    record_report(reported, analyst.database)  # from a page that was left open
    assert len(reopened().rows) == 2


def test_the_failed_lots_of_a_material_that_left_the_list_stay_in_the_report(analyst, run):
    details = Details(level=9, unit="mg/kg", limit=1, supplier="Acme", material="Cumin")
    analyst.observations.save(Entry(Query("lead"), Place("food", "cumin"), True, details))
    for rows, expected in [
        (["Cumin,Turkey,Acme"], "Cumin"),
        (["Cumin,India,Acme"], "Cumin"),
        (["Cumin,India,Best"], "Cumin (no longer listed)"),
    ]:
        assert [row[1] for row in failed_lots_sheet(run(*rows)).rows] == [expected]


def test_the_report_prints_shared_evidence_once_and_loses_none(run):
    screening = run("shrimp,India,A", "shrimp,India,B", "cumin,,")
    report = html.unescape(report_bytes(screening).decode())
    notes = re.findall("<li>(.*?)</li>", report.partition('<ol class="notes">')[2])
    assert all(text in report for line in screening.plan for text in support_sentences(line))
    cadmium = lines(screening)["shrimp", "cadmium"]
    record_of_it = cadmium.finding.sentences[0]
    assert report.count(record_of_it) == 1
    cited = re.findall(r"<b>cadmium</b>.*\n.*\[([\d, ]+)\]", report)[0].split(", ")
    assert {notes[int(number) - 1] for number in cited} == set(support_sentences(cadmium))
