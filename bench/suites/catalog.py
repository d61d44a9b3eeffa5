"""A warehouse of 10,000 tables against one of 1,000. What does not concern them all should cost about the same."""

import statistics
import tempfile
from collections.abc import Iterator
from functools import partial

from contenders import QUINZEE
from measure import Measure, milliseconds

WORK = {
    "CREATE TABLE": "CREATE TABLE extra_{} (id INT)",
    "A query": "SELECT id + {} FROM t7",
    "INFORMATION_SCHEMA for one table": "SELECT *, {} FROM information_schema.columns WHERE table_name = 'T7'",
    "SHOW for one table": "SHOW TABLES LIKE 't{}'",
}


def measured(tables: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        command = [*QUINZEE.command(), "--data", folder]
        with QUINZEE.launch(command) as (cursor, _):
            create = "EXECUTE IMMEDIATE 'CREATE TABLE t' || i || ' (id INT, name TEXT, at TIMESTAMP)'"
            cursor.execute(f"BEGIN FOR i IN 1 TO {tables} DO {create}; END FOR; END")
            figures = {
                title: statistics.median(milliseconds(partial(cursor.execute, statement.format(n))) for n in range(9))
                for title, statement in WORK.items()
            }

        def restart() -> None:
            with QUINZEE.launch(command) as (again, _):
                again.execute("SELECT * FROM t7")

        return {"Start, query and stop": milliseconds(restart), **figures}


def run() -> Iterator[Measure]:
    large, small = measured(10_000), measured(1000)
    for title in large:
        yield Measure(f"{title}, among 10,000 tables", "ms", {QUINZEE.name: large[title], "among 1,000": small[title]})
