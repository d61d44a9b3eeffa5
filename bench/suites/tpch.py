"""TPC-H at scale 1, against raw DuckDB on the same column types and on its native ones."""

import math
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from contenders import QUINZEE
from environments import ROOT, environment
from in_process import RAW, Rows, Timed, best, geometric_mean, slowest, timed
from measure import Measure

NATIVE = "DuckDB, BIGINT keys"
ROUNDS = 3

TABLES = (ROOT / "bench" / "tpch" / "schema.sql").read_text().split(";")
QUERIES = (ROOT / "bench" / "tpch" / "queries.sql").read_text().split(";")


def generate() -> Path:
    folder = ROOT / ".bench" / "tpch"
    if not (folder / "done").exists():
        generator = environment("tpch", ["tpchgen-cli"]).with_name("tpchgen-cli")
        subprocess.run([generator, "parquet", "--scale-factor=1", f"--output-dir={folder}"], check=True)
        (folder / "done").touch()
    return folder


def load(folder: Path, quinzee: Timed, raw: Timed, native: Timed) -> None:
    for table in TABLES:
        name = re.findall(r"CREATE TABLE (\w+)", table)[0]
        file = folder / f"{name}.parquet"
        quinzee(table)
        quinzee(f"PUT 'file://{file}' @%{name} AUTO_COMPRESS = FALSE")
        quinzee(f"COPY INTO {name} FILE_FORMAT = (TYPE = PARQUET) MATCH_BY_COLUMN_NAME = CASE_INSENSITIVE")
        for duckdb, whole in ((raw, "DECIMAL(38,0)"), (native, "BIGINT")):
            duckdb(table.replace("NUMBER(38,0)", whole).replace("NUMBER", "DECIMAL"))
            duckdb(f"INSERT INTO {name} FROM '{file}'")


def agrees(ours: Rows, theirs: Rows) -> bool:
    """Snowflake rounds a quotient to at least six decimals, where DuckDB returns a double."""
    pairs = [pair for rows in zip(ours, theirs, strict=True) for pair in zip(*rows, strict=True)]
    return bool(pairs) and all(
        math.isclose(float(a), b, rel_tol=1e-14, abs_tol=5e-7) if isinstance(b, float) else a == b for a, b in pairs
    )


def run() -> Iterator[Measure]:
    folder = generate()
    figures = {}
    with timed("embedded.mjs") as quinzee, timed("raw_duckdb.mjs") as raw, timed("raw_duckdb.mjs") as native:
        load(folder, quinzee, raw, native)
        for number, query in enumerate(QUERIES, 1):
            if not agrees(quinzee(query)[1], raw(query)[1]):
                raise ValueError(f"Query {number} has another answer than DuckDB's")
            works = {QUINZEE.name: (quinzee, query), RAW: (raw, query), NATIVE: (native, query)}
            figures[f"query {number}"] = best(works, ROUNDS)
    yield geometric_mean(f"TPC-H at scale 1, 22 queries (best of {ROUNDS})", "ms", list(figures.values()))
    yield from slowest("TPC-H", "ms", figures, 3)
