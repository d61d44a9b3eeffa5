"""Calls procedures, with a Snowpark Session that is their caller's. Imported on demand."""

from __future__ import annotations

import logging
from typing import Any

from snowflake.connector import SnowflakeConnection
from snowflake.snowpark import DataFrame, Session
from snowflake.snowpark import session as sessions

from .frames import Column, Message
from .results import write_column
from .routine import Routine, takes
from .types import ContractError

# The gate knows these hosts: see `src/warehouse/routines/handler-host.ts`.
CALLER = "caller.invalid"
WAREHOUSE = "warehouse.invalid"

THROUGH_GATE = {"port": 80, "protocol": "http", "platform_detection_timeout_seconds": 0.0}

direct_init = SnowflakeConnection.__init__


def init_redirected(self: Any, *args: Any, **options: Any) -> None:
    """A connection to a Snowflake account comes back to this warehouse, with the credentials that it was given."""
    if (options.get("host") or ".snowflakecomputing.com").endswith(".snowflakecomputing.com"):
        logging.getLogger("quinzee").warning(
            "A connection to account %s came back to this warehouse. "
            "Inside a procedure on Snowflake, connect() opens no session of its own.",
            options.get("account"),
        )
        options = {**options, **THROUGH_GATE, "host": WAREHOUSE}
    direct_init(self, *args, **options)


SnowflakeConnection.__init__ = init_redirected


def open_session() -> Any:
    identity = {"account": "quinzee", "user": "caller", "password": "caller", "host": CALLER}
    connection = SnowflakeConnection(
        **identity, **THROUGH_GATE, paramstyle="qmark", log_imported_packages_in_telemetry=False
    )
    session = Session.builder.configs({"connection": connection}).create()
    # Closing would cancel the caller's statements, this CALL among them. On Snowflake it does nothing either.
    session.close = lambda: None
    return session


def close_session(session: Any) -> None:
    sessions._remove_session(session)
    session.connection.close(retry=False)


def call_procedure(routine: Routine, columns: list[Column]) -> tuple[Message, list[Column]]:
    arguments = [column[0] for column in routine.read(columns)]
    session = open_session()
    try:
        handler = routine.fresh_handler()
        result = handler(session, *arguments) if takes(handler, len(arguments) + 1) else handler(*arguments)
        if not routine.returns_table:
            return {}, [write_column([result], routine.result_types[0])]
        if not isinstance(result, DataFrame):
            raise ContractError(
                f"A procedure that returns a table must return a DataFrame, not {type(result).__name__}"
            )
        return {"queryId": result._execute_and_get_query_id()}, []
    finally:
        close_session(session)
