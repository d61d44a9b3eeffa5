"""The worker's loop: reads a request, runs it, and replies with its results and whatever the handler printed."""

from __future__ import annotations

import gc
import importlib.util
import io
import logging
import os
import sys
import time
import traceback
from importlib.machinery import ModuleSpec

from .channel import next_request, reply
from .frames import Column, Message
from .functions import call_aggregate, call_scalar, call_vectorized
from .routine import Routine, is_vectorized
from .tables import call_table
from .types import ContractError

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
    if routine.shape == "procedure":
        from .procedures import call_procedure

        return call_procedure(routine, columns)
    if routine.shape == "scalar":
        if is_vectorized(routine.handler):
            return {"isVectorized": True}, [call_vectorized(routine, columns, request["length"])]
        return {}, [call_scalar(routine, columns, request["length"])]
    extents = request["groups"]
    groups = [slice(start, start + count) for start, count in zip(extents[::2], extents[1::2])]
    if routine.shape == "aggregate":
        return {}, [call_aggregate(routine, columns, groups)]
    results, counts = call_table(routine, columns, groups)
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


class FilesFinder:
    """Makes `snowflake.snowpark.files` our own module, once a handler imports it."""

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name != "snowflake.snowpark.files":
            return None
        return importlib.util.spec_from_file_location(name, os.path.join(os.path.dirname(__file__), "files.py"))


def serve(has_gate: bool) -> None:
    log = sys.stdout = sys.stderr = Log()
    logging.basicConfig(stream=log, level=logging.INFO, format="%(levelname)s %(name)s: %(message)s")
    logging.getLogger("snowflake").setLevel(logging.ERROR)
    # A chunk's rows are many small containers, which the default threshold would have searched again and again.
    gc.set_threshold(100_000)
    sys.meta_path.insert(0, FilesFinder())
    if has_gate:
        from . import network

        network.install()
    if os.environ.pop("QUINZEE_UNCONFINED", None):
        from . import guards

        guards.install()
    while True:
        request, arguments, slot = next_request()
        message, columns = answer(request, arguments)
        reply({**message, "log": log.take()} if log.tell() else message, columns, slot)
