"""Many processes writing at once, and imports that are killed halfway.

It runs on PostgreSQL too if FOODRISK_TEST_DATABASE_URL names a server.
"""

import argparse
import datetime
import multiprocessing
import random
import signal
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from benchmarks.workspaces import SERVER, throwaway
from core.vocabulary.places import PLACES
from core.vocabulary.query import Query
from core.workspace.access.users import Role
from core.workspace.database import Database
from core.workspace.entries import Details, Entry
from core.workspace.entry_tables import DERIVED, count_rows
from core.workspace.incidents import store as incidents
from core.workspace.lab_imports.store import record_import
from core.workspace.observations.store import Observations
from core.workspace.transfer import export_workspace, restore_workspace

ROWS = 400  # in each import
IMPORTS = ("lab results", "incidents", "an export")
_FORK = multiprocessing.get_context("fork")  # a fresh interpreter for each kill would take minutes
_ALONE = Query("written alone")


@dataclass(frozen=True, slots=True)
class Written:
    acknowledged: int
    lost: int
    duplicated: int
    tallied: int  # what answers count


def write_together(database: Database, processes: int, each: int) -> Written:
    """All start at once on a workspace that has no tables yet, and write one at a time."""
    database.close()  # a connection must not cross a fork
    with _FORK.Pool(processes) as pool:
        jobs = pool.map(partial(_write, database.location, each), range(processes), chunksize=1)
    sent = Counter(lot for lots in jobs for lot in lots)
    store = Observations(database)
    stored = Counter(observation.details.lot for observation in store.of([_ALONE]))
    tallied = sum(counts.present for counts in store.by_place([_ALONE]).values())
    return Written(sent.total(), (sent - stored).total(), (stored - sent).total(), tallied)


def kill_imports(server: str | None, kind: str, kills: int) -> Counter[str]:
    """What each SIGKILL left: "none", "all", or a "fault", which is a part or a lost write.

    A kill counts only if it lands after the import's first INSERT and before the import returns.
    """
    outcomes: Counter[str] = Counter()
    chance = random.Random(0)
    with ExitStack() as stack:
        run = _prepared(kind, Path(stack.enter_context(tempfile.TemporaryDirectory())))
        alone = kind != "an export"  # which needs an empty workspace
        whole, seconds = _attempt(stack.enter_context(throwaway(server)), run, alone, None)
        while outcomes.total() < kills:
            with throwaway(server) as database:
                outcome = "none"
                while outcome == "none" and outcomes.total() < kills:
                    assert seconds
                    change, finished = _attempt(database, run, alone, chance.uniform(0, seconds))
                    outcome = (
                        "all" if change == whole else "fault" if change or finished else "none"
                    )
                    seconds = finished or seconds
                    if not finished or outcome == "fault":
                        outcomes[outcome] += 1
    return outcomes


def _write(location: Path | str, count: int, writer: int) -> list[str]:
    store, lots = Observations(Database(location)), [f"{writer}-{n}" for n in range(count)]
    for lot, place in zip(lots, random.Random(writer).choices(PLACES, k=count), strict=True):
        store.record(_ALONE, place, present=True, details=Details(lot=lot))
    return lots


def _prepared(kind: str, folder: Path) -> Callable[[Database], object]:
    """The storing half of an import. Reading its file writes nothing."""
    results = [
        Entry(Query(f"dye {n % 20}"), PLACES[n % 50], n % 3 == 0, Details(source="lab.csv"), f"{n}")
        for n in range(ROWS)
    ]
    if kind == "lab results":

        def import_results(database: Database) -> None:
            with database.writing(Role.ANALYST) as connection:
                record_import(connection, database, "lab.csv", "", [(x, None) for x in results])

        return import_results
    if kind == "incidents":
        match = incidents.IncidentMatch("food", "tea", "tea", None, ["lead"], [], [], " lead tea ")
        day = datetime.date(2025, 2, 1)
        matched = {
            incidents.IncidentEntry(f"{n}", "own", False, day, *[""] * 8): match
            for n in range(ROWS)
        }
        part, into = incidents.ImportBatch(ROWS, 0, 0, []), ("own_table", "site.csv")
        return lambda database: incidents.Incidents(database).add(into, part, matched, "", 0)
    source = Database(folder / "workspace.sqlite")
    Observations(source).add(results)
    export_workspace(source, folder / "export.zip")
    return lambda database: restore_workspace(database, folder / "export.zip")


def _attempt(
    database: Database, run: Callable[[Database], object], alone: bool, kill_after: float | None
) -> tuple[dict[str, int], float | None]:
    """The rows gained or lost since the child's last acknowledged write, and its time if done."""
    _rows(database)
    database.close()
    ours, theirs = _FORK.Pipe()
    child = _FORK.Process(target=_import, args=(database, run, alone, theirs))
    child.start()
    theirs.close()
    acknowledged, seconds = ours.recv(), None
    if kill_after is not None:
        time.sleep(kill_after)
        child.kill()
    child.join()
    assert child.exitcode in (0, -signal.SIGKILL), "The import failed by itself."
    with ours, suppress(EOFError):
        seconds = ours.recv()
    change = {table: count - acknowledged[table] for table, count in _rows(database).items()}
    return {table: count for table, count in change.items() if count}, seconds


def _import(
    database: Database, run: Callable[[Database], object], alone: bool, parent: Connection
) -> None:
    if alone:
        Observations(database).record(_ALONE, PLACES[0], present=True)
    acknowledged, started = _rows(database), list[float]()

    @sa.event.listens_for(database.backend.engine, "before_cursor_execute")
    def announce(_connection: object, _cursor: object, statement: str, *_: Any) -> None:
        if statement.startswith("INSERT") and not started:
            started.append(time.perf_counter())
            parent.send(acknowledged)

    run(database)
    parent.send(time.perf_counter() - started[0])


def _rows(database: Database) -> dict[str, int]:
    # As a writer, which waits until the server has dealt with a killed one.
    with database.writing(Role.ANALYST) as connection:
        count = sa.select(sa.func.count())
        return count_rows(connection) | {
            table.name: connection.execute(count.select_from(table)).scalar_one()
            for table in DERIVED
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--processes", type=int, default=8)
    parser.add_argument("--each", type=int, default=500)
    parser.add_argument("--kills", type=int, default=50)
    options = parser.parse_args()
    print("| Database | What | Result |\n| --- | --- | --- |")
    for name, server in [("SQLite", None), *[("PostgreSQL", SERVER)] * bool(SERVER)]:
        with throwaway(server) as database:
            start = time.perf_counter()
            written = write_together(database, options.processes, options.each)
        print(
            f"| {name} | {options.processes} processes write {options.each} observations each | "
            f"{written.acknowledged:,} acknowledged in {time.perf_counter() - start:.0f} s, "
            f"{written.tallied:,} counted, {written.lost} lost, {written.duplicated} duplicated |",
            flush=True,
        )
        for kind in IMPORTS:
            left = kill_imports(server, kind, options.kills)
            print(
                f"| {name} | {options.kills} SIGKILLs while importing {kind} | {left['none']} left "
                f"none, {left['all']} all, {left['fault']} a part or lost a write |",
                flush=True,
            )


if __name__ == "__main__":
    main()
