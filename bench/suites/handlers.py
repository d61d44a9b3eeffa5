"""Python and JavaScript handlers on a million rows, against the same handlers in DuckDB's own Python client."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from types import SimpleNamespace
from typing import Any

import duckdb
import psutil
import pyarrow as pa
from contenders import QUINZEE
from environments import ROOT
from measure import Measure, Trial, compare, expect, milliseconds

ROWS = 1_000_000
PYTHON = f"LANGUAGE PYTHON RUNTIME_VERSION = '3.{sys.version_info.minor}' HANDLER = 'f'"

# Runs a statement, and returns its milliseconds and its first value.
Execute = Callable[[str], tuple[float, Any]]


@dataclass(frozen=True)
class Case:
    title: str
    # Columns of the table, each with its type.
    arguments: dict[str, str]
    returns: str
    python: str
    javascript: str | None = None
    vectorized: bool = False
    # Only where this holds is the function called.
    guard: str | None = None
    rounds: int = 7

    @property
    def query(self) -> str:
        call = f"f({', '.join(self.arguments)})"
        return f"SELECT COUNT({f'CASE WHEN {self.guard} THEN {call} END' if self.guard else call}) FROM t"

    @property
    def head(self) -> str:
        parameters = ", ".join(f"{name} {kind}" for name, kind in self.arguments.items())
        return f"CREATE FUNCTION f({parameters}) RETURNS {self.returns}"

    def handler(self) -> Any:
        module: dict[str, Any] = {}
        exec(self.python, module)
        return module["f"]


SCORED = {"amount": "DOUBLE", "tenure": "DOUBLE"}
CASES = [
    Case(
        "strings",
        {"email": "VARCHAR"},
        "VARCHAR",
        "def f(email): return email.split('@', 1)[1].lower()",
        "return EMAIL.slice(EMAIL.indexOf('@') + 1).toLowerCase();",
    ),
    Case(
        "numbers",
        SCORED,
        "DOUBLE",
        "import math\ndef f(a, t): return 1 / (1 + math.exp(-(0.004 * a - 0.03 * t + 0.5)))",
        "return 1 / (1 + Math.exp(-(0.004 * AMOUNT - 0.03 * TENURE + 0.5)));",
    ),
    Case(
        "numbers, vectorized",
        SCORED,
        "DOUBLE",
        "import numpy, pandas\ndef f(df): return 1 / (1 + numpy.exp(-(0.004 * df[0] - 0.03 * df[1] + 0.5)))\n"
        "f._sf_vectorized_input = pandas.DataFrame",
        vectorized=True,
    ),
    Case("decimals", {"price": "DECIMAL(12,2)"}, "DECIMAL(14,2)", "def f(price): return price * 3", rounds=3),
    Case(
        "timestamps",
        {"seen": "TIMESTAMP"},
        "TIMESTAMP",
        "import datetime\nDAY = datetime.timedelta(1)\ndef f(seen): return seen + DAY",
    ),
    Case(
        "VARIANT",
        {"document": "VARIANT"},
        "VARIANT",
        "def f(d): return {'id': d['id'], 'tags': len(d['tags'])}",
        rounds=3,
    ),
    Case("strings, 90% NULL", {"note": "VARCHAR"}, "VARCHAR", "def f(note): return note.upper() if note else 'none'"),
]
CASES.append(replace(CASES[1], title="in a branch of CASE", guard="amount > 0", javascript=None))

COLUMNS = {
    "customer": "n % 10000",
    "email": "'user' || n || CASE WHEN n % 2 = 0 THEN '@example.com' ELSE '@Mail.Example.org' END",
    "amount": "(n % 499 + 1)::DOUBLE",
    "tenure": "(n % 120)::DOUBLE",
    "price": "(n * 0.01)::DECIMAL(12,2)",
    "seen": "TO_TIMESTAMP(1700000000 + n * 7919 % 1000003)::TIMESTAMP",
    "document": """PARSE_JSON('{"id":' || n || ',"tags":["a","b"]}')""",
    "note": "CASE WHEN n % 10 = 0 THEN 'note ' || n END",
}


def table(names: list[str], rows: int = ROWS, source: str | None = None) -> str:
    numbers = source or f"(SELECT SEQ4() AS n FROM TABLE(GENERATOR(ROWCOUNT => {rows})))"
    return f"CREATE OR REPLACE TABLE t AS SELECT {', '.join(f'{COLUMNS[n]} AS {n}' for n in names)} FROM {numbers}"


def timed(cursor: Any, statement: str) -> tuple[float, Any]:
    rows: list[Any] = []
    return milliseconds(lambda: rows.extend(cursor.execute(statement).fetchall())), rows[0][0]


@contextmanager
def served() -> Iterator[Execute]:
    with QUINZEE.cursor() as cursor:
        yield partial(timed, cursor)


@contextmanager
def embedded() -> Iterator[Execute]:
    command = ["node", str(ROOT / "bench" / "embedded.mjs")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def execute(statement: str) -> tuple[float, Any]:
            assert process.stdout
            print(json.dumps(statement), file=process.stdin, flush=True)
            answer = json.loads(process.stdout.readline())
            return answer["milliseconds"], answer["rows"][0][0]

        yield execute


def repeated(execute: Execute, query: str, wanted: int) -> Trial:
    """The first run, which starts the workers, is not counted."""
    execute(query)
    while True:
        elapsed, count = execute(query)
        expect(count, wanted)
        yield elapsed


def in_quinzee(open_session: Callable[[], AbstractContextManager[Execute]], case: Case, body: str) -> Trial:
    with open_session() as execute:
        execute(table(list(case.arguments)))
        execute(f"{case.head} {body}")
        yield from repeated(execute, case.query, ROWS)


def in_duckdb(case: Case, kind: Any) -> Trial:
    import pandas

    handler = case.handler()

    def on_arrays(*arrays: Any) -> Any:
        if case.vectorized:
            return pa.array(handler(pandas.DataFrame({i: array.to_numpy() for i, array in enumerate(arrays)})))
        return list(map(handler, *(array.to_pylist() for array in arrays)))

    def on_json(text: str) -> str:
        return json.dumps(handler_of_documents(json.loads(text)))

    if case.returns == "VARIANT":
        handler_of_documents, handler = handler, on_json
    *takes, gives = (name.replace("VARIANT", "VARCHAR") for name in (*case.arguments.values(), case.returns))
    with duckdb.connect() as connection:
        connection.execute("CREATE MACRO parse_json(text) AS text")
        connection.execute(table(list(case.arguments), source=f"range({ROWS}) AS numbers(n)"))
        # DuckDB counts a function's parameters.
        on_each = {1: lambda x: on_arrays(x), 2: lambda x, y: on_arrays(x, y)}[len(takes)]
        function = on_each if kind == "arrow" else handler
        connection.create_function("f", function, takes, gives, type=kind, null_handling="special")
        yield from repeated(partial(timed, connection), case.query, ROWS)


def race(title: str, trials: dict[str, Trial], rounds: int = 7) -> Measure:
    entries: list[Any] = [SimpleNamespace(name=name) for name in trials]
    return compare(title, "ms", entries, lambda entry: trials[entry.name], rounds)


def scalar(case: Case) -> Measure:
    packages = "PACKAGES = ('pandas')" if case.vectorized else ""
    python = f"{PYTHON} {packages} AS $${case.python}$$"
    trials = {QUINZEE.name: in_quinzee(served, case, python), "Quinzee embedded": in_quinzee(embedded, case, python)}
    if case.javascript:
        trials["Quinzee JavaScript"] = in_quinzee(served, case, f"LANGUAGE JAVASCRIPT AS $${case.javascript}$$")
    trials["DuckDB, Arrow UDF"] = in_duckdb(case, "arrow")
    if not case.vectorized:
        trials["DuckDB, native UDF"] = in_duckdb(case, "native")
    return race(f"A UDF on 1M rows: {case.title}", trials, case.rounds)


VISITS = Case(
    "visits",
    {"seen": "TIMESTAMP", "email": "VARCHAR"},
    "TABLE (visit INT, seen TIMESTAMP, email VARCHAR)",
    """import datetime
class f:
    PAUSE = datetime.timedelta(minutes=30)
    def __init__(self):
        self.visit, self.latest, self.count = 0, None, 0
    def process(self, seen, email):
        if self.latest is None or seen - self.latest > self.PAUSE:
            self.visit += 1
        self.latest = seen
        self.count += 1
        yield (self.visit, seen, email)
    def end_partition(self):
        yield (None, None, f"{self.count} in {self.visit}")""",
)
PARTITIONS = 10_000


def table_function() -> Trial:
    query = "SELECT COUNT(v.email) FROM t, TABLE(f(t.seen, t.email) OVER (PARTITION BY customer ORDER BY t.seen)) v"
    with served() as execute:
        execute(table(["customer", *VISITS.arguments]))
        execute(f"{VISITS.head} {PYTHON} AS $${VISITS.python}$$")
        yield from repeated(execute, query, ROWS + PARTITIONS)


def table_handler_alone() -> Trial:
    with duckdb.connect() as connection:
        connection.execute(table(["customer", *VISITS.arguments], source=f"range({ROWS}) AS numbers(n)"))
        partitions = connection.execute("SELECT list((seen, email) ORDER BY seen) FROM t GROUP BY customer").fetchall()
    handler = VISITS.handler()

    def drive() -> None:
        produced: list[object] = []
        for (rows,) in partitions:
            instance = handler()
            for row in rows:
                produced.extend(instance.process(*row))
            produced.extend(instance.end_partition())
        expect(len(produced), ROWS + PARTITIONS)

    while True:
        yield milliseconds(drive)


def one_row(expression: str) -> Trial:
    strings = CASES[0]
    with served() as execute:
        execute(table(["email"], rows=1))
        execute(f"{strings.head} {PYTHON} AS $${strings.python}$$")
        while True:
            yield statistics.median(execute(f"SELECT {expression} FROM t")[0] for _ in range(50))


def memory(rows: int) -> float:
    """The peak of the server and its workers together, over rows that are generated as they are needed."""
    strings = CASES[0]
    source = f"(SELECT SEQ4() AS n FROM TABLE(GENERATOR(ROWCOUNT => {rows})))"
    with QUINZEE.launch(QUINZEE.command()) as (cursor, pid), ThreadPoolExecutor(1) as pool:
        cursor.execute(f"{strings.head} {PYTHON} AS $${strings.python}$$")
        query = pool.submit(timed, cursor, f"SELECT COUNT(f({COLUMNS['email']})) FROM {source}")
        server, peak = psutil.Process(pid), 0
        while wait([query], timeout=0.05).not_done:
            peak = max(peak, sum(process.memory_info().rss for process in (server, *server.children(recursive=True))))
        expect(query.result()[1], rows)
    return peak / 1e6


def beside_a_slow_udf() -> Iterator[Measure]:
    with QUINZEE.cursor() as cursor, ThreadPoolExecutor(1) as pool:
        cursor.execute(table(["amount"]))
        cursor.execute(f"CREATE FUNCTION f(x DOUBLE) RETURNS DOUBLE {PYTHON} AS $$def f(x): return sum(range(10**5))$$")
        with QUINZEE.connect(cursor.connection.port) as other:
            slow = pool.submit(cursor.execute, "SELECT SUM(f(amount)) FROM t")
            time.sleep(0.5)
            waits = [timed(other.cursor(), f"SELECT MAX(amount) + {n} FROM t")[0] for n in range(100)]
            yield Measure("Another session's query beside a slow UDF (worst of 100)", "ms", {QUINZEE.name: max(waits)})
            cancel = f"SELECT SYSTEM$CANCEL_ALL_QUERIES({cursor.connection.session_id})"
            elapsed = milliseconds(lambda: (other.cursor().execute(cancel), slow.exception()))
            expect(getattr(slow.exception(), "errno", None), 604)
            yield Measure("Cancelling that UDF", "ms", {QUINZEE.name: elapsed})


def run() -> Iterator[Measure]:
    yield from map(scalar, CASES)
    yield race("A UDTF on 1M rows", {QUINZEE.name: table_function(), "its handler alone": table_handler_alone()}, 5)
    yield race("A warm UDF on one row", {QUINZEE.name: one_row("f(email)"), "a built-in": one_row("UPPER(email)")})
    yield Measure("Peak memory under a UDF", "MB", {QUINZEE.name: memory(ROWS), "on 10M rows": memory(10 * ROWS)})
    yield from beside_a_slow_udf()
