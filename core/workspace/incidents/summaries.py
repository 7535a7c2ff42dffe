"""Cache arrays that are computed from all imported incidents, until those or the models change."""

import contextlib
import io
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from core.errors import WorkspaceError
from core.workspace.access.users import Role
from core.workspace.database import Database
from core.workspace.incidents.schema import incident_summaries

Summary = Mapping[str, NDArray[Any]]


def cached_summary(
    database: Database, name: str, state: str, compute: Callable[[], Summary]
) -> Summary:
    """Return the arrays stored under `name` for this `state`, or compute and store them."""
    own = incident_summaries.c.name == name
    query = sa.select(incident_summaries.c.arrays).where(own, incident_summaries.c.state == state)
    for (stored,) in database.rows(query):
        with np.load(io.BytesIO(stored), allow_pickle=False) as arrays:
            return dict(arrays)
    summary, file = compute(), io.BytesIO()
    np.savez_compressed(file, allow_pickle=False, **summary)
    row = {"name": name, "state": state, "arrays": file.getvalue()}
    # Viewers may write to a cache, and a read-only workspace answers without it.
    with contextlib.suppress(WorkspaceError), database.writing(Role.VIEWER) as connection:
        connection.execute(incident_summaries.delete().where(own))
        connection.execute(incident_summaries.insert().values(row))
    return summary
