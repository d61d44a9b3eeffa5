"""A clean warehouse for the next test: restoring a snapshot, against running the set-up again."""

from collections.abc import Iterator
from functools import partial

from contenders import QUINZEE
from measure import Measure, Trial, compare, expect, milliseconds

TABLES = [f"t{n}" for n in range(20)]
ROWS = ", ".join(f"({n}, 'name {n}', {n}.25, '2024-01-01 10:00:00')" for n in range(100))
SET_UP = [
    statement
    for table in TABLES
    for statement in (
        f"CREATE OR REPLACE TABLE {table} (id INT, name TEXT, amount NUMBER(10, 2), changed TIMESTAMP_NTZ)",
        f"INSERT INTO {table} VALUES {ROWS}",
    )
]


class Reset:
    def __init__(self, name: str, statements: list[str]) -> None:
        self.name = name
        self.statements = statements
        self.cursor = QUINZEE.cursor

    def trial(self, changed: int) -> Trial:
        with self.cursor() as cursor:
            for statement in [*SET_UP, "CALL QUINZEE$SNAPSHOT()"]:
                cursor.execute(statement)
            while True:
                for table in TABLES[:changed]:
                    cursor.execute(f"DELETE FROM {table} WHERE id = 1")
                elapsed = milliseconds(lambda: [cursor.execute(statement) for statement in self.statements])
                cursor.execute("SELECT COUNT(*) FROM t0")
                expect(cursor.fetchall(), [(100,)])
                yield elapsed


RESETS = (Reset(QUINZEE.name, ["CALL QUINZEE$RESTORE()"]), Reset("the set-up again", SET_UP))


def run() -> Iterator[Measure]:
    for changed in (2, 20):
        title = f"Restoring 20 tables of 100 rows, {changed} of them changed"
        yield compare(title, "ms", RESETS, partial(Reset.trial, changed=changed), rounds=7)
