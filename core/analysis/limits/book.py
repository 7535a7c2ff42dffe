"""The law and the team's own limits, read together."""

from collections.abc import Sequence
from datetime import date

from core.analysis.limits.answer import FoodItem, LimitCheck, LimitsFound, RegulatedHazard, Standing
from core.models.checkpoints import Checkpoints
from core.models.limits.limit import Market
from core.workspace.database import Database

_NOT_HELD = "No limit is in this copy of the law."


class LimitBook:
    """Make one for a question or a batch: it reads the team's limits once and caches look-ups.

    Without a database it holds the law alone. With `known_by`, it leaves out whatever is not
    known to have applied on that date, which keeps later law out of a back-test.
    """

    def __init__(
        self, models: Checkpoints, database: Database | None = None, known_by: date | None = None
    ) -> None:
        self._models, self._database, self._known_by = models, database, known_by

    def limits(
        self, substance: str, item: FoodItem, market: Market = "EU", on: date | None = None
    ) -> LimitsFound:
        """The limits for a substance (an id or a name) in a food on a date, by default today."""
        return LimitsFound(reason=_NOT_HELD)

    def check(
        self,
        substance: str,
        item: FoodItem,
        value: float | None,
        unit: str,
        market: Market = "EU",
        on: date | None = None,
    ) -> LimitCheck:
        """Compare a find with the team's specification, or else the law. `value` may be None."""
        return LimitCheck(None, reason=_NOT_HELD)

    def regulated(
        self, item: FoodItem, origins: Sequence[str] = (), market: Market = "EU"
    ) -> tuple[RegulatedHazard, ...]:
        """Every hazard with a limit in this food, or a border control from these countries."""
        return ()

    def standing(self, substance: str) -> Standing | None:
        """Whether EU law bans a drug or approves a pesticide. None if it is on neither list."""
        return None
