"""Runs the benchmarks: npm run bench [SUITE...].

A suite is a module in `suites/` whose `run()` yields each `Measure` that it takes.
"""

import importlib
import os
import sys
from pathlib import Path

from environments import environment

HERE = Path(__file__).resolve().parent

# Snowflake's clients, and the tools on top of them, contact other hosts unless told not to.
OFFLINE = {
    "SNOWFLAKE_DISABLE_PLATFORM_DETECTION": "true",
    "AWS_EC2_METADATA_DISABLED": "true",
    "RUNTIME__DLTHUB_TELEMETRY": "false",
    "DO_NOT_TRACK": "1",
}


def main(names: list[str]) -> None:
    known = sorted(path.stem for path in (HERE / "suites").glob("*.py"))
    if unknown := set(names) - set(known):
        sys.exit(f"No suite named {', '.join(sorted(unknown))}. There are: {', '.join(known)}.")
    python = environment("client", (HERE / "requirements.txt").read_text().splitlines())
    os.environ.update(OFFLINE)
    if Path(sys.executable) != python:
        os.execv(python, [str(python), __file__, *names])
    for name in names or known:
        for measure in importlib.import_module(f"suites.{name}").run():
            print(measure, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
