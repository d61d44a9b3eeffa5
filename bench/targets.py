"""What each measure should show: a bound on Quinzee's figure, relative to the best of some rivals in the same run."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from contenders import FAKESNOW, QUINZEE, SNOWDUCK, InProcessFakesnow
from in_process import RAW
from measure import Measure


@dataclass(frozen=True)
class Target:
    # Matches the start of the title of each measure that it applies to, if that measure has one of the rivals.
    titles: str
    rivals: Sequence[str]
    # The rival's figure should be at least this many times the subject's. Below 1, the subject may cost more.
    ratio: float
    subject: str = QUINZEE.name

    def applies_to(self, measure: Measure) -> bool:
        has_rival = any(name in measure.figures for name in self.rivals)
        return has_rival and re.match(self.titles, measure.title) is not None

    def judge(self, measure: Measure) -> tuple[bool, str]:
        """Whether the target is met, and a line that says so."""
        figures = {name: figure for name, figure in measure.figures.items() if not isinstance(figure, Exception)}
        rivals = [name for name in self.rivals if name in figures]
        if self.subject not in figures or not rivals:
            return False, f"UNKNOWN: no figure for {' or '.join(self.rivals if not rivals else [self.subject])}"
        rival = min(rivals, key=figures.__getitem__)
        ratio = figures[rival] / figures[self.subject]
        met = ratio >= self.ratio
        if self.ratio >= 1:
            text = f"is {ratio:.2f}x better than {rival}; target at least {self.ratio:g}x"
        else:
            text = f"costs {1 / ratio:.2f}x {rival}; target at most {1 / self.ratio:g}x"
        return met, f"{'met' if met else 'MISSED'}: {self.subject} {text}"


def within(titles: str, factor: float, rival: str, subject: str = QUINZEE.name) -> Target:
    return Target(titles, [rival], 1 / factor, subject)


def flat(titles: str, larger: str) -> Target:
    """Memory counts as flat if ten times the rows take at most half as much again."""
    return within(titles, 1.5, QUINZEE.name, subject=larger)


PEERS = [FAKESNOW.name, SNOWDUCK.name, InProcessFakesnow.name]
DUCKDB_UDFS = ["DuckDB, Arrow UDF", "DuckDB, native UDF"]
PLAIN_UDFS = "A UDF on 1M rows: (strings|numbers) "

# By suite.
TARGETS: Mapping[str, Sequence[Target]] = {
    "statements": [Target("200 statements", [FAKESNOW.name], 4), Target("200 statements", PEERS, 2)],
    "startup": [Target("Start", PEERS, 2.5)],
    "results": [
        Target("1M rows", [FAKESNOW.name], 4),
        Target("Memory", [FAKESNOW.name], 1),
        Target("Peak memory", [FAKESNOW.name], 3),
    ],
    "embedded": [within(r"\d+ kinds", 3, RAW), within("MERGE", 2, RAW)],
    "tpch": [within("TPC-H at", 1.25, RAW)],
    "scripting": [
        Target("One step", ["a one-row query"], 50),
        within(".* inside a procedure", 1.2, "outside a procedure"),
    ],
    "handlers": [
        Target(PLAIN_UDFS, DUCKDB_UDFS, 1.5),
        Target(PLAIN_UDFS, DUCKDB_UDFS, 2, subject="Quinzee embedded"),
        Target(PLAIN_UDFS, [QUINZEE.name], 2, subject="Quinzee JavaScript"),
        Target("A UDF .* vectorized", DUCKDB_UDFS, 5),
        within("A UDTF", 2.5, "its handler alone"),
        within("A warm UDF", 3, "a built-in"),
        flat("Peak memory", "on 10M rows"),
    ],
    "files": [
        within("COPY .* (CSV|Parquet)", 2, "DuckDB's own reader"),
        within("COPY .* JSON", 3, "DuckDB's own reader"),
        flat("Peak memory", "with 10M rows"),
    ],
    "snowpark": [Target("", ["Snowpark, local"], 10)],
    "dataframes": [
        Target("Join", ["Snowpark, local"], 100),
        within("Join", 1.1, "Hand-written SQL"),
        flat("Peak memory", "10M rows"),
    ],
    "pipelines": [
        Target("Load (?!.*memory)", ["dlt"], 5),
        Target("(?!.*memory)", ["tap-snowflake"], 10),
        flat("Peak memory", "Ten times the size"),
    ],
}
