"""Meltano runs quinzee-tap into target-csv, with the project file that the manual shows."""

import csv
import os
import re
from pathlib import Path

ROOT = Path(__file__).parents[3]


def test_two_runs_extract_each_change_once(run, sql, monkeypatch):
    sql(
        "create table orders (id int primary key, total number(30, 2), changed timestamp_ntz, secret text)",
        "insert into orders values (1, 1234567890123456789.25, '2024-01-01', 'x'), (2, null, '2024-01-02', 'y')",
    )
    Path("quinzee-tap").symlink_to(ROOT / "bin" / "quinzee-tap.cjs")
    monkeypatch.setenv("PATH", f"{Path.cwd()}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("TAP_SNOWFLAKE_PORT", os.environ["SNOWFLAKE_PORT"])
    monkeypatch.setenv("TAP_SNOWFLAKE_PASSWORD", os.environ["SNOWFLAKE_PASSWORD"])
    Path("meltano.yml").write_text(re.search(r"```yaml\n(.*?)```", (ROOT / "docs" / "tap.md").read_text(), re.S)[1])

    def extract():
        run("meltano", "run", "tap-snowflake", "target-csv")
        with open("output/public-orders.csv") as file:
            return list(csv.reader(file))

    assert extract() == [
        ["id", "total", "changed"],
        ["1", "1234567890123456789.25", "2024-01-01T00:00:00.000000+00:00"],
        ["2", "", "2024-01-02T00:00:00.000000+00:00"],
    ]
    sql("insert into orders values (3, 1, '2024-01-03', 'z')")
    assert [row[0] for row in extract()] == ["id", "2", "3"]
