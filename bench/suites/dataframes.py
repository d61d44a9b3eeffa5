"""Embedded DataFrames: beside Snowpark's local testing mode and hand-written SQL, and as programs and results grow."""

from collections.abc import Iterator

from contenders import QUINZEE
from environments import ROOT
from jobs import ROWS, TOTAL, Job, figures, local_snowpark
from measure import Measure, compare


def ours(name: str, job: str, size: int, answer: int) -> Job:
    return Job(name, ["node", str(ROOT / "bench/dataframes.mjs"), job, str(size)], answer)


def run() -> Iterator[Measure]:
    join = ours(QUINZEE.name, "join", ROWS, TOTAL)
    title = "Join 100k rows with 1k, and group"
    yield compare(title, "ms", [join, local_snowpark("join")], figures, rounds=11)
    yield compare(title, "ms", [join, ours("Hand-written SQL", "join-sql", ROWS, TOTAL)], figures, rounds=501)
    for kind in ("independent", "replacing", "dependent"):
        chains = [ours(QUINZEE.name, kind, 100, 101), ours("A chain of 200", kind, 200, 201)]
        yield compare(f"A chain of 100 {kind} withColumn calls", "ms", chains, figures, rounds=9)
    sizes = [ours(QUINZEE.name, "iterate", 10**6, 10**6), ours("10M rows", "iterate", 10**7, 10**7)]
    yield compare("Peak memory while iterating 1M rows", "MB", sizes, figures, rounds=1)
