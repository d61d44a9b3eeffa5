"""Small statements and a large MERGE in the embedded warehouse, against raw DuckDB on the same column types."""

import itertools
import statistics
from collections.abc import Iterator

from contenders import QUINZEE
from in_process import RAW, Timed, best, geometric_mean, slowest, timed
from measure import Measure

ROUNDS = 200

# Their text differs with `n`, so that no cache answers them.
KINDS = {
    "constant": "SELECT {n} + 1",
    "create": "CREATE TABLE scratch_{n} (id DECIMAL(38,0), name VARCHAR)",
    "insert": "INSERT INTO orders VALUES ({n}, {n} % 5, 12.50, '2024-01-05')",
    "lookup": "SELECT total FROM orders WHERE id = {n}",
    "update": "UPDATE orders SET total = total + 1 WHERE id = {n}",
    "join": "SELECT name, SUM(total) FROM orders JOIN customers c ON c.id = customer WHERE orders.id <= {n} GROUP BY 1",
    "window": "SELECT id FROM orders WHERE id <= {n} QUALIFY RANK() OVER (PARTITION BY customer ORDER BY id) = 1",
    "merge": """MERGE INTO customers c USING (SELECT {n} % 5 AS id) s ON c.id = s.id
      WHEN MATCHED THEN UPDATE SET name = 'n{n}' WHEN NOT MATCHED THEN INSERT VALUES (s.id, 'new')""",
    "delete": "DELETE FROM orders WHERE id = {n} - 50",
    "drop": "DROP TABLE scratch_{n}",
}

MERGE = """MERGE INTO big USING changes ON big.id = changes.id
WHEN MATCHED THEN UPDATE SET total = changes.total
WHEN NOT MATCHED THEN INSERT VALUES (changes.id, changes.total, 'new')"""


def small(engines: dict[str, Timed]) -> Iterator[Measure]:
    for execute in engines.values():
        execute("CREATE TABLE orders (id DECIMAL(38,0), customer DECIMAL(38,0), total DECIMAL(12,2), placed DATE)")
        execute("CREATE TABLE customers (id DECIMAL(38,0), name VARCHAR)")
    times: dict[str, dict[str, list[float]]] = {kind: {name: [] for name in engines} for kind in KINDS}
    for n, kind, name in itertools.product(range(ROUNDS), KINDS, engines):
        times[kind][name].append(engines[name](KINDS[kind].format(n=n))[0])
    figures = {kind: {name: statistics.median(each[name]) for name in engines} for kind, each in times.items()}
    yield geometric_mean(f"{len(KINDS)} kinds of small statement (median of {ROUNDS})", "ms", list(figures.values()))
    yield from slowest("A small statement", "ms", figures, 3)


def merge(engines: dict[str, Timed]) -> Measure:
    numbers = {
        QUINZEE.name: "(SELECT SEQ4() AS n FROM TABLE(GENERATOR(ROWCOUNT => {})))",
        RAW: "range({}) r(n)",
    }
    for name, execute in engines.items():
        columns = "(n * {})::DECIMAL(38,0) AS id, (n % 997)::DECIMAL(12,2) AS total, 'row ' || n AS note"
        execute(f"CREATE TABLE big AS SELECT {columns.format(1)} FROM {numbers[name].format(1_000_000)}")
        execute(f"CREATE TABLE changes AS SELECT {columns.format(11)} FROM {numbers[name].format(100_000)}")
    figures = best({name: (execute, MERGE) for name, execute in engines.items()}, 5)
    return Measure("MERGE of 100k rows into 1M (best of 5)", "ms", figures)


def run() -> Iterator[Measure]:
    with timed("embedded.mjs") as quinzee, timed("raw_duckdb.mjs") as raw:
        engines = {QUINZEE.name: quinzee, RAW: raw}
        yield from small(engines)
        yield merge(engines)
