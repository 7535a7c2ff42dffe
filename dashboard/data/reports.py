"""What the Data page says of an import or an update."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from core.analysis.incidents.browsing import remarks
from core.analysis.incidents.importing import ImportReport
from core.sources.tables import Rejection
from core.wording import counted
from core.workspace.access.users import Role
from dashboard.session import analyst
from dashboard.widgets.tables import download
from dashboard.widgets.text import literal


def may_import() -> bool:
    return analyst().database.user.may(Role.ANALYST)


def show_details(report: ImportReport) -> None:
    for remark in remarks(report, analyst().shipped):
        st.markdown(literal(remark))
    show_rejected(report.rejected, report.number or 0, expanded=True)


def show_rejected(rejected: Sequence[Rejection], number: int, *, expanded: bool) -> None:
    if rejected:
        with st.expander(counted(len(rejected), "rejected row"), expanded, icon=":material/block:"):
            table = pd.DataFrame({"Row": each.row, "Reason": each.reason} for each in rejected)
            st.dataframe(table, hide_index=True, alt="Rejected rows, with reasons")
            download(table, f"rejected-rows-{number}")
