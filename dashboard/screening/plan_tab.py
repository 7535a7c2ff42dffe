"""The plan's lines, and rating one of them."""

from dataclasses import replace

import streamlit as st

from core.analysis.control_plan.families import FAMILY_NAMES
from core.analysis.control_plan.plan import PlanLine
from core.analysis.control_plan.ratings import RATINGS, SCALE
from core.analysis.materials.checks import MAX_REASON
from core.analysis.materials.decisions import about
from core.analysis.materials.reading import ReadRow
from core.analysis.screening import Screening, describe_lines, describe_screening, tables
from core.workspace.materials.store import Decision, Topic
from dashboard.reviews.verdict_views import review_link, show_verdicts
from dashboard.screening.forms import LEVELS, follow, pick_row, save, widget_key
from dashboard.screening.upload import may_save
from dashboard.screening.views import show_heat_map, show_sheet
from dashboard.session import analyst
from dashboard.widgets.inputs import substance_names
from dashboard.widgets.text import link, literal, substance_link

_COMPUTED = "as computed"


def plan(screening: Screening) -> None:
    if screening.plan:
        show_heat_map(screening)
    show_verdicts({panel for line in screening.plan for panel in line.reviews})
    summary = describe_screening.plan_summary(screening)
    st.write(f"{summary} Click a line to see its evidence and rate it.")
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
            row = pick_row(
                list(rows.values()), clicked.row if clicked else None, f"rated-{screening.name}"
            )
        own = lines.get(row.material.row, {})
        key = f"hazard-{screening.name}-{row.material.row}"
        follow(key, clicked.finding.hazard.name if clicked and clicked.row is row else None)
        hazard = right.selectbox(
            "Hazard: one in its plan, or any other to add",
            list(dict.fromkeys([*own, *FAMILY_NAMES, *substance_names()])),
            0 if own else None,
            key=key,
            filter_mode="prefix",
        )
        if hazard:
            _rate(screening, row, hazard, own.get(hazard))


def _rate(screening: Screening, row: ReadRow, hazard: str, line: PlanLine | None) -> None:
    if line:
        known = analyst().models.substances.named(hazard)
        links = [substance_link(hazard)] if known else []
        links += [link(row.food.name, "food", food=row.food.name)] if row.food else []
        for label, text in (
            ("Basis", describe_lines.basis(line)),
            ("Your own results", line.finding.observed),
            ("Limit", describe_lines.limits(line)),
        ):
            if text:
                st.markdown(f"**{label}:** {literal(text)}")
        more = f" More on {' and '.join(links)}." if links else ""
        st.markdown(literal(describe_lines.evidence(line)) + more)
        st.caption(literal(f"{describe_lines.working(line)} {describe_lines.override_note(line)}"))
        if line.place and (line.reviews or (known and line.finding.share)):
            said = literal(describe_lines.verdicts(line) or "None yet.")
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
    return replace(line, severity=severity, detectability=detectability).situation
