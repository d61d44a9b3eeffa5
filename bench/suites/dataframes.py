"""Embedded DataFrames: beside Snowpark's local testing mode and hand-written SQL, and as programs and results grow."""

import json
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from contenders import QUINZEE
from environments import ROOT, environment
from measure import Measure, Trial, compare, expect

ROWS = 100_000


@dataclass(frozen=True)
class Job:
    name: str
    command: Sequence[str]
    answer: int


def ours(name: str, job: str, size: int, answer: int) -> Job:
    return Job(name, ["node", str(ROOT / "bench/dataframes.mjs"), job, str(size)], answer)


def figures(job: Job) -> Trial:
    with subprocess.Popen(job.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdin
        assert process.stdout
        while True:
            print(file=process.stdin, flush=True)
            figure, answer = json.loads(process.stdout.readline())
            expect(answer, job.answer)
            yield figure


def run() -> Iterator[Measure]:
    total = sum(n % 97 for n in range(ROWS))
    python = environment("snowpark-local", ["snowflake-snowpark-python[localtest]"])
    join = ours(QUINZEE.name, "join", ROWS, total)
    local = Job("Snowpark, local", [str(python), str(ROOT / "bench/snowpark_local.py"), str(ROWS)], total)
    title = "Join 100k rows with 1k, and group"
    yield compare(title, "ms", [join, local], figures, rounds=11)
    yield compare(title, "ms", [join, ours("Hand-written SQL", "join-sql", ROWS, total)], figures, rounds=501)
    for kind in ("independent", "replacing", "dependent"):
        chains = [ours(QUINZEE.name, kind, 100, 101), ours("A chain of 200", kind, 200, 201)]
        yield compare(f"A chain of 100 {kind} withColumn calls", "ms", chains, figures, rounds=9)
    sizes = [ours(QUINZEE.name, "iterate", 10**6, 10**6), ours("10M rows", "iterate", 10**7, 10**7)]
    yield compare("Peak memory while iterating 1M rows", "MB", sizes, figures, rounds=1)
