"""Small statements, as a test suite sends them."""

import itertools
import statistics
from collections.abc import Iterator

from contenders import EVERYONE, Contender
from measure import Measure, Trial, compare, expect, milliseconds
from snowflake.connector.cursor import SnowflakeCursor


def scenario(n: int) -> list[tuple[str, object]]:
    """Ten statements, each query beside its rows. Their text differs with `n`, so that no cache answers them."""
    orders, customers = f"orders_{n}", f"customers_{n}"
    values = ", ".join(f"({i}, {i % 2}, {n + i}.50, '2024-01-{i + 1:02}')" for i in range(20))
    joined = f"{orders} o JOIN {customers} c ON c.id = o.customer"
    rank = "ROW_NUMBER() OVER (PARTITION BY customer ORDER BY total DESC)"
    return [
        (f"CREATE TABLE {customers} (id INT, name VARCHAR(40))", None),
        (f"CREATE TABLE {orders} (id INT, customer INT, total NUMBER(12,2), placed DATE)", None),
        (f"INSERT INTO {customers} VALUES (0, 'Ace'), (1, 'Globe')", None),
        (f"INSERT INTO {orders} VALUES {values}", None),
        (f"UPDATE {orders} SET total = total * 2 WHERE customer = 1", None),
        (f"DELETE FROM {orders} WHERE placed > '2024-01-10'", None),
        (f"SELECT UPPER(c.name), COUNT(*) FROM {joined} GROUP BY 1 ORDER BY 1", [("ACE", 5), ("GLOBE", 5)]),
        (f"SELECT id FROM {orders} QUALIFY {rank} = 1 ORDER BY id", [(8,), (9,)]),
        (f"DROP TABLE {orders}", None),
        (f"DROP TABLE {customers}", None),
    ]


def check(cursor: SnowflakeCursor, statement: str, wanted: object) -> None:
    cursor.execute(statement)
    if wanted is not None:
        expect(cursor.fetchall(), wanted)


def select_one(contender: Contender) -> Trial:
    with contender.cursor() as cursor:
        while True:
            yield statistics.median(milliseconds(lambda: check(cursor, "SELECT 1", [(1,)])) for _ in range(50))


def mixed(contender: Contender) -> Trial:
    scenarios = map(scenario, itertools.count())
    with contender.cursor() as cursor:

        def suite() -> None:
            for _ in range(20):
                for statement, wanted in next(scenarios):
                    check(cursor, statement, wanted)

        while True:
            yield milliseconds(suite)


def run() -> Iterator[Measure]:
    yield compare("SELECT 1", "ms", EVERYONE, select_one, rounds=9)
    yield compare("200 statements of DDL, DML and queries", "ms", EVERYONE, mixed, rounds=3)
