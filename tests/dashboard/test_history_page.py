from core.workspace.materials.store import Decision, MaterialLists


def text(app):
    return " ".join(each.value for each in [*app.main.markdown, *app.info])


def test_an_empty_workspace_says_so_and_is_not_made(open_page, home):
    assert "Nothing has been entered yet" in text(open_page("history"))
    assert not home.exists()


def test_entries_are_paged_filtered_and_kept_as_text(open_page, analyst):
    taken = [Decision("food", f"food{n}", material="*blend*", reason="[why]") for n in range(30)]
    MaterialLists(analyst.database).decide("Spices", taken)
    first, second = (text(open_page("history", page=page)) for page in ("1", "2"))
    assert ("food29" in first, "food0" in first, "food0" in second) == (True, False, True)
    assert r"\*blend\*" in first
    assert r"\[why\]" in first
    assert "1 entry found" in text(open_page("history", search="FOOD17", page="2"))
    assert "No entry fits" in text(open_page("history", action="Reviewed a prediction"))
