"""Passwords, key pairs and access tokens."""

import base64

import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from snowflake.connector.errors import DatabaseError


def who(connection):
    return connection.cursor().execute("SELECT CURRENT_USER(), CURRENT_ROLE()").fetchone()


@pytest.mark.parametrize("options", [{"password": "wrong"}, {"user": "nobody"}])
def test_wrong_credentials(connect, options):
    with pytest.raises(DatabaseError, match="Incorrect username or password"):
        connect(**options)


def test_password(connect, cursor):
    cursor.execute("CREATE USER clerk PASSWORD = 'pässword 1' LOGIN_NAME = 'clerk@example.com'")
    assert who(connect(user="Clerk@Example.com", password="pässword 1")) == ("CLERK", "PUBLIC")
    with pytest.raises(DatabaseError, match="not granted to this user"):
        connect(user="clerk@example.com", password="pässword 1", role="accountadmin")


def test_disabling_a_user_ends_their_sessions(connect, cursor):
    cursor.execute("CREATE USER guest PASSWORD = 'password 2'")
    guest = connect(user="guest", password="password 2")
    cursor.execute("ALTER USER guest SET DISABLED = TRUE")
    with pytest.raises(DatabaseError, match="Session no longer exists"):
        who(guest)
    with pytest.raises(DatabaseError, match="User access disabled"):
        connect(user="guest", password="password 2")


def test_key_pair(connect, cursor):
    key, other = (rsa.generate_private_key(65537, 2048) for _ in range(2))
    public = base64.b64encode(key.public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)).decode()
    cursor.execute(f"CREATE USER robot TYPE = SERVICE RSA_PUBLIC_KEY_2 = '{public}'")
    assert who(connect(user="robot", password=None, private_key=key)) == ("ROBOT", "PUBLIC")
    for options in ({"user": "robot", "private_key": other}, {"private_key": key}):
        with pytest.raises(DatabaseError, match="JWT token is invalid"):
            connect(password=None, **options)


def test_access_token(connect, cursor):
    for statement in (
        "CREATE USER runner",
        "GRANT ROLE sysadmin TO USER runner",
        "GRANT ROLE useradmin TO USER runner",
    ):
        cursor.execute(statement)
    [(name, secret)] = cursor.execute("ALTER USER runner ADD PAT ci ROLE_RESTRICTION = 'sysadmin'")
    assert name == "CI"
    by_token = {"user": "runner", "password": None, "authenticator": "PROGRAMMATIC_ACCESS_TOKEN", "token": secret}
    assert who(connect(**by_token)) == who(connect(user="runner", password=secret)) == ("RUNNER", "SYSADMIN")
    for escape in ("USE ROLE useradmin", "USE SECONDARY ROLES ALL", "CREATE ROLE r", "ALTER USER ADD PAT wider"):
        with pytest.raises(DatabaseError):
            connect(**by_token).cursor().execute(escape)
    with pytest.raises(DatabaseError, match="token is invalid"):
        connect(**{**by_token, "user": "tester"})
    cursor.execute("ALTER USER runner REMOVE PAT ci")
    with pytest.raises(DatabaseError, match="token is invalid"):
        connect(**by_token)


@pytest.mark.parametrize("kind", ["database", "schema", "warehouse"])
def test_validated_names(connect, kind):
    names = {"database": "main", "schema": "public"}
    connect(**{**names, kind: "absent"})
    connect(**names, validate_default_parameters=True)
    with pytest.raises(DatabaseError, match=f"requested {kind} does not exist"):
        connect(**{**names, kind: "absent"}, validate_default_parameters=True)
