"""Every test of the workspace runs on SQLite, and on the PostgreSQL server that `.ci/run` names."""

import os
import uuid

import psycopg
import pytest
import sqlalchemy as sa

from core.workspace.database import Database

BACKENDS = ["sqlite", "postgresql"]


@pytest.fixture
def server_url():
    url = os.environ.get("FOODRISK_TEST_DATABASE_URL")
    if not url:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("FOODRISK_TEST_DATABASE_URL names no PostgreSQL server")
    return url


@pytest.fixture
def new_database(request, tmp_path):
    """Makes empty workspaces: each a file of its own, or a schema of its own on the server."""

    def make(backend):
        name = f"test_{uuid.uuid4().hex}"
        if backend == "sqlite":
            return Database(tmp_path / name / "workspace.sqlite")
        server = request.getfixturevalue("server_url")
        _run(server, f"CREATE SCHEMA {name}")
        request.addfinalizer(lambda: _run(server, f"DROP SCHEMA {name} CASCADE"))
        url = sa.make_url(server).update_query_dict({"options": f"-csearch_path={name}"})
        database = Database(url.render_as_string(hide_password=False))
        request.addfinalizer(database.close)
        return database

    return make


@pytest.fixture(params=BACKENDS)
def backend(request):
    return request.param


@pytest.fixture
def database(new_database, backend):
    """An empty workspace. `Database(database.location)` opens it as another process would."""
    return new_database(backend)


def _run(url, statement):
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(statement)
