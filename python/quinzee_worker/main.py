"""The worker's loop: reads a request, runs it, and replies with its results and whatever the handler printed."""

from __future__ import annotations

import io
import logging
import os
import sys
import traceback

from .frames import Column, Message, read_frame, write_frame
from .functions import call_aggregate, call_scalar
from .routine import Call, Routine
from .tables import call_table
from .types import ROW_NUMBER, ContractError

CHANNEL = 3
MAX_LOG_CHARACTERS = 1 << 16

routines: dict[str, Routine] = {}


class Log(io.StringIO):
    """Keeps the start of what is printed during one request."""

    def write(self, text: str) -> int:
        if self.tell() < MAX_LOG_CHARACTERS:
            super().write(text[:MAX_LOG_CHARACTERS])
        return len(text)

    def take(self) -> list[str]:
        lines = self.getvalue().splitlines()
        self.seek(0)
        self.truncate()
        return lines


def call_routine(request: Message, columns: list[Column]) -> tuple[Message, list[Column]]:
    routine = routines[request["key"]]
    routine.activate()
    if routine.shape == "scalar":
        call = Call(columns, routine.parameter_types, request["timezone"])
        return {}, [call_scalar(routine, call, slice(request["from"], request["to"]))]
    call = Call(columns, [ROW_NUMBER, *routine.parameter_types], request["timezone"])
    extents = request["groups"][2 * request["from"] : 2 * request["to"]]
    groups = [slice(start, start + count) for start, count in zip(extents[::2], extents[1::2])]
    if routine.shape == "aggregate":
        return {}, [call_aggregate(routine, call, groups)]
    results, counts = call_table(routine, call, groups)
    return {"counts": counts}, results


def describe(error: BaseException) -> str:
    """The traceback, without the worker's own frames."""
    if isinstance(error, ContractError):
        return str(error)
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(os.path.dirname(__file__))]
    return "".join(report.format())


def answer(request: Message, columns: list[Column]) -> tuple[Message, list[Column]]:
    try:
        if request["op"] == "call":
            return call_routine(request, columns)
        if request["key"] not in routines:
            routines[request["key"]] = Routine(request)
        return {}, []
    except BaseException as error:
        return {"error": {"message": describe(error)}}, []


def serve() -> None:
    os.set_blocking(CHANNEL, True)
    os.set_inheritable(CHANNEL, False)
    log = sys.stdout = sys.stderr = Log()
    logging.basicConfig(stream=log, level=logging.INFO, format="%(levelname)s %(name)s: %(message)s")
    with open(CHANNEL, "rb", 1 << 18) as requests, open(CHANNEL, "wb", closefd=False) as replies:
        if os.environ.pop("QUINZEE_UNCONFINED", None):
            from .guards import install

            install()
        while frame := read_frame(requests):
            reply, columns = answer(*frame)
            write_frame(replies, {**reply, "log": log.take()}, columns)
    # A handler's threads must not keep the process alive.
    os._exit(0)
