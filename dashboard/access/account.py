"""Who is signed in, or the sign-in page that everyone else sees instead of a page."""

import logging

import streamlit as st

from core.errors import InputError, RoleError
from core.workspace.access.sign_outs import has_ended
from core.workspace.access.users import Role
from dashboard.access.members import DOOR
from dashboard.session import analyst, visitor
from dashboard.widgets.text import literal


def admitted() -> bool:
    """Show the visitor's account if they may use the app, and otherwise the way to sign in."""
    if not st.user.get("is_logged_in"):
        return _offer_sign_in()
    try:
        user = visitor()
    except RoleError as error:
        return _turn_away(str(error))
    except InputError as error:  # its detail is not for someone who may be unlisted
        logging.getLogger(__name__).error("%s", error)
        return _turn_away("The team's settings cannot be read: tell whoever runs foodrisk.")
    if has_ended(st.user.to_dict(), analyst().database):  # in another tab
        return _offer_sign_in()
    with st.sidebar:
        roles = ", ".join(role for role in Role if role in user.roles)
        st.caption(f"Signed in as **{literal(user.name)}**  \n{roles.capitalize()}")
        _sign_out()
    return True


def _offer_sign_in() -> bool:
    st.title("foodrisk", anchor=False)
    st.write("Which foods a substance is likely to turn up in, and why.")
    if st.button("Sign in", key=DOOR, type="primary", icon=":material/login:"):
        st.login()
    return False


def _turn_away(why: str) -> bool:
    st.title("foodrisk", anchor=False)
    st.warning(literal(why), icon=":material/lock:")
    _sign_out()
    return False


def _sign_out() -> None:
    if st.button("Sign out", key=DOOR, icon=":material/logout:", size="small"):
        st.logout()
        st.stop()
