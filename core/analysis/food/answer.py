"""The answer to "what should this food be tested for?"."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from core.analysis.substance.identify import Status
from core.models.food_reader.reading import FoodReading
from core.vocabulary.foods import Food
from core.vocabulary.hazard_families import family_name
from core.vocabulary.places import Place
from core.vocabulary.substances import Substance
from core.workspace.observations.tallies import Counts
from core.workspace.reviews.store import Panel

# name: a food's own name or a synonym. product: a food read from a longer product name.
# imported: a product that only the user's imported incidents name. similar: no food is sure.
# corrected: as the team said that the name is to be read.
Reading = Literal["name", "product", "imported", "similar", "corrected"]


class FamilyMember(NamedTuple):
    """One substance of a hazard family, such as a serovar of Salmonella."""

    substance: Substance
    reported: int  # notifications in this food that name it


@dataclass(frozen=True, slots=True)
class HazardShare:
    """One hazard family in one food. Most families have only the one substance."""

    substance: Substance
    kind: str  # one of core.models.hazards.hazard_kinds.KINDS
    probability: float  # predicted share of this food's coming notifications that name it
    reported: int  # notifications in this food
    from_origin: int  # those of them from the origin asked about
    not_rasff: int  # those of them that are the team's own incidents or openFDA's recalls
    last_year: int | None
    references: tuple[str, ...]  # the latest; from the origin, if one was asked about
    rising: bool
    why: str
    members: tuple[FamilyMember, ...] = ()  # those reported in this food, commonest first

    def includes(self, name: str) -> bool:
        """Whether the substance with this name is in the family, and is not the family itself."""
        return name != self.substance.name and family_name(name) == self.substance.name

    def member_panels(self, panels: Mapping[str, Panel]) -> list[Panel]:
        """Of a place's verdicts by substance id, those on this family's members."""
        return [
            panel
            for key, panel in panels.items()
            if key != self.substance.id and self.includes(panel[0].prediction.substance.name)
        ]


@dataclass(frozen=True, slots=True)
class FraudReport:
    """Reported, never predicted: the literature has no denominator to make a share of."""

    substance: Substance
    literature: int  # records in the fraud literature
    notifications: int
    last_year: int
    specific: bool  # an adulterant or a false claim: the literature has it, or it is an illegal dye
    press: int = 0  # press reports, which are unverified

    @property
    def unspecified(self) -> bool:
        """Whether the reports say only that there was fraud, and not what it was."""
        return self.substance.name in ("adulteration", "fraud")


class OwnResult(NamedTuple):
    """The team's observations of one substance: neither reported nor predicted."""

    substance: Substance
    known: bool  # to the vocabulary
    counts: Counts


@dataclass(frozen=True, slots=True)
class FoodAnswer:
    """The hazards predicted for one food and origin, or the `reason` for abstaining."""

    query: str
    status: Status
    model_version: str
    cutoff: str  # the latest incident, imported or shipped
    coverage: str  # the cut-off of the shipped counts and what imports add, in words
    reason: str | None = None  # for abstaining
    food: Food | None = None  # None for a blend or packaging: see `read_as`
    reading: Reading | None = None
    read_as: FoodReading | None = None  # None only if the query was refused
    similar: tuple[Food, ...] = ()  # the foods that the prediction leans on
    suggestions: tuple[Food, ...] = ()  # the foods of an unsure reading's guesses
    origin: str | None = None
    incidents: int = 0  # notifications for this food with a known hazard
    from_origin: int = 0  # those of them from the origin asked about
    not_rasff: int = 0  # those of them that are the team's own incidents or openFDA's recalls
    hazards: tuple[HazardShare, ...] = ()  # likeliest first
    fraud: tuple[FraudReport, ...] = ()  # in the order of `ranked_fraud`
    observed: tuple[OwnResult, ...] = ()  # in this food, from any origin; the finds come first
    found_on_shelf: tuple[OwnResult, ...] = ()  # finds that name only this food's shelf
    reviews: Mapping[str, Panel] = field(default_factory=dict, hash=False)  # by substance id

    @property
    def abstained(self) -> bool:
        return self.status == "abstained"

    @property
    def place(self) -> Place:
        """A food that the vocabulary lacks goes by its name."""
        return Place("food", self.food.id if self.food else self.query.casefold())

    @property
    def food_and_raw_ids(self) -> list[str]:
        """The ids of the foods that were read, and then of their raw commodities."""
        foods = self.read_as.foods if self.read_as else ()
        ids = [*(food.id for food in foods), *(food.raw for food in foods if food.raw)]
        return list(dict.fromkeys(ids))

    def panel(self, hazard: HazardShare) -> Panel:
        return self.reviews.get(hazard.substance.id, ())

    def own_counts(self, hazards: Sequence[HazardShare]) -> list[Counts]:
        """The team's results for each family: its own, and the finds of its members.

        A member's absence says nothing of the rest of the family, so it is not counted.
        """
        if not self.observed:
            return [Counts()] * len(hazards)
        own = {each.substance.id: each.counts for each in self.observed}
        ids = {each.substance.name: each.substance.id for each in hazards}
        for substance, _, counts in self.found:
            if (key := ids.get(family_name(substance.name) or "")) and key != substance.id:
                own[key] = own.get(key, Counts()).plus(counts._replace(absent=0, absent_weight=0))
        return [own.get(each.substance.id, Counts()) for each in hazards]

    @property
    def found(self) -> list[OwnResult]:
        return [each for each in self.observed if each.counts.present]
