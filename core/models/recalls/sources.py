"""What each source of recalls counts, and how it is biased."""

from dataclasses import dataclass
from typing import Literal

RecallMarket = Literal["EU", "US", "Canada"]
MARKETS: tuple[RecallMarket, ...] = ("EU", "US", "Canada")


@dataclass(frozen=True, slots=True)
class RecallSource:
    name: str
    market: RecallMarket | None  # None for a source that covers the world
    unit: str  # what one event is
    bias: str


SOURCES = {
    "fda": RecallSource(
        "FDA recalls",
        "US",
        "recall",
        "Our copy holds a selection of FDA's recalls, with one product each and no origin. Most "
        "are for labelling errors and pathogens, which firms find themselves.",
    ),
    "fsis": RecallSource(
        "USDA FSIS recalls",
        "US",
        "recall",
        "Meat, poultry and egg products only, with public health alerts, and no origin. Titles "
        "seldom say which allergen or foreign body it was.",
    ),
    "refusals": RecallSource(
        "FDA import refusals",
        "US",
        "shipment",
        "Only India, Vietnam and Ecuador, so origins cannot be ranked. A charge names a class of "
        "problem, and most refusals need no laboratory result.",
    ),
    "cfia": RecallSource(
        "CFIA recalls",
        "Canada",
        "recall",
        "Products were cut from titles, and many are fragments. One cause can lead to "
        "several notices. There is no origin.",
    ),
    "fraud_news": RecallSource(
        "Press reports of fraud",
        None,
        "report",
        "Reports from any country, unverified. Over 40% are about smuggling or missing papers, "
        "and not about what is in the food.",
    ),
}
