"""A large result fetched as Arrow, and the memory that a server takes."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait

import psutil
from contenders import SERVERS, Server
from measure import Measure, Trial, compare, expect, milliseconds
from snowflake.connector.cursor import SnowflakeCursor

ROWS = 1_000_000


def fill(cursor: SnowflakeCursor) -> None:
    # Not every peer has GENERATOR.
    cursor.execute("CREATE TABLE digits (d INT)")
    cursor.execute(f"INSERT INTO digits VALUES {', '.join(f'({d})' for d in range(100))}")
    cursor.execute(
        "CREATE TABLE wide (id INT, bucket INT, price NUMBER(12,2), ratio FLOAT, flag BOOLEAN, email VARCHAR,"
        " placed DATE, seen TIMESTAMP_NTZ)"
    )
    cursor.execute(
        "INSERT INTO wide SELECT n, n % 97, n * 0.01, n::FLOAT / 7, n % 2 = 0, 'user' || n || '@example.com',"
        " DATEADD(day, n % 1000, '2020-01-01'::DATE), DATEADD(second, n, '2020-01-01'::TIMESTAMP_NTZ)"
        " FROM (SELECT a.d * 10000 + b.d * 100 + c.d AS n FROM digits a, digits b, digits c)"
    )


def fetch(cursor: SnowflakeCursor) -> None:
    cursor.execute("SELECT * FROM wide")
    table = cursor.fetch_arrow_all(force_return_table=True)
    expect(table.shape, (ROWS, 8))


def fetch_time(server: Server) -> Trial:
    with server.cursor() as cursor:
        fill(cursor)
        while True:
            yield milliseconds(lambda: fetch(cursor))


def megabytes(pid: int) -> float:
    return float(psutil.Process(pid).memory_info().rss) / 1e6


def idle_memory(server: Server) -> Trial:
    with server.launch(server.command()) as (cursor, pid):
        cursor.execute("SELECT 1")
        yield megabytes(pid)


def peak_memory(server: Server) -> Trial:
    with server.launch(server.command()) as (cursor, pid), ThreadPoolExecutor(1) as pool:
        steps = [pool.submit(fill, cursor), pool.submit(fetch, cursor)]
        peak = megabytes(pid)
        while wait(steps, timeout=0.01).not_done:
            peak = max(peak, megabytes(pid))
        for step in steps:
            step.result()
    yield peak


def run() -> Iterator[Measure]:
    yield compare("1M rows of 8 columns as Arrow", "ms", SERVERS, fetch_time, rounds=3)
    yield compare("Memory after one statement", "MB", SERVERS, idle_memory, rounds=1)
    yield compare("Peak memory while making and fetching those rows", "MB", SERVERS, peak_memory, rounds=1)
