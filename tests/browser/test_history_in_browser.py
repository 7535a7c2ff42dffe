import zipfile

from playwright.sync_api import expect

from core.workspace.database import open_database
from core.workspace.materials.store import Decision, MaterialLists


def test_another_process_writes_and_the_entry_is_found_and_exported(page, server):
    taken = Decision("severity", "5", hazard="lead", reason="An auditor asked")
    MaterialLists(open_database(server.home)).decide("Audited", [taken])
    page.goto("/history?search=auditor")
    expect(page.get_by_text("lead in every material: severity set to 5")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export the whole workspace").click()
    with zipfile.ZipFile(download.value.path()) as export:
        assert b"An auditor asked" in export.read("decisions.jsonl")
