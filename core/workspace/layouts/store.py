"""Remember how a file was read, for the next file with the same headings."""

import json

import sqlalchemy as sa

from core.sources.tables import Account, tidy
from core.workspace.access.users import Role
from core.workspace.database import Database
from core.workspace.layouts.schema import layout_choices


class LayoutStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def recall(self, layout: str) -> dict[str, str]:
        """Return the answers remembered for a layout. Pass this method as `Choices.recall`."""
        latest = (
            sa.select(layout_choices.c.answers)
            .where(layout_choices.c.layout == layout)
            .order_by(layout_choices.c.id.desc())
            .limit(1)
        )
        rows = self._database.rows(latest)
        return dict(json.loads(rows[0].answers)) if rows else {}

    def remember(self, account: Account) -> None:
        """Store the choices behind an account, if they are new. Call it once its data are saved."""
        if not account.layout or account.to_remember == self.recall(account.layout):
            return
        row = {
            "layout": account.layout,
            "kind": account.kind,
            "name": tidy(account.name),
            "answers": json.dumps(dict(account.to_remember), sort_keys=True),
        }
        with self._database.writing(Role.ANALYST) as connection:
            connection.execute(layout_choices.insert().values(row | self._database.signature()))
