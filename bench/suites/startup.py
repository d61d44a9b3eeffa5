"""From starting a server to its first result."""

import time
from collections.abc import Iterator

from contenders import SERVERS, Server
from measure import Measure, Trial, compare, expect


def first_result(server: Server) -> Trial:
    command = server.command()
    while True:
        start = time.perf_counter()
        with server.launch(command) as (cursor, _):
            cursor.execute("SELECT 1")
            expect(cursor.fetchall(), [(1,)])
            elapsed = time.perf_counter() - start
        yield elapsed * 1000


def run() -> Iterator[Measure]:
    yield compare("Start to first result", "ms", SERVERS, first_result, rounds=5)
