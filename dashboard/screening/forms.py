"""Rating one line of the plan, and correcting one row of the list."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import streamlit as st

from core.analysis.control_plan.plan import PlanLine
from core.analysis.control_plan.ratings import RATINGS, SCALE
from core.analysis.food.origins import COUNTRIES
from core.analysis.materials.decisions import MAX_REASON, about, decide, withdrawal
from core.analysis.materials.reading import ReadRow, corrections
from core.analysis.screening import Screening, describe_screening, tables
from core.errors import FoodriskError
from core.vocabulary.foods import FOODS, is_specific
from core.workspace.materials.store import Decision, Topic
from dashboard.reviews.verdict_views import review_link, show_verdicts
from dashboard.screening.upload import may_save
from dashboard.screening.views import show_heat_map, show_sheet
from dashboard.session import analyst
from dashboard.widgets.inputs import substance_names
from dashboard.widgets.text import link, literal, substance_link

LEVELS: dict[Topic, str] = {
    "severity": "1: quality only. 5: can kill.",
    "detectability": "1: your present controls would surely find it. 5: they would not.",
}
_COMPUTED = "as computed"
_FOODS = sorted((food.name for food in FOODS if is_specific(food)), key=str.lower)


def plan(screening: Screening) -> None:
    if screening.plan:
        show_heat_map(screening)
    show_verdicts({panel for line in screening.plan for panel in line.reviews})
    summary = describe_screening.plan_summary(screening)
    sampling = describe_screening.sampling_summary(screening.settings)
    st.write(f"{summary} {sampling} Click a line to see its evidence and rate it.")
    at = show_sheet(tables.plan_sheet(screening), selectable=widget_key("plan", screening))
    lines: dict[int, dict[str, PlanLine]] = {}
    for line in screening.plan:
        lines.setdefault(line.row.material.row, {})[line.finding.hazard.name] = line
    ranked = {line.row.material.row: line.row for line in screening.plan}
    rows = ranked | {row.material.row: row for row in screening.rows}
    clicked = None if at is None else screening.plan[at]
    with st.container(border=True):
        left, right = st.columns(2)
        with left:
            row = _pick_row(
                list(rows.values()), clicked.row if clicked else None, f"rated-{screening.name}"
            )
        own = lines.get(row.material.row, {})
        key = f"hazard-{screening.name}-{row.material.row}"
        _follow(key, clicked.finding.hazard.name if clicked and clicked.row is row else None)
        hazard = right.selectbox(
            "Hazard: one in its plan, or any other to add",
            list(dict.fromkeys([*own, *substance_names()])),
            0 if own else None,
            key=key,
            filter_mode="prefix",
        )
        if hazard:
            _rate(screening, row, hazard, own.get(hazard))


def _rate(screening: Screening, row: ReadRow, hazard: str, line: PlanLine | None) -> None:
    if line:
        links = [substance_link(hazard)]
        links += [link(row.food.name, "food", food=row.food.name)] if row.food else []
        st.markdown(f"{literal(tables.evidence(line))} More on {' and '.join(links)}.")
        st.caption(
            literal(f"{describe_screening.working(line)} {describe_screening.override_note(line)}")
        )
        if line.place and (line.reviews or line.finding.share is not None):
            said = literal(describe_screening.verdicts(line) or "None yet.")
            st.markdown(f"**Expert verdicts:** {said} ({review_link((), hazard, line.place)})")
    key = widget_key(f"{row.material.row}-{hazard}", screening)
    with st.form(f"rate-{key}", border=False):
        levels: dict[Topic, int] = {}
        with st.container(horizontal=True):
            for topic, meaning in LEVELS.items() if line else ():
                now = getattr(line, topic)
                chosen = st.selectbox(topic.capitalize(), SCALE, SCALE.index(now), help=meaning)
                levels |= {topic: chosen} if chosen != now else {}
            options = [_COMPUTED, *RATINGS] if line else list(RATINGS)
            standing = line.override.value if line and line.override else _COMPUTED
            rating = st.selectbox("Rating", options, options.index(standing) if line else 0)
        reason = st.text_input("Reason (needed to override a rating)", max_chars=MAX_REASON)
        everywhere = line and st.checkbox(
            "Use this severity and detectability for the hazard in every material"
        )
        if not st.form_submit_button("Save rating", type="primary", disabled=not may_save()):
            return
    blank = Decision("rating", "", hazard=hazard, reason=reason)

    def taken() -> list[Decision]:
        own = about(row.material, blank)
        found = [
            replace(blank if everywhere else own, topic=t, value=str(v)) for t, v in levels.items()
        ]
        if everywhere:  # or an earlier level for this line would hide the new one
            found += [
                replace(own, topic=topic)
                for topic in levels
                if line and screening.standing.find(topic, row.key, line.finding.hazard.id)
            ]
        if rating != standing or (rating != _COMPUTED and reason):
            value = "" if rating == _COMPUTED else rating
            found.append(replace(own, value=value, computed=_computed(line, levels)))
        return found

    save(screening, taken)


def _computed(line: PlanLine | None, levels: dict[Topic, int]) -> str:
    """The rating that an override replaces, given the levels saved along with it."""
    if not line:
        return ""
    severity = levels.get("severity", line.severity)
    detectability = levels.get("detectability", line.detectability)
    return replace(line, severity=severity, detectability=detectability).computed


def rows(screening: Screening) -> None:
    st.write(f"{describe_screening.rows_summary(screening)} Click a row to correct it.")
    # What one click can settle comes first, so that each correction brings up the next.
    ordered = sorted(tables.by_status(screening.rows), key=lambda row: not row.suggestions)
    at = show_sheet(tables.materials_sheet(ordered), selectable=widget_key("rows", screening))
    with st.container(border=True):
        row = _pick_row(
            ordered, None if at is None else ordered[at], widget_key("fixed", screening)
        )
        st.write(literal(" ".join([f"Read as {row.read_as}." * bool(row.read_as), *row.notes])))
        _leave_out(screening, row)
        if row.status == "left out":
            return
        _suggestions(screening, row)
        food, origin = corrections(row.material, screening.standing)
        with st.form(widget_key(f"correct-{row.material.row}", screening), border=False):
            with st.container(horizontal=True):
                chosen: dict[Topic, tuple[str, str]] = {
                    "food": (food, _correction("Read the name as", _FOODS, food)),
                    "origin": (origin, _correction("Read the origin as", COUNTRIES, origin)),
                }
            if not st.form_submit_button(
                "Save correction", type="primary", disabled=not may_save()
            ):
                return
        changed = [Decision(topic, new) for topic, (old, new) in chosen.items() if new != old]
        save(screening, lambda: [about(row.material, each) for each in changed])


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


def unmatched_decisions(screening: Screening) -> None:
    """Warn of decisions that match no row, and let the analyst move or withdraw each."""
    if not (unmatched := screening.standing.unmatched):
        return
    st.warning(literal(describe_screening.unmatched_summary(screening)), icon=":material/link_off:")
    with st.expander("Move or withdraw these decisions"):
        decision = st.selectbox(
            "Decision",
            unmatched,
            format_func=lambda each: (
                f"{each.topic} of {describe_screening.decision_subject(each)}: {each.value}"
            ),
        )
        row = _pick_row(screening.rows, None, widget_key("moved", screening))
        with st.container(horizontal=True):
            if st.button("Move it to this material", disabled=not may_save()):
                moved = withdrawal(decision, f"Moved to {row.material.name}")
                save(screening, lambda: [moved, about(row.material, decision)])
            if st.button("Withdraw it", disabled=not may_save()):
                save(screening, lambda: [withdrawal(decision)])


def _suggestions(screening: Screening, row: ReadRow) -> None:
    with st.container(horizontal=True):
        taken = [
            Decision(topic, name)
            for topic, name in row.suggestions
            if st.button(
                f"Read it as {'from ' * (topic == 'origin')}{literal(name)}",
                key=f"suggested-{row.material.row}-{topic}-{name}",
                icon=":material/check:",
                disabled=not may_save(),
            )
        ]
    if taken:
        save(screening, lambda: [about(row.material, each) for each in taken])


def _correction(label: str, names: Sequence[str], now: str) -> str:
    options = list(dict.fromkeys(["", *names, now]))
    chosen = st.selectbox(
        label,
        options,
        options.index(now),
        format_func=lambda name: name or "as written",
        accept_new_options=True,
        filter_mode="contains",
    )
    return chosen or ""


def _pick_row(options: Sequence[ReadRow], clicked: ReadRow | None, key: str) -> ReadRow:
    by_title = {
        f"Row {r.material.row}: {describe_screening.material_title(r.material)}": r for r in options
    }
    _follow(key, next((title for title, row in by_title.items() if row is clicked), None))
    return by_title[st.selectbox("Material", list(by_title), key=key, filter_mode="contains")]


def _follow(key: str, clicked: str | None) -> None:
    """A new click in a table moves the box, which is otherwise the user's to change."""
    if clicked and clicked != st.session_state.get(f"clicked-{key}"):
        st.session_state[key] = clicked
    st.session_state[f"clicked-{key}"] = clicked


def widget_key(name: str, screening: Screening) -> str:
    """Widgets start afresh when the plan changes, but not for a colleague's unrelated entry."""
    lines = ((line.row.material.row, line.finding.hazard.id, line.score) for line in screening.plan)
    return f"{name}-{hash((screening.name, screening.source, len(screening.log), *lines))}"


def save(screening: Screening, taken: Callable[[], Sequence[Decision]]) -> None:
    try:
        found = taken()
        decide(screening.name, found, analyst().models.substances, analyst().database)
    except FoodriskError as error:
        st.error(literal(str(error)), icon=":material/error:")
        return
    if not found:
        st.info("Nothing was changed.")
        return
    st.session_state.decision_saved = True
    st.rerun()
