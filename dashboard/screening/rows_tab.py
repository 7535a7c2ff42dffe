"""How each row was read, and correcting or describing it."""

from collections.abc import Sequence

import streamlit as st

from core.analysis.control_plan.ratings import USES
from core.analysis.food.names import reading_of
from core.analysis.materials.checks import MAX_REASON
from core.analysis.materials.decisions import about
from core.analysis.materials.reading import ReadRow, correct_reading
from core.analysis.screening import Screening, describe_screening, tables
from core.analysis.screening.describe_lines import material_title
from core.errors import FoodriskError
from core.models.food_reader.reading import FoodReading
from core.sources.materials import MAX_STATEMENT
from core.vocabulary.countries import country_names
from core.vocabulary.food_forms import FORMS, PACKAGING_FORMS
from core.vocabulary.foods import FOODS
from core.workspace.materials.store import Decision, Topic
from dashboard.screening.forms import pick_row, save, widget_key
from dashboard.screening.upload import may_save
from dashboard.screening.views import show_sheet
from dashboard.session import analyst
from dashboard.widgets.text import literal

QUESTIONS = 3  # rows that are asked about above the tabs
_PACKAGING = "packaging"
_FOODS = {food.name: food for food in sorted(FOODS, key=lambda food: food.name.lower())}
_USE_HELP = "It changes the lines for pathogens and parasites, and no others."


def questions(screening: Screening) -> None:
    """The first rows that one click can settle. Each answer brings up the next."""
    open_rows = [row for row in screening.rows if row.near_origin or _is_name_open(row)]
    for row in open_rows[:QUESTIONS]:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            title = f"Row {row.material.row}, {material_title(row.material)}:"
            st.caption(literal(title), width="content")
            _suggestions(screening, row, row.alternatives if _is_name_open(row) else (), "asked")
            if _is_name_open(row):
                _another_food(screening, row)


def _is_name_open(row: ReadRow) -> bool:
    return row.out_of_place or bool(row.reading and not row.reading.sure and not row.parts)


def _another_food(screening: Screening, row: ReadRow) -> None:
    name = st.selectbox(
        f"Read row {row.material.row} as",
        list(_FOODS),
        None,
        key=widget_key(f"another-{row.material.row}", screening),
        placeholder="Another food" if row.alternatives else "Choose its food",
        filter_mode="contains",
        label_visibility="collapsed",
        disabled=not may_save(),
        width=180,
    )
    if name:
        _save_reading(screening, row, reading_of([_FOODS[name]], analyst().models), everywhere=True)


def rows(screening: Screening) -> None:
    st.write(f"{describe_screening.rows_summary(screening)} Click a row to correct it.")
    ordered = tables.by_status(screening.rows)
    at = show_sheet(tables.materials_sheet(ordered), selectable=widget_key("rows", screening))
    with st.container(border=True):
        row = pick_row(ordered, None if at is None else ordered[at], f"fixed-{screening.name}")
        read_as = [f"Read as {row.read_as}."] if row.read_as else []
        st.write(literal(" ".join([*read_as, *row.notes])))
        with st.container(horizontal=True):
            _suggestions(screening, row, row.alternatives, "picked")
            _leave_out(screening, row)
        if row.reading:
            _correct(screening, row)
    _set_uses(screening)


def _suggestions(
    screening: Screening, row: ReadRow, readings: Sequence[FoodReading], place: str
) -> None:
    def clicked(name: str, at: int) -> bool:
        key = f"{place}-{row.material.row}-{at}"
        return st.button(f"Read it as {literal(name)}", key=key, disabled=not may_save())

    for at, reading in enumerate(readings):
        if clicked(reading.name, at):
            _save_reading(screening, row, reading, everywhere=True)
    if row.near_origin and clicked(f"from {row.near_origin}", -1):
        save(screening, lambda: [about(row.material, Decision("origin", row.near_origin))])


def _correct(screening: Screening, row: ReadRow) -> None:
    decided, reading = screening.standing, row.reading
    named = [food.name for food in reading.foods] if reading else []
    foods_now = [_PACKAGING] if reading and reading.kind == "packaging" else named
    forms_now = list(reading.forms) if reading else []
    origin_now = decided.value("origin", row.key)
    statement_now = decided.value("ingredients", row.key) or row.material.ingredients
    with st.form(widget_key(f"correct-{row.material.row}", screening), border=False):
        with st.container(horizontal=True):
            foods = st.multiselect(
                "Read the name as (several for a blend)",
                [_PACKAGING, *_FOODS],
                foods_now,
                filter_mode="contains",
            )
            forms = st.multiselect("Form", [*FORMS, *PACKAGING_FORMS], forms_now)
        with st.container(horizontal=True):
            origin = _choice("Read the origin as", country_names(), origin_now, "as written")
            use = _choice("Use", USES, row.use, "not stated", _USE_HELP)
        statement = st.text_area(
            "Ingredient statement, for a compound material",
            statement_now,
            max_chars=MAX_STATEMENT,
            height="content",
        )
        everywhere = st.checkbox("Read this name so in every list and lab file", value=True)
        if not st.form_submit_button("Save correction", type="primary", disabled=not may_save()):
            return
    values: dict[Topic, tuple[str, str]] = {
        "origin": (origin_now, origin),
        "use": (row.use, use),
        "ingredients": (statement_now, statement),
    }
    changed = [Decision(topic, new) for topic, (old, new) in values.items() if new != old]
    if (foods, forms) == (foods_now, forms_now):
        save(screening, lambda: [about(row.material, each) for each in changed])
    elif _PACKAGING in foods and len(foods) > 1:
        st.error("A material is either packaging or food.", icon=":material/error:")
    else:
        chosen = [_FOODS[name] for name in foods if name != _PACKAGING]
        corrected = reading_of(
            chosen, analyst().models, forms, kind=None if chosen else "packaging"
        )
        _save_reading(screening, row, corrected if foods else None, changed, everywhere=everywhere)


def _save_reading(
    screening: Screening,
    row: ReadRow,
    reading: FoodReading | None,
    also: Sequence[Decision] = (),
    *,
    everywhere: bool,
) -> None:
    models, database = analyst().models, analyst().database
    try:
        correct_reading(
            screening.name, row.material, reading, models, database, everywhere=everywhere
        )
    except FoodriskError as error:
        st.error(literal(str(error)), icon=":material/error:")
        return
    if also:
        save(screening, lambda: [about(row.material, each) for each in also])
    else:
        st.session_state.decision_saved = True
        st.rerun()


def _choice(label: str, names: Sequence[str], now: str, empty: str, note: str | None = None) -> str:
    options = list(dict.fromkeys(["", *names, now]))
    chosen = st.selectbox(
        label,
        options,
        options.index(now),
        format_func=lambda name: name or empty,
        filter_mode="contains",
        help=note,
    )
    return chosen or ""


def _set_uses(screening: Screening) -> None:
    titles = {
        f"Row {row.material.row}: {material_title(row.material)}": row.material
        for row in screening.rows
        if row.parts
    }
    form = st.expander("Say how several materials are used").form
    with form(widget_key("uses", screening), border=False):
        chosen = st.multiselect("Materials", list(titles), filter_mode="contains")
        use = _choice("They are", USES, "", "not stated", _USE_HELP)
        if st.form_submit_button("Save use", disabled=not may_save()):
            save(screening, lambda: [about(titles[each], Decision("use", use)) for each in chosen])


def _leave_out(screening: Screening, row: ReadRow) -> None:
    if row.status == "left out":
        if st.button("Put this row back", disabled=not may_save()):
            save(screening, lambda: [about(row.material, Decision("left out", ""))])
        return
    key = widget_key(f"leave-{row.material.row}", screening)
    with st.popover("Leave this row out", disabled=not may_save()), st.form(key, border=False):
        reason = st.text_input("Why it needs no plan", max_chars=MAX_REASON)
        if st.form_submit_button("Leave it out"):
            decision = Decision("left out", "yes", reason=reason)
            save(screening, lambda: [about(row.material, decision)])
