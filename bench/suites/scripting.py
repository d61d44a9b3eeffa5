"""Snowflake Scripting, which no peer runs, against Quinzee's own plain statements."""

import statistics
from collections.abc import Callable, Iterator

from contenders import QUINZEE
from measure import Measure, expect, milliseconds
from snowflake.connector.cursor import SnowflakeCursor

ROUNDS = 9
STATEMENTS = 100
STEPS = 200_000

QUERY = "SELECT n FROM one_row"
UPDATE = "UPDATE one_row SET n = n + 1"

LOOP = f"""
DECLARE total INT DEFAULT 0;
BEGIN
  FOR i IN 1 TO {STEPS} DO
    IF (i % 2 = 0) THEN total := total + i; END IF;
  END FOR;
  RETURN total;
END"""


def medians(*works: Callable[[], object]) -> list[float]:
    """The works take turns, so that a busy machine slows all alike."""
    rounds = [[milliseconds(work) for work in works] for _ in range(ROUNDS)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def outside(cursor: SnowflakeCursor, statement: str) -> Callable[[], object]:
    """One request holds all the statements, so that round trips count for no more than in a CALL."""
    return lambda: cursor.execute(f"{statement};" * STATEMENTS, num_statements=STATEMENTS)


def loop_step(cursor: SnowflakeCursor) -> Measure:
    total = sum(range(0, STEPS + 1, 2))
    steps, queries = medians(lambda: expect(cursor.execute(LOOP).fetchall(), [(total,)]), outside(cursor, QUERY))
    figures = {QUINZEE.name: steps * 1000 / STEPS, "a one-row query": queries * 1000 / STATEMENTS}
    return Measure(f"One step of a loop without SQL (median of {ROUNDS})", "µs", figures)


def in_procedure(cursor: SnowflakeCursor, statement: str) -> Measure:
    body = f"BEGIN FOR i IN 1 TO {STATEMENTS} DO {statement}; END FOR; END"
    cursor.execute(f"CREATE OR REPLACE PROCEDURE repeated() RETURNS INT AS $${body}$$")
    inside, plain = medians(lambda: cursor.execute("CALL repeated()"), outside(cursor, statement))
    figures = {QUINZEE.name: inside / STATEMENTS, "outside a procedure": plain / STATEMENTS}
    return Measure(f"{statement}, inside a procedure (median of {ROUNDS})", "ms", figures)


def run() -> Iterator[Measure]:
    with QUINZEE.cursor() as cursor:
        cursor.execute("CREATE TABLE one_row (n INT) AS SELECT 0")
        yield loop_step(cursor)
        yield in_procedure(cursor, QUERY)
        yield in_procedure(cursor, UPDATE)
