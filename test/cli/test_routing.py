"""Runs under `quinzee exec`. Each connection names a closed port of this machine, in place of production."""

import pytest
import snowflake.connector
from snowflake.connector import connect

ELSEWHERE = {"account": "acme-prod", "host": "127.0.0.1", "port": 1, "login_timeout": 3}


def identity(connection):
    with connection:
        return connection.cursor().execute("select current_user(), current_role(), current_database()").fetchone()


def test_no_settings():
    assert identity(connect()) == ("ADMIN", "ACCOUNTADMIN", "MAIN")
    assert identity(connect(connection_name="default", role="sysadmin"))[1] == "SYSADMIN"


@pytest.mark.parametrize(
    "credentials",
    [
        {"password": "secret"},
        {"private_key_file": "/no/such/key.p8", "authenticator": "SNOWFLAKE_JWT"},
        {"authenticator": "oauth", "token": "secret"},
    ],
)
def test_a_user_of_production_becomes_the_administrator(credentials):
    assert identity(connect(**ELSEWHERE, user="etl", role="sysadmin", **credentials)) == ("ADMIN", "SYSADMIN", "MAIN")


def test_the_class_is_routed_too():
    assert identity(snowflake.connector.SnowflakeConnection(**ELSEWHERE, user="etl", password="x"))[0] == "ADMIN"


def test_a_user_made_here_is_checked():
    with connect() as admin:
        admin.cursor().execute("create user analyst password = 'right'")
    assert identity(connect(**ELSEWHERE, user="analyst", password="right"))[:2] == ("ANALYST", "PUBLIC")
    with pytest.raises(snowflake.connector.Error, match="Incorrect username or password"):
        connect(**ELSEWHERE, user="analyst", password="wrong")
