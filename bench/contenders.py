"""Quinzee and its peers, each reached through the same Python connector."""

import socket
import subprocess
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from typing import Protocol

import snowflake.connector
from environments import ROOT, environment
from snowflake.connector.cursor import SnowflakeCursor

USER = "bench"
PASSWORD = "bench-password"

# SnowDuck 0.3 fails on import with the later releases of sqlglot that it allows.
SNOWDUCK_PACKAGES = ["snowduck[server]", "sqlglot[c]==30.18.0"]


class Contender(Protocol):
    @property
    def name(self) -> str: ...

    def cursor(self) -> AbstractContextManager[SnowflakeCursor]:
        """A session on a fresh warehouse."""


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def wait_until_listening(process: subprocess.Popen[bytes], port: int) -> None:
    while process.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.002)
    raise RuntimeError(f"The server exited with status {process.returncode}")


@dataclass(frozen=True)
class Server:
    name: str
    # Called before any clock starts, since it may install the server. The port is added to what it returns.
    command: Callable[[], Sequence[str]]
    # The peers make whatever database a login names, but DuckDB keeps `main` for itself.
    database: str = "bench"

    def connect(self, port: int) -> snowflake.connector.SnowflakeConnection:
        return snowflake.connector.connect(
            host="127.0.0.1",
            port=port,
            protocol="http",
            account="bench",
            user=USER,
            password=PASSWORD,
            database=self.database,
            schema="public",
            session_parameters={"CLIENT_OUT_OF_BAND_TELEMETRY_ENABLED": False},
            # Without a limit the connector retries a peer's crash for ever.
            network_timeout=60,
        )

    @contextmanager
    def launch(self, command: Sequence[str]) -> Iterator[tuple[SnowflakeCursor, int]]:
        """Yields a session and the server's process id."""
        port = free_port()
        quiet = subprocess.DEVNULL
        with subprocess.Popen([*command, "--port", str(port)], stdout=quiet, stderr=quiet) as process:
            try:
                wait_until_listening(process, port)
                with closing(self.connect(port)) as connection:
                    yield connection.cursor(), process.pid
            finally:
                process.terminate()

    @contextmanager
    def cursor(self) -> Iterator[SnowflakeCursor]:
        with self.launch(self.command()) as (cursor, _):
            yield cursor


class InProcessFakesnow:
    name = "fakesnow in process"

    @contextmanager
    def cursor(self) -> Iterator[SnowflakeCursor]:
        import fakesnow

        warnings.filterwarnings("ignore", module="fakesnow")
        with fakesnow.patch():
            yield snowflake.connector.connect(database="bench", schema="public").cursor()


QUINZEE = Server(
    "Quinzee",
    lambda: ["node", str(ROOT / "bin" / "quinzee.cjs"), "serve", "--user", USER, "--password", PASSWORD],
    database="main",
)
FAKESNOW = Server("fakesnow server", lambda: [sys.executable, "-m", "fakesnow", "--server"])
SNOWDUCK = Server(
    "SnowDuck server",
    lambda: [str(environment("snowduck", SNOWDUCK_PACKAGES).with_name("snowduck"))],
)

SERVERS = (QUINZEE, FAKESNOW, SNOWDUCK)
EVERYONE: Sequence[Contender] = (*SERVERS, InProcessFakesnow())
