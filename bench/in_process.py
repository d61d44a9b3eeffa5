"""Quinzee embedded and raw DuckDB, each in a Node process that times the statements it is sent."""

import json
import statistics
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from contenders import QUINZEE
from environments import ROOT
from measure import Measure

RAW = "raw DuckDB"

Rows = list[list[Any]]
# Returns the milliseconds that a statement took, and its rows.
Timed = Callable[[str], tuple[float, Rows]]


@contextmanager
def timed(program: str) -> Iterator[Timed]:
    command = ["node", str(ROOT / "bench" / program)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def execute(statement: str) -> tuple[float, Rows]:
            assert process.stdout
            print(json.dumps(statement), file=process.stdin, flush=True)
            answer = json.loads(process.stdout.readline())
            return answer["milliseconds"], answer["rows"]

        yield execute


def best(works: Mapping[str, tuple[Timed, str]], rounds: int) -> dict[str, float]:
    """The least time of each statement. They take turns, so that a busy machine slows all alike."""
    times = [{name: execute(statement)[0] for name, (execute, statement) in works.items()} for _ in range(rounds)]
    return {name: min(taken[name] for taken in times) for name in works}


def geometric_mean(title: str, unit: str, figures: Sequence[Mapping[str, float]]) -> Measure:
    means = {name: statistics.geometric_mean(each[name] for each in figures) for name in figures[0]}
    return Measure(f"{title}, geometric mean", unit, means)


def slowest(title: str, unit: str, figures: Mapping[str, Mapping[str, float]], count: int) -> list[Measure]:
    """Those whose ratio to raw DuckDB is the worst."""
    ranked = sorted(figures, key=lambda name: figures[name][RAW] / figures[name][QUINZEE.name])
    return [Measure(f"{title}: {name}", unit, figures[name]) for name in ranked[:count]]
