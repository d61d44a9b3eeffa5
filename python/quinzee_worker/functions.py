"""Calls scalar and aggregate handlers."""

from __future__ import annotations

import pickle
from collections.abc import Sequence

from .frames import Column
from .results import write_column
from .routine import Routine
from .types import ContractError


def batches(length: int, function: object) -> list[slice]:
    """Cuts rows into batches no larger than a vectorized handler has asked for."""
    size = getattr(function, "_sf_max_batch_size", None) or max(length, 1)
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


def check_length(result: object, expected: int) -> None:
    if not hasattr(result, "__len__"):
        raise ContractError(
            f"Expected a sequence of {expected} rows in the output, but received {type(result).__name__}"
        )
    if len(result) != expected:
        raise ContractError(
            f"Expected {expected} rows in the output given {expected} rows in the input, but received {len(result)}"
        )


def call_vectorized(routine: Routine, columns: list[Column], length: int) -> Column:
    from .vectorized import write_arrays

    table = routine.read_table(columns, length)
    results = []
    # Snowpark shows a handler without arguments no batch, so it is called for each row.
    for batch in batches(length, routine.handler) if columns else [slice(row, row + 1) for row in range(length)]:
        size = batch.stop - batch.start
        result = routine.handler(table if size == length else table.iloc[batch].reset_index(drop=True))
        if getattr(result, "ndim", 1) == 2 and result.shape[1] == 1:
            result = getattr(result, "iloc", result)[:, 0]
        check_length(result, size)
        results.append(result)
    return write_arrays(results, routine.result_types[0])


def call_scalar(routine: Routine, columns: list[Column], length: int) -> Column:
    handler = routine.handler
    results = tuple(map(handler, *routine.iterate(columns)) if columns else [handler() for _ in range(length)])
    # A StopIteration from the handler ends `map` as if its input had run out.
    if len(results) < length:
        raise ContractError("StopIteration")
    return write_column(results, routine.result_types[0])


def call_aggregate(routine: Routine, columns: list[Column], groups: Sequence[slice]) -> Column:
    values = routine.read(columns)
    results = []
    for group in groups:
        partial, final = routine.handler(), routine.handler()
        for _, *arguments in zip(*(column[group] for column in values)):
            partial.accumulate(*arguments)
        # Snowflake moves partial states between machines, so a handler that cannot merge them must fail here too.
        final.merge(pickle.loads(pickle.dumps(partial.aggregate_state)))
        results.append(final.finish())
    return write_column(results, routine.result_types[0])
