"""The signed-in user's box in the sidebar, and the sign-in page."""

import logging

import streamlit as st

from core.errors import InputError, RoleError
from core.workspace.access.sign_outs import has_ended
from core.workspace.access.users import Role
from dashboard.access.members import SIGN_IN_BUTTON
from dashboard.session import analyst, visitor
from dashboard.widgets.text import literal


def admitted() -> bool:
    """Return whether the visitor may use the app. Shows their account, or else the sign-in page."""
    if not st.user.get("is_logged_in"):
        return _offer_sign_in()
    try:
        user = visitor()
    except RoleError as error:
        return _deny_access(str(error))
    except InputError as error:  # logged only, since the visitor may not be in the team
        logging.getLogger(__name__).error("%s", error)
        return _deny_access("The team's settings cannot be read: tell whoever runs foodrisk.")
    if has_ended(st.user.to_dict(), analyst().database):  # they signed out in another tab
        return _offer_sign_in()
    with st.sidebar:
        roles = ", ".join(role for role in Role if role in user.roles)
        st.caption(f"Signed in as **{literal(user.name)}**  \n{roles.capitalize()}")
        _sign_out()
    return True


def _offer_sign_in() -> bool:
    st.title("foodrisk", anchor=False)
    st.write("Which foods a substance is likely to turn up in, and why.")
    if st.button("Sign in", key=SIGN_IN_BUTTON, type="primary", icon=":material/login:"):
        st.login()
    return False


def _deny_access(why: str) -> bool:
    st.title("foodrisk", anchor=False)
    st.warning(literal(why), icon=":material/lock:")
    _sign_out()
    return False


def _sign_out() -> None:
    if st.button("Sign out", key=SIGN_IN_BUTTON, icon=":material/logout:", size="small"):
        st.logout()
        st.stop()
