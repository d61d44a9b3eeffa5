"""Contenders that are programs of their own. For each line read, one prints its figure and its answer as JSON."""

import json
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from environments import ROOT, environment
from measure import Trial, expect

ROWS = 100_000
# The answer of both Snowpark jobs.
TOTAL = sum(n % 97 for n in range(ROWS))


@dataclass(frozen=True)
class Job:
    name: str
    command: Sequence[str]
    answer: int


def figures(job: Job) -> Trial:
    with subprocess.Popen(job.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdin
        assert process.stdout
        while True:
            print(file=process.stdin, flush=True)
            figure, answer = json.loads(process.stdout.readline())
            expect(answer, job.answer)
            yield figure


def snowpark(name: str, job: str, settings: Mapping[str, object]) -> Job:
    python = environment("snowpark-local", ["snowflake-snowpark-python[localtest]"])
    return Job(name, [str(python), str(ROOT / "bench/snowpark_jobs.py"), job, str(ROWS), json.dumps(settings)], TOTAL)


def local_snowpark(job: str) -> Job:
    return snowpark("Snowpark, local", job, {"local_testing": True})
