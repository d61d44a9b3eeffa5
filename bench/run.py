"""Runs the benchmarks: npm run bench [SUITE...].

A suite is a module in `suites/` whose `run()` yields each `Measure` that it takes. `targets.py` has the goals.
A suite that fails makes the exit status 1; a missed target does not, since timings depend on the machine.
"""

import importlib
import os
import sys
import traceback
from collections.abc import Iterator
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


def run_suite(name: str) -> Iterator[tuple[bool, str]]:
    """Prints the suite's measures, and yields the verdict on each of its targets."""
    # Only the benchmarks' own environment has what this imports.
    from targets import TARGETS

    targets = TARGETS.get(name, [])
    unused = list(targets)
    for measure in importlib.import_module(f"suites.{name}").run():
        print(measure, flush=True)
        for target in (each for each in targets if each.applies_to(measure)):
            unused = [each for each in unused if each is not target]
            met, verdict = target.judge(measure)
            print(f"  {verdict}", flush=True)
            yield met, f"{measure.title}\n    {verdict}"
    if unused:
        raise LookupError(f"No measure fits {unused}")


def main(names: list[str]) -> None:
    known = sorted(path.stem for path in (HERE / "suites").glob("*.py"))
    if unknown := set(names) - set(known):
        sys.exit(f"No suite named {', '.join(sorted(unknown))}. There are: {', '.join(known)}.")
    python = environment("client", (HERE / "requirements.txt").read_text().splitlines())
    os.environ.update(OFFLINE)
    if Path(sys.executable) != python:
        os.execv(python, [str(python), __file__, *names])
    verdicts: list[tuple[bool, str]] = []
    failed = []
    for name in names or known:
        try:
            verdicts.extend(run_suite(name))
        except Exception:  # noqa: BLE001 - the other suites still run
            traceback.print_exc()
            failed.append(name)
    print(f"\n{sum(met for met, _ in verdicts)} of {len(verdicts)} targets met")
    for _, verdict in sorted(verdicts, key=lambda each: not each[0]):
        print(f"  {verdict}")
    if failed:
        sys.exit(f"Suites that failed: {', '.join(failed)}")


if __name__ == "__main__":
    main(sys.argv[1:])
