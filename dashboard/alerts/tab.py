"""The Materials page's tab of what has happened to a saved list since its last review."""

import datetime
import re
from collections.abc import Callable, Sequence
from functools import partial

import pandas as pd
import streamlit as st

from core.analysis.alerts import describe_alerts
from core.analysis.alerts.answer import Alert, ListAlerts
from core.analysis.alerts.describe_evidence import EVIDENCE_COLUMNS, evidence_cells
from core.analysis.alerts.digest import digest_bytes
from core.analysis.alerts.signing import MAX_NOTE, acknowledge, mark_reviewed
from core.analysis.screening import Screening
from core.analysis.screening.describe_lines import material_title
from core.errors import FoodriskError
from core.sources.tables import dates
from core.wording import counted
from core.workspace.alerts.store import signatures_version
from dashboard.alerts.example import show_example
from dashboard.screening.upload import may_save
from dashboard.session import analyst
from dashboard.widgets.text import literal, substance_link

LOOK_BACK = datetime.timedelta(days=182)
_SINCE = "alerts_since"


def alerts_tab(screening: Screening) -> None:
    if st.session_state.opened_list.version is None:
        st.info("Alerts follow a saved list, and this one is not saved.")
    else:
        _show(screening)
    if st.toggle("Show an example: ethylene oxide, from September 2020"):
        show_example()


def _show(screening: Screening) -> None:
    top, controls = st.container(), st.container(horizontal=True, vertical_alignment="bottom")
    since = controls.date_input(
        "Or show incidents dated from",
        None,
        dates.EARLIEST,
        dates.today(),
        key=_SINCE,
        format="YYYY-MM-DD",
        width=210,
    )
    answer = _answer(screening, since)
    top.markdown(f"**{literal(describe_alerts.headline(answer))}**")
    with controls:
        _controls(answer)
    if answer.alerts:
        _open_alerts(answer)
    st.caption(literal(" ".join([*describe_alerts.notes(answer), describe_alerts.CAUTION])))
    if answer.acknowledged:
        with st.expander(f"Acknowledged ({len(answer.acknowledged):,})"):
            entries = filter(None, (each.acknowledgement for each in answer.acknowledged))
            signed = list(map(describe_alerts.signature, entries))
            table = _table(answer.acknowledged).assign(Signed=signed)
            st.dataframe(table, hide_index=True, alt="Acknowledged alerts")
    if answer.unwatched:
        with st.expander(f"Rows that get no alerts ({len(answer.unwatched):,})"):
            table = pd.DataFrame(
                [x.material.row, material_title(x.material), describe_alerts.why_unwatched(x)]
                for x in answer.unwatched
            ).set_axis(["Row", "Material", "Why"], axis=1)
            st.dataframe(table, hide_index=True, alt="Rows that get no alerts")


def _answer(screening: Screening, since: datetime.date | None) -> ListAlerts:
    """Worked out again only when the list is screened again, or incidents or signatures change."""
    shared = analyst()
    versions = shared.incidents.version(), signatures_version(shared.database)
    stamp = screening.name, screening.made_at, since, versions
    if st.session_state.get("alerts_for") != stamp:
        with st.spinner("Looking for what is new…"):
            st.session_state.alerts = shared.alerts(screening.name, since)
        st.session_state.alerts_for = stamp
    answer: ListAlerts = st.session_state.alerts
    return answer


def _controls(answer: ListAlerts) -> None:
    if answer.since_is == "chosen":
        st.button("Back to what is new", on_click=partial(_choose_since, None))
    else:
        start = (answer.age.read_to["RASFF"] - LOOK_BACK + datetime.timedelta(1)).replace(day=1)
        st.button("The data's last six months", on_click=partial(_choose_since, start))
        with st.popover("Mark as reviewed", icon=":material/done_all:", disabled=not may_save()):
            st.write(f"This signs {counted(len(answer.alerts), 'open alert')} as seen by you.")
            _sign_form(
                f"review-{answer.listing}", "Sign the review", partial(mark_reviewed, answer)
            )
    st.download_button(
        "Digest",
        partial(digest_bytes, answer),
        re.sub(r"\W+", "-", f"alerts {answer.name} {answer.age.today}") + ".html",
        icon=":material/download:",
        on_click="ignore",
    )


def _choose_since(day: datetime.date | None) -> None:
    st.session_state[_SINCE] = day


def _open_alerts(answer: ListAlerts) -> None:
    alerts = [x for group in describe_alerts.by_family(answer.alerts).values() for x in group]
    key = f"alerts-{hash(tuple(alert.id for alert in alerts))}"  # new alerts clear the selection
    picked = st.dataframe(
        _table(alerts).drop(columns="What"),
        hide_index=True,
        key=key,
        on_select="rerun",
        selection_mode="multi-row",
        alt="Open alerts, by hazard family",
    )
    chosen = [alerts[at] for at in picked.selection.rows] or alerts[:1]
    with st.container(border=True):
        if len(chosen) == 1:
            _evidence(chosen[0])
        ids = [alert.id for alert in chosen]
        label = "Acknowledge this alert" if len(ids) == 1 else f"Acknowledge {len(ids):,} alerts"
        _sign_form(f"acknowledge-{hash(tuple(ids))}", label, partial(acknowledge, answer, ids))
        st.caption("Tick rows to see their evidence, or to acknowledge several at once.")


def _table(alerts: Sequence[Alert]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Family": alert.group.hazard.name,
            "Hazard": describe_alerts.hazard_title(alert),
            "Material": material_title(alert.row.material),
            "Kind": ", ".join(describe_alerts.LABELS[kind] for kind in alert.kinds),
            "New reports": sum(each.count for each in alert.evidence),
            "What": alert.what,
        }
        for alert in alerts
    )


def _evidence(alert: Alert) -> None:
    known = analyst().models.substances.named(alert.hazard.id)
    hazard = (substance_link if known else literal)(alert.hazard.name)
    st.markdown(f"**{literal(material_title(alert.row.material))}: {hazard}**")
    st.write(literal(alert.what))
    if signed := alert.acknowledgement:
        st.caption(
            literal(f"It has returned with new evidence. {describe_alerts.signature(signed)}")
        )
    table = pd.DataFrame(map(evidence_cells, alert.evidence), columns=list(EVIDENCE_COLUMNS))
    st.dataframe(table, hide_index=True, alt="The reported incidents behind this alert")


def _sign_form(key: str, label: str, sign: Callable[..., None]) -> None:
    """`key` must change with what is signed, so that a click never signs what was not shown."""
    with st.form(key, clear_on_submit=True, border=False):
        note = st.text_input(
            "Note", max_chars=MAX_NOTE, placeholder="What was done, or why nothing"
        )
        if st.form_submit_button(label, type="primary", disabled=not may_save()):
            try:
                sign(note, analyst().database)
            except FoodriskError as error:
                st.error(literal(str(error)), icon=":material/error:")
                return
            st.session_state.decision_saved = True
            st.rerun()
