"""Connections to the server that `python.test.ts` has started."""

import os

import pytest
import snowflake.connector


@pytest.fixture
def connect():
    opened = []

    def connect(**options):
        defaults = {
            "host": "127.0.0.1",
            "port": int(os.environ["QUINZEE_PORT"]),
            "protocol": "http",
            "account": "local",
            "user": os.environ["QUINZEE_USER"],
            "password": os.environ["QUINZEE_PASSWORD"],
        }
        opened.append(snowflake.connector.connect(**{**defaults, **options}))
        return opened[-1]

    yield connect
    for connection in opened:
        connection.close()


@pytest.fixture
def cursor(connect):
    return connect(paramstyle="qmark").cursor()


@pytest.fixture(params=["arrow", "json"])
def any_format(request, connect):
    return connect(session_parameters={"PYTHON_CONNECTOR_QUERY_RESULT_FORMAT": request.param}).cursor()
