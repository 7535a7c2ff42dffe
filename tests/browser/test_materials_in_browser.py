from openpyxl import load_workbook
from playwright.sync_api import expect


def test_from_a_file_to_a_workbook(page, tmp_path):
    (tmp_path / "ours.csv").write_text("Raw material;Country\nblack pepper;Brazil\n")
    page.goto("/materials")
    page.locator("input[type=file]").set_input_files(tmp_path / "ours.csv")
    page.get_by_role("button", name="Screen this list").click()
    expect(page.get_by_text("Salmonella in black pepper")).to_be_visible()
    page.wait_for_url("**/materials?list=ours")
    page.reload()
    with page.expect_download() as download:
        page.get_by_role("button", name="Workbook").click()
    download.value.save_as(tmp_path / "plan.xlsx")
    assert load_workbook(tmp_path / "plan.xlsx")["Plan"]["C2"].value == "black pepper"
