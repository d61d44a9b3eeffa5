"""`quinzee load` against dlt, and the tap against tap-snowflake. Each is timed as a whole process."""

import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

from contenders import PASSWORD, QUINZEE, USER
from environments import ROOT, environment
from measure import Measure, expect

COMMAND = ["node", str(ROOT / "bin" / "quinzee.cjs")]
DOCUMENTS = 100_000
TAP_ROWS = (100_000, 1_000_000)
LARGER = "Ten times the size"

# DuckDB, fed with Parquet files, is dlt's fastest local destination.
DLT = """
import sys, dlt, orjson
path, folder, disposition = sys.argv[1:]
def pages():
    with open(path, "rb") as file:
        while lines := file.readlines(1 << 20):
            yield [orjson.loads(line) for line in lines]
pipeline = dlt.pipeline("bench", destination=dlt.destinations.duckdb(f"{folder}/db.duckdb"), pipelines_dir=folder)
orders = dlt.resource(pages, name="orders", write_disposition=disposition, primary_key="id")
pipeline.run(orders, loader_file_format="parquet")
print(pipeline.last_trace.last_normalize_info.row_counts["orders"])
"""

TABLE = """CREATE OR REPLACE TABLE orders AS SELECT SEQ8() AS id, 'customer ' || id % 977 AS name,
  RANDSTR(20, id) AS note, (id / 7)::NUMBER(12, 2) AS total, id / 3::FLOAT AS weight, id % 2 = 0 AS paid,
  DATEADD(day, id % 900, '2024-01-01'::DATE) AS day,
  DATEADD(second, id, '2024-01-01'::TIMESTAMP_NTZ) AS changed FROM TABLE(GENERATOR(ROWCOUNT => {}))"""


def write_documents(path: Path, count: int) -> None:
    chance = random.Random(1)
    with path.open("w") as file:
        for i in range(count):
            order = {
                "id": i,
                "title": f"Order {chance.random()}",
                "createdAt": f"2024-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}T10:{i % 60:02}:00Z",
                "total": round(chance.random() * 500, 2),
                "customer": {"name": f"c{i % 977}", "address": {"city": "Lyon", "zip": f"{i % 99999:05}"}},
                "lines": [{"sku": f"s{i % 999}", "qty": k, "price": chance.randint(1, 400) / 4} for k in range(i % 4)],
                "tags": ["new", "gift"][: i % 3],
            }
            print(json.dumps(order), file=file)


# A process inherits its parent's peak of memory, so a small one starts each command and reports its cost.
METER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print("\\n", time.perf_counter() - start, usage.ru_maxrss, file=sys.stderr)
sys.exit(status != 0)
"""


def cost(command: Sequence[object], output: IO[bytes], env: dict[str, str] | None = None) -> tuple[float, float]:
    """Seconds, and the peak of resident memory in MB."""
    output.seek(0)
    output.truncate()
    metered = [sys.executable, "-I", "-S", "-c", METER, *map(str, command)]
    process = subprocess.run(metered, stdout=output, stderr=subprocess.PIPE, env=env, text=True, check=False)
    if process.returncode:
        raise RuntimeError(process.stderr[-2000:])
    output.seek(0)
    seconds, peak = map(float, process.stderr.split()[-2:])
    return seconds, peak / (2**20 if sys.platform == "darwin" else 2**10)


def measures(title: str, costs: dict[str, tuple[float, float]]) -> Iterator[Measure]:
    yield Measure(title, "s", {name: seconds for name, (seconds, _) in costs.items()})
    yield Measure(f"{title}: peak memory", "MB", {name: memory for name, (_, memory) in costs.items()})


def loads(folder: Path, output: IO[bytes]) -> Iterator[Measure]:
    dlt = environment("dlt", ["dlt[duckdb,parquet]"])
    path = folder / "orders.jsonl"

    def ours(store: str, disposition: str, count: int) -> tuple[float, float]:
        flags = ["--data", folder / store, "--disposition", disposition, "--primary-key", "id", "--json"]
        taken = cost([*COMMAND, "load", path, *flags], output)
        expect(json.load(output)["tables"][0]["rows"], count)
        return taken

    def theirs(disposition: str) -> tuple[float, float]:
        (folder / disposition).mkdir(exist_ok=True)
        taken = cost([dlt, "-c", DLT, path, folder / disposition, disposition], output)
        expect(int(output.read()), DOCUMENTS)
        return taken

    ways = {"append": "append", "merge, all new": "merge", "merge, all changed": "merge"}
    memory = {}
    write_documents(path, DOCUMENTS)
    for title, disposition in ways.items():
        costs = {QUINZEE.name: ours(f"ours-{disposition}", disposition, DOCUMENTS), "dlt": theirs(disposition)}
        memory[title] = costs[QUINZEE.name][1]
        yield from measures(f"Load {DOCUMENTS:,} nested documents: {title}", costs)
    write_documents(path, 10 * DOCUMENTS)
    for title, disposition in ways.items():
        seconds, peak = ours(f"large-{disposition}", disposition, 10 * DOCUMENTS)
        yield Measure(f"Ten times the documents: {title}", "s", {QUINZEE.name: seconds})
        yield Measure(f"Peak memory: {title}", "MB", {QUINZEE.name: memory[title], LARGER: peak})


def taps(folder: Path, output: IO[bytes]) -> Iterator[Measure]:
    peer = environment("tap", ["meltanolabs-tap-snowflake"]).with_name("tap-snowflake")
    config, catalog = folder / "config.json", folder / "catalog.json"
    with QUINZEE.cursor() as cursor:
        login = {"account": "bench", "user": USER, "password": PASSWORD, "database": "main"}
        server = json.dumps({**login, "host": "127.0.0.1", "port": cursor.connection.port, "protocol": "http"})
        config.write_text(server)
        # tap-snowflake has no setting for a host, so it gets the hook that `quinzee exec` would give it.
        routed = {**os.environ, "QUINZEE_EXEC": server, "PYTHONPATH": str(ROOT / "python" / "exec_site")}
        memory = []
        for rows in TAP_ROWS:
            cursor.execute(TABLE.format(rows))
            cost([*COMMAND, "tap", "--config", config, "--discover"], output)
            discovered = json.load(output)
            discovered["streams"][0]["metadata"][-1]["metadata"]["selected"] = True
            catalog.write_text(json.dumps(discovered))
            costs = {}
            for name, command in {QUINZEE.name: [*COMMAND, "tap"], "tap-snowflake": [peer]}.items():
                costs[name] = cost([*command, "--config", config, "--catalog", catalog], output, routed)
                expect(sum(line.startswith(b'{"type":"RECORD"') for line in output), rows)
            yield from measures(f"Tap {rows:,} rows of 8 columns from one server", costs)
            memory.append(costs[QUINZEE.name][1])
        yield Measure("Peak memory: tap", "MB", {QUINZEE.name: memory[0], LARGER: memory[1]})


def run() -> Iterator[Measure]:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        yield from loads(Path(folder), output)
        yield from taps(Path(folder), output)
