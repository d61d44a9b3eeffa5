"""COPY INTO a table, against DuckDB's own readers on the same files, and the memory that a larger load takes."""

import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path

import duckdb
from contenders import QUINZEE
from measure import Measure, expect
from snowflake.connector.cursor import SnowflakeCursor
from suites.results import megabytes
from suites.scripting import ROUNDS, medians

ROWS = 1_000_000
TYPES = {"id": "DECIMAL(38,0)", "email": "VARCHAR", "price": "DECIMAL(12,2)", "placed": "DATE", "seen": "TIMESTAMP"}
COLUMNS = ", ".join(f"{name} {kind}" for name, kind in TYPES.items())
BY_NAME = "MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE"


@dataclass(frozen=True)
class Case:
    title: str
    extension: str
    reader: str
    columns: str
    options: str


CASES = [
    Case("CSV", "csv", f"read_csv(?, header = true, columns = {TYPES})", COLUMNS, "FILE_FORMAT = (SKIP_HEADER = 1)"),
    Case("Parquet", "parquet", "read_parquet(?)", COLUMNS, f"FILE_FORMAT = (TYPE = PARQUET) {BY_NAME}"),
    Case("JSON by name", "json", f"read_json(?, columns = {TYPES})", COLUMNS, f"FILE_FORMAT = (TYPE = JSON) {BY_NAME}"),
    Case("JSON as VARIANT", "json", "read_json(?)", "doc VARIANT", "FILE_FORMAT = (TYPE = JSON)"),
]


def stage(cursor: SnowflakeCursor, path: Path, rows: int) -> None:
    duckdb.execute(
        "COPY (SELECT n AS id, 'user' || n || '@example.com' AS email, (n * 0.01)::DECIMAL(12,2) AS price,"
        " DATE '2020-01-01' + (n % 1000)::INT AS placed, TIMESTAMP '2020-01-01' + to_seconds(n) AS seen"
        f" FROM range({rows}) t(n)) TO '{path}'"
    )
    cursor.execute(f"PUT file://{path} @~ AUTO_COMPRESS = FALSE OVERWRITE = TRUE")


def copy(cursor: SnowflakeCursor, path: Path, case: Case, rows: int) -> None:
    cursor.execute(f"CREATE OR REPLACE TABLE loaded ({case.columns})")
    cursor.execute(f"COPY INTO loaded FROM @~/{path.name} {case.options}")
    expect([row[3] for row in cursor], [rows])


def load_time(case: Case, folder: Path) -> Measure:
    path = folder / f"rows.{case.extension}"
    with QUINZEE.cursor() as cursor, duckdb.connect() as engine:
        stage(cursor, path, ROWS)
        ours, theirs = medians(
            lambda: copy(cursor, path, case, ROWS),
            lambda: engine.execute(f"CREATE OR REPLACE TABLE loaded AS FROM {case.reader}", [str(path)]),
        )
    figures = {QUINZEE.name: ours, "DuckDB's own reader": theirs}
    return Measure(f"COPY of 1M rows of {case.title} (median of {ROUNDS})", "ms", figures)


def peak_memory(folder: Path, rows: int) -> float:
    """The warehouse is on disk, or the table itself would be counted."""
    path = folder / "rows.csv"
    command = [*QUINZEE.command(), "--data", str(folder / f"warehouse{rows}")]
    with QUINZEE.launch(command) as (cursor, pid), ThreadPoolExecutor(1) as pool:
        stage(cursor, path, rows)
        loading = pool.submit(copy, cursor, path, CASES[0], rows)
        peak = megabytes(pid)
        while wait([loading], timeout=0.01).not_done:
            peak = max(peak, megabytes(pid))
        loading.result()
    return peak


def run() -> Iterator[Measure]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for case in CASES:
            yield load_time(case, folder)
        figures = {QUINZEE.name: peak_memory(folder, ROWS), "with 10M rows": peak_memory(folder, 10 * ROWS)}
        yield Measure("Peak memory during a COPY of 1M rows of CSV", "MB", figures)
