"""Loads a routine's code and finds its handler."""

from __future__ import annotations

import importlib
import linecache
import sys
from collections.abc import Iterable, Sequence
from functools import reduce
from types import FunctionType, ModuleType
from typing import Any

from .arguments import iterate_column, read_column
from .frames import Column, Message
from .types import ROW_NUMBER, ContractError, SqlType

SOURCE_NAME = "_udf_code.py"

REQUIRED_METHODS = {"aggregate": ("accumulate", "merge", "finish", "aggregate_state")}


def is_vectorized(function: object) -> bool:
    return hasattr(function, "_sf_vectorized_input")


class Routine:
    def __init__(self, request: Message) -> None:
        self.shape: str = request["shape"]
        self.body: str = request["body"]
        self.parameter_names: list[str] = [field["name"] for field in request["parameters"]]
        self.parameter_types: list[SqlType] = [field["type"] for field in request["parameters"]]
        self.column_types = [ROW_NUMBER] * (self.shape in ("table", "aggregate")) + self.parameter_types
        self.result_types: list[SqlType] = [field["type"] for field in request["returns"]]
        self.returns_table: bool = request["returnsTable"]
        self.handler_name: str = request["handler"]
        self.handler = self.fresh_handler()
        self._check_handler(self.handler_name)

    def read(self, columns: Sequence[Column]) -> list[list[Any]]:
        return list(map(read_column, columns, self.column_types))

    def iterate(self, columns: Sequence[Column]) -> Iterable[Iterable[Any]]:
        return map(iterate_column, columns, self.column_types)

    def read_table(self, columns: Sequence[Column], length: int) -> Any:
        from .vectorized import read_table

        return read_table(columns, self.column_types, length)

    def activate(self) -> None:
        """Makes this routine's code the one that tracebacks quote and that pickles refer to."""
        linecache.cache[SOURCE_NAME] = (len(self.body), None, self.body.splitlines(keepends=True), SOURCE_NAME)
        sys.modules[self.module.__name__] = self.module

    def fresh_handler(self) -> Any:
        """Runs the routine's code in a new module."""
        self.module = ModuleType("main_module")
        self.activate()
        name = self.handler_name
        exec(compile(self.body, SOURCE_NAME, "exec", dont_inherit=True), vars(self.module))
        path = name.split(".")
        module = self.module
        if len(path) > 1 and not hasattr(module, path[0]):
            module, path = importlib.import_module(".".join(path[:-1])), path[-1:]
        try:
            return reduce(getattr, path, module)
        except AttributeError:
            raise ContractError(f"Could not find handler '{name}'") from None

    def _check_handler(self, name: str) -> None:
        handler = self.handler
        if not callable(handler):
            raise ContractError(f"Handler '{name}' is not callable")
        if self.shape == "table" and not (hasattr(handler, "process") or hasattr(handler, "end_partition")):
            raise ContractError(f"Handler '{name}' must be a class with a process or an end_partition method")
        for method in REQUIRED_METHODS.get(self.shape, ()):
            if not hasattr(handler, method):
                raise ContractError(f"Handler '{name}' must be a class that defines {method}")
        count = 1 if is_vectorized(handler) else len(self.parameter_types)
        # A procedure's handler may leave out the session.
        counts = {"scalar": [count], "procedure": [count + 1, count]}.get(self.shape)
        if counts and not any(takes(handler, count) for count in counts):
            raise ContractError(
                f"Python function is defined with {handler.__code__.co_argcount} arguments, "
                f"but UDF definition contains {counts[0]} arguments"
            )


def takes(function: object, count: int) -> bool:
    """Whether a call may have so many arguments. Of a callable that is no plain function, that is assumed."""
    if not isinstance(function, FunctionType):
        return True
    takes_any_number = bool(function.__code__.co_flags & 0x04)
    most = function.__code__.co_argcount
    return most - len(function.__defaults__ or ()) <= count and (count <= most or takes_any_number)
