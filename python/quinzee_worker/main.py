"""The worker's loop: reads a request, runs it, and replies with its results and whatever the handler printed."""

from __future__ import annotations

import importlib
import io
import logging
import os
import sys
import time
import traceback

from .channel import next_request, reply
from .frames import Column, Message
from .functions import call_aggregate, call_scalar
from .routine import Call, Routine
from .tables import call_table
from .types import ROW_NUMBER, ContractError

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
    if os.environ["TZ"] != request["timezone"]:
        os.environ["TZ"] = request["timezone"]
        time.tzset()
    call = Call(columns, routine.parameter_types, request["timezone"])
    if routine.shape == "procedure":
        from .procedures import call_procedure

        return call_procedure(routine, call)
    if routine.shape == "scalar":
        return {}, [call_scalar(routine, call, slice(request["from"], request["to"]))]
    call = call._replace(types=[ROW_NUMBER, *routine.parameter_types])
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
    return "".join(report.format()).rstrip("\n")


def answer(request: Message, columns: list[Column]) -> tuple[Message, list[Column]]:
    try:
        if request["op"] == "call":
            return call_routine(request, columns)
        if request["shape"] == "procedure":
            # The connector must be redirected before the handler's module can import it.
            importlib.import_module(".procedures", __package__)
        if request["key"] not in routines:
            routines[request["key"]] = Routine(request)
        return {}, []
    except BaseException as error:
        return {"error": {"message": describe(error)}}, []


def serve(has_gate: bool) -> None:
    log = sys.stdout = sys.stderr = Log()
    logging.basicConfig(stream=log, level=logging.INFO, format="%(levelname)s %(name)s: %(message)s")
    logging.getLogger("snowflake").setLevel(logging.ERROR)
    if has_gate:
        from . import network

        network.install()
    if os.environ.pop("QUINZEE_UNCONFINED", None):
        from . import guards

        guards.install()
    while True:
        message, columns = answer(*next_request())
        reply({**message, "log": log.take()}, columns)
