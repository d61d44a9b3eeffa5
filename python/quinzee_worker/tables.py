"""Calls table functions, with a new instance of the handler for each partition."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import repeat
from operator import iadd
from typing import Any

from .frames import Column
from .functions import batches, check_length
from .results import fixed, write_column
from .routine import Routine, is_vectorized
from .types import ContractError


class Output:
    """The rows produced so far, each beside the number of the input row that it belongs to."""

    def __init__(self, routine: Routine) -> None:
        self.types = routine.result_types
        self.rows: list[Sequence[Any]] = []
        self.sources: list[int] = []

    def add(self, rows: Iterable[Sequence[Any]] | None, source: int) -> None:
        if rows is not None:
            self.rows.extend(rows)
            self.sources.extend(repeat(source, len(self.rows) - len(self.sources)))

    def add_tables(self, result: Any, sources: list[int] | int) -> None:
        """Adds a vectorized method's result: a row for each of `sources`, or any number for a single one."""
        from .vectorized import as_list, output_columns

        rows: list[Sequence[Any]] = []
        for table in output_columns(result):
            self._check_width(table)
            columns = [as_list(column, sql_type) for column, sql_type in zip(table, self.types)]
            for column in columns:
                check_length(column, len(columns[0]))
            rows.extend(zip(*columns))
        if isinstance(sources, int):
            self.add(rows, sources)
        else:
            check_length(rows, len(sources))
            self.rows.extend(rows)
            self.sources.extend(sources)

    def columns(self) -> list[Column]:
        width = len(self.types)
        if set(map(type, self.rows)) - {tuple} or set(map(len, self.rows)) - {width}:
            for row in self.rows:
                self._check_width(row)
        cells: list[Any] = reduce(iadd, self.rows, [])
        values = [write_column(cells[i::width], kind) for i, kind in enumerate(self.types)]
        return [fixed("q", self.sources), *values]

    def _check_width(self, row: object) -> None:
        if not isinstance(row, (tuple, list)):
            raise ContractError(f"A table function must produce tuples, but produced {type(row).__name__}")
        if len(row) != len(self.types):
            raise ContractError(f"Expected {len(self.types)} output columns, but the handler produced {len(row)}")


def in_order(columns: list[list[Any]]) -> Sequence[Sequence[Any]]:
    """Sorts by the first column, the rows' numbers. They differ, so no argument is ever compared."""
    return columns if columns[0] == sorted(columns[0]) else list(zip(*sorted(zip(*columns))))


def run_partition(routine: Routine, columns: list[list[Any]], output: Output) -> None:
    numbers, *arguments = in_order(columns)
    instance = routine.handler()
    produced, sources = output.rows, output.sources
    if hasattr(instance, "process"):
        process = instance.process
        # As in `call_scalar`, a StopIteration would end `map` early, and is caught by the numbers that are left.
        calls = map(process, *arguments) if arguments else (process() for _ in numbers)
        left = iter(numbers)
        for results, number in zip(calls, left):
            for result in results or ():
                produced.append(result)
                sources.append(number)
        if next(left, None):
            raise ContractError("StopIteration")
    if hasattr(instance, "end_partition"):
        output.add(instance.end_partition(), -numbers[0])


def run_vectorized(routine: Routine, partition: Any, output: Output) -> None:
    ordered = partition.sort_values(0)
    numbers = ordered.pop(0).tolist()
    ordered.columns = routine.parameter_names
    instance = routine.handler()
    process, end = getattr(instance, "process", None), getattr(instance, "end_partition", None)
    if process and is_vectorized(process):
        for batch in batches(len(numbers), process):
            output.add_tables(process(ordered.iloc[batch].reset_index(drop=True)), numbers[batch])
    if end:
        result = end(ordered.reset_index(drop=True)) if is_vectorized(end) else end()
        output.add_tables(result, -numbers[0])


def call_table(routine: Routine, columns: list[Column], groups: Sequence[slice]) -> tuple[list[Column], list[int]]:
    """Returns the columns, and how many rows each partition produced."""
    vectorized = any(is_vectorized(getattr(routine.handler, name, None)) for name in ("process", "end_partition"))
    values: Any = routine.read_table(columns, columns[0].length) if vectorized else routine.read(columns)
    output = Output(routine)
    counts = []
    for group in groups:
        before = len(output.rows)
        if vectorized:
            run_vectorized(routine, values.iloc[group], output)
        else:
            run_partition(routine, [column[group] for column in values], output)
        counts.append(len(output.rows) - before)
    return output.columns(), counts
