"""Sends every connection that Snowflake's Python connector makes to the server of `quinzee exec`.

Python imports this module as it starts, since `quinzee exec` puts its folder on PYTHONPATH.
"""

from __future__ import annotations

import functools
import importlib.machinery
import importlib.util
import json
import os
import sys
from collections.abc import Sequence
from types import ModuleType
from typing import Any

# Each defines a class SnowflakeConnection, which `connect()` and every library on top of it construct.
MODULES = ("snowflake.connector.connection", "snowflake.connector.aio")

# Prefixes of the options that would lead to another host, or to a file of production's secrets.
ROUTES = ("host", "port", "protocol", "region", "proxy", "no_proxy", "server_url", "connections_file_path")
CREDENTIALS = ("auth", "private_key", "token", "passcode", "oauth_", "workload_identity", "session_token", "master_")
LOCAL_AUTHENTICATORS = ("snowflake", "snowflake_jwt", "programmatic_access_token", "username_password_mfa")


def without(options: dict[str, Any], prefixes: tuple[str, ...]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if not name.lower().startswith(prefixes)}


def is_local_login(options: dict[str, Any], server: dict[str, Any]) -> bool:
    """Whether the user is one that a script has made here, whose own credentials and rights then count."""
    login = str(options.get("user") or server["user"]).upper()
    authenticator = str(options.get("authenticator") or "snowflake").lower()
    if login == server["user"].upper() or authenticator not in LOCAL_AUTHENTICATORS:
        return False
    connector = importlib.import_module("snowflake.connector")
    with connector.connect(**server) as connection:
        return any(
            user["login_name"] == login for user in connection.cursor(connector.DictCursor).execute("SHOW USERS")
        )


def routed(options: dict[str, Any], server: dict[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in without(options, ROUTES).items() if value is not None}
    config = given.pop("config", None)
    if config is not None:
        return routed({**without(vars(config), ("_",)), **config._extra, **given}, server)
    if not given:
        given["connection_name"] = importlib.import_module("snowflake.connector.config_manager").CONFIG_MANAGER[
            "default_connection_name"
        ]
    address = {name: server[name] for name in ("host", "port", "protocol")}
    if is_local_login(given, server):
        return {"account": server["account"], **given, **address}
    return {**without(given, CREDENTIALS), **server}


def route(connection_class: Any, server: dict[str, Any]) -> None:
    construct = connection_class.__init__

    @functools.wraps(construct)
    def __init__(self: object, connection_name: str | None = None, _path: object = None, **options: Any) -> None:
        construct(self, **routed({"connection_name": connection_name, **options}, server))

    connection_class.__init__ = __init__


class Router:
    """An import hook, so that a program that never imports the connector does not pay for it."""

    def __init__(self, server: dict[str, Any]) -> None:
        self.server = server

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        spec = importlib.machinery.PathFinder.find_spec(name, path, target) if name in MODULES else None
        if spec is None:
            return None
        loader: Any = spec.loader
        load = loader.exec_module

        def exec_module(module: ModuleType) -> None:
            load(module)
            route(module.SnowflakeConnection, self.server)

        loader.exec_module = exec_module
        return spec


def run_hidden_sitecustomize() -> None:
    """This module hides any other of its name, such as Debian's."""
    others = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if spec and spec.loader:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


if "QUINZEE_EXEC" in os.environ:
    sys.meta_path.insert(0, Router(json.loads(os.environ["QUINZEE_EXEC"])))
run_hidden_sitecustomize()
