"""Fixtures for tests that run under `quinzee exec`. Each test starts from the same warehouse."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
import snowflake.connector


@pytest.fixture(scope="session")
def connection():
    with snowflake.connector.connect() as connection:
        connection.cursor().execute("call quinzee$snapshot()")
        yield connection


@pytest.fixture(autouse=True)
def sql(connection):
    """Runs statements and returns the rows of the last."""

    def sql(*statements):
        return [connection.cursor().execute(statement).fetchall() for statement in statements][-1]

    yield sql
    sql("call quinzee$restore()")


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command in an empty folder, which is also its home, and returns what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*command, input=None, status=0):
        env = {**os.environ, "HOME": str(tmp_path)}
        done = subprocess.run(command, input=input, env=env, capture_output=True, text=True)
        assert done.returncode == status, done.stdout[-4000:] + done.stderr[-4000:]
        return done.stdout

    return run


@pytest.fixture
def project(request, tmp_path):
    """A copy of the `project` folder beside the test."""
    return Path(shutil.copytree(request.path.parent / "project", tmp_path / "project"))
