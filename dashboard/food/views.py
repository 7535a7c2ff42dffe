"""A food's answer: its chart, the tabs below it and its download."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from core.analysis.food import describe_food
from core.analysis.food.answer import FoodAnswer, HazardShare
from core.analysis.food.ranking import history, rising_years
from core.analysis.observations.describe_observations import observed
from core.analysis.reviews import describe_reviews
from core.vocabulary.hazard_families import family_name
from core.wording import counted, percent
from dashboard.data.recalls import show_recalls
from dashboard.limits.views import food_limits
from dashboard.monitoring.views import show_rates
from dashboard.reviews.verdict_views import review_link
from dashboard.session import analyst
from dashboard.widgets.charts import Bar, show_bars, show_years
from dashboard.widgets.tables import COUNT, SHARE, linked_table
from dashboard.widgets.text import literal, substance_link

TOP = 10
MEMBERS = 3  # named beneath a family
LISTED = 100  # rows of the table, besides every hazard that has been reported


def hazard_chart(answer: FoodAnswer, hazards: Sequence[HazardShare]) -> None:
    """What is predicted beside what is on record, from the origin if there is one."""
    total = answer.from_origin if answer.origin else answer.incidents
    source = _from(answer)
    bars = []
    for hazard, counts in zip(hazards[:TOP], answer.own_counts(hazards[:TOP]), strict=True):
        name = hazard.substance.name
        label = percent(hazard.probability) + observed(counts)
        label += describe_reviews.beside(answer.panel(hazard))
        bars.append(Bar(name, "Predicted", hazard.probability, label))
        if answer.incidents:
            count = hazard.from_origin if answer.origin else hazard.reported
            label = f"{count:,} of {total:,}{source}" if count else f"not reported{source}"
            if hazard.reported and not count:
                label += f", {hazard.reported:,} from elsewhere"
            if hazard.rising:
                label += " · rising"
            share = count / max(total, count, 1)
            bars.append(Bar(name, "Reported", share, label))
    axis = describe_food.share_of(answer)
    show_bars(bars, axis[0].upper() + axis[1:], alt=describe_food.headline(hazards))


def why(answer: FoodAnswer, hazards: Sequence[HazardShare]) -> None:
    _explained(answer, hazards[:TOP])
    st.caption(
        "The prediction weighs this food's own record, its raw commodity, related foods, its "
        "category, similar product names and the origin, and counts recent months for more. A "
        "notification counts once in a family, however many of its members it names."
    )


def not_yet_reported(answer: FoodAnswer, hazards: Sequence[HazardShare]) -> None:
    st.write("Predicted only: plausible here, but with no notification in this food so far.")
    if unreported := [hazard for hazard in hazards if not hazard.reported]:
        _explained(answer, unreported[:TOP])


def rising(answer: FoodAnswer, hazards: Sequence[HazardShare]) -> None:
    first, recent = rising_years(analyst().models)
    if risen := [hazard for hazard in hazards if hazard.rising]:
        _explained(answer, risen)
    else:
        st.write("Nothing here is clearly rising.")
    st.caption(
        f"Rising: this food and hazard, from any origin, have at least twice the share of all "
        f"reports since {recent} that they had from {first} to {recent - 1}, and more than chance "
        "explains among all the pairs tested. A new limit or more checks can be the cause."
    )


def reports(answer: FoodAnswer, hazards: Sequence[HazardShare]) -> None:
    if not answer.incidents:
        st.write(f"No notification up to {answer.coverage}. That does not mean safe.")
        return
    if not answer.food:
        st.write("Notifications are charted for one food at a time. The Table tab has the counts.")
        return
    reported = {hazard.substance.name: hazard for hazard in hazards if hazard.reported}
    name = st.selectbox("Hazard", list(reported), index=None, placeholder="All hazards")
    hazard = reported[name] if name else None
    past = history(answer.food, hazard.substance if hazard else None, analyst().models)
    by_year, by_origin = st.columns([3, 2])
    with by_year:
        show_years(pd.DataFrame(past.years))
    origins = list(past.origins.items())[:8]
    if bars := [Bar(origin, "Reported", count, f"{count:,}") for origin, count in origins]:
        with by_origin:
            show_bars(bars, "Incidents by origin", "d", alt="By origin")
    if hazard and hazard.references:
        st.write(literal(f"Latest RASFF references{_from(answer)}: {', '.join(hazard.references)}"))
    st.caption(
        f"Notifications from every origin, up to {answer.coverage}. Coverage differs by year, so "
        "this is not a trend: before mid-2012 the data holds no pesticide, mycotoxin or pathogen."
    )


def limits(answer: FoodAnswer, hazards: Sequence[HazardShare]) -> None:
    if answer.read_as:
        food_limits(answer.read_as, [answer.origin] if answer.origin else [])


def surveys(answer: FoodAnswer, hazards: Sequence[HazardShare]) -> None:
    show_rates(answer.read_as, answer.origin)


def recalls(answer: FoodAnswer, hazards: Sequence[HazardShare]) -> None:
    if answer.food_and_raw_ids:
        show_recalls(answer.food_and_raw_ids)
    else:
        st.write("Recalls are counted by food, and this name was not read as one.")


def fraud(answer: FoodAnswer, hazards: Sequence[HazardShare]) -> None:
    if not answer.fraud:
        st.write(describe_food.NO_FRAUD)
        return
    st.write("Reported substitution, dilution, illegal dyes and false papers. None is predicted.")
    if summary := describe_food.fraud_summary(answer):
        st.write(literal(summary))
    linked_table(
        pd.DataFrame(
            {
                "Substance": each.substance.name,
                "Reported in the literature": f"{each.literature:,}",
                "Reported in incidents": f"{each.notifications:,}",
                "Also in the press": f"{each.press:,}",
                "Last": str(each.last_year),
            }
            for each in answer.fraud
        )
    )
    st.caption("The literature counts studies and cases, which are not a share of anything.")


def own_results(answer: FoodAnswer, hazards: Sequence[HazardShare]) -> None:
    if not answer.observed:
        st.write("Your team has recorded no result for this food.")
    else:
        shares = {each.substance.id: percent(each.probability) for each in answer.hazards}
        names = {each.substance.name: each.substance.id for each in answer.hazards}
        in_family = {name: f"{shares[key]} for {name}" for name, key in names.items()}
        shown = answer.observed[:LISTED]
        table = pd.DataFrame(
            {
                # A description with no name has no address of its own.
                "Substance": (literal if name.endswith("…") else substance_link)(name),
                "Observed": literal(describe_food.own_result(counts)),
                "Predicted": literal(
                    shares.get(
                        substance.id, in_family.get(family_name(name) or "", "not predicted")
                    )
                    + describe_reviews.beside(answer.reviews.get(substance.id, ()))
                ),
            }
            for substance, _, counts in shown
            for name in [substance.name]
        )
        st.table(table, border="horizontal", hide_index=True)
        more = f" The download has all {len(answer.observed):,}."
        st.caption(describe_food.OWN_RESULTS + (more if len(answer.observed) > LISTED else ""))
    if answer.food:
        chosen = {"mode": "Browse", "place": f"{answer.food.name} (food)"}
        st.page_link("app_pages/observations.py", label="Browse observations", query_params=chosen)


def numbers(answer: FoodAnswer, hazards: Sequence[HazardShare]) -> None:
    shown = [
        each
        for at, each in enumerate(hazards)
        if at < LISTED or each.reported or answer.panel(each) or each.member_panels(answer.reviews)
    ]
    table = _table(answer, shown).drop(columns="why").rename(columns=lambda c: c[0].upper() + c[1:])
    st.dataframe(
        table,
        hide_index=True,
        column_config={"Predicted share": SHARE, "Reported": COUNT},
        alt="Hazards",
    )
    st.caption(f"The download has all {counted(len(hazards), 'hazard')}.")


def answer_table(answer: FoodAnswer, hazards: Sequence[HazardShare]) -> pd.DataFrame:
    about = {
        "share of": describe_food.share_of(answer),
        "query": answer.query,
        "read as": answer.read_as.name if answer.read_as else "",
        "incidents up to": answer.coverage,
        "model version": answer.model_version,
    }
    table = _table(answer, hazards)
    if answer.observed:  # a substance that the team has tested for has a row even if not predicted
        own = pd.DataFrame(
            {
                "hazard": substance.name,
                "observed present": counts.present,
                "observed absent": counts.absent,
                "observed within the limit": counts.within,
                "observed breaches": counts.breaches,
                "last found": str(counts.last_found or ""),
            }
            for substance, _, counts in answer.observed
        )
        others = own[~own["hazard"].isin(table["hazard"])]
        table = pd.concat([table.merge(own, how="left", on="hazard"), others]).convert_dtypes()
    return table.assign(**about)


def _table(answer: FoodAnswer, hazards: Sequence[HazardShare]) -> pd.DataFrame:
    rows = [
        {
            "hazard": each.substance.name,
            "kind": each.kind,
            "predicted share": round(each.probability, 6),
            "reported": each.reported,
            **({f"reported from {answer.origin}": each.from_origin} if answer.origin else {}),
            "members reported": describe_food.members(each, None),
            "last reported": str(each.last_year or ""),
            "rising": "yes" if each.rising else "",
            f"latest RASFF references{_from(answer)}": "; ".join(each.references),
            "why": each.why,
            describe_reviews.HEADING: describe_reviews.of_family(
                answer.panel(each), each.member_panels(answer.reviews)
            ),
        }
        for each in hazards
    ]
    return pd.DataFrame(rows)


def _from(answer: FoodAnswer) -> str:
    return f" from {answer.origin}" if answer.origin else ""


def _members(answer: FoodAnswer, hazard: HazardShare) -> str:
    """A line beneath a family's name: its commonest members, and any that experts have judged."""
    named = [
        f"{substance_link(substance.name)} ({reported:,}{describe_reviews.beside(panel)})"
        for at, (substance, reported) in enumerate(hazard.members)
        if (panel := answer.reviews.get(substance.id, ())) or at < MEMBERS
    ]
    if rest := len(hazard.members) - len(named):
        named.append(f"{rest:,} more")
    return f"  \n:small[including {', '.join(named)}]" if named else ""


def _explained(answer: FoodAnswer, hazards: Sequence[HazardShare]) -> None:
    table = pd.DataFrame(  # more columns than these do not fit on a phone
        {
            "Hazard": f"{substance_link(name)} :gray[{each.kind}]{_members(answer, each)}",
            "Predicted": f"{literal(percent(each.probability))} :small[{experts}]",
            "Reported": literal(each.why),
        }
        for each in hazards
        for name in [each.substance.name]
        for experts in [review_link(answer.panel(each), name, answer.place)]
    )
    st.table(table, border="horizontal", hide_index=True)


TABS = {
    "Why": why,
    "Limits": limits,
    "Pesticide surveys": surveys,
    "Reports": reports,
    "Recalls": recalls,
    "Not yet reported": not_yet_reported,
    "Rising": rising,
    "Fraud": fraud,
    "Your results": own_results,
    "Table": numbers,
}
