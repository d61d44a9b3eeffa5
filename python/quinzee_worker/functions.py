"""Calls scalar and aggregate handlers."""

from __future__ import annotations

import pickle
from collections.abc import Sequence

from .frames import Column
from .results import write_column
from .routine import Call, Routine, is_vectorized
from .types import ContractError


def batches(rows: slice, function: object) -> list[slice]:
    """Cuts rows into batches no larger than a vectorized handler has asked for."""
    size = getattr(function, "_sf_max_batch_size", None) or max(rows.stop - rows.start, 1)
    return [slice(start, min(start + size, rows.stop)) for start in range(rows.start, rows.stop, size)]


def check_length(result: object, expected: int) -> None:
    if not hasattr(result, "__len__"):
        raise ContractError(
            f"Expected a sequence of {expected} rows in the output, but received {type(result).__name__}"
        )
    if len(result) != expected:
        raise ContractError(
            f"Expected {expected} rows in the output given {expected} rows in the input, but received {len(result)}"
        )


def call_vectorized(routine: Routine, call: Call, rows: slice) -> Column:
    from .vectorized import write_arrays

    results = []
    for batch in batches(rows, routine.handler):
        result = routine.handler(call.read_table(batch))
        if hasattr(result, "columns") and result.shape[1] == 1:
            result = result.iloc[:, 0]
        check_length(result, batch.stop - batch.start)
        results.append(result)
    return write_arrays(results, routine.result_types[0], call.zone_name)


def call_scalar(routine: Routine, call: Call, rows: slice) -> Column:
    handler = routine.handler
    if is_vectorized(handler):
        return call_vectorized(routine, call, rows)
    results = (
        list(map(handler, *call.read(rows))) if call.columns else [handler() for _ in range(rows.start, rows.stop)]
    )
    # A StopIteration from the handler ends `map` as if its input had run out.
    if len(results) < rows.stop - rows.start:
        raise ContractError("StopIteration")
    return write_column(results, routine.result_types[0], call.zone_name)


def call_aggregate(routine: Routine, call: Call, groups: Sequence[slice]) -> Column:
    values = call.read(slice(0, call.columns[0].length)) if call.columns else []
    results = []
    for group in groups:
        partial, final = routine.handler(), routine.handler()
        for _, *arguments in zip(*(column[group] for column in values)):
            partial.accumulate(*arguments)
        # Snowflake moves partial states between machines, so a handler that cannot merge them must fail here too.
        final.merge(pickle.loads(pickle.dumps(partial.aggregate_state)))
        results.append(final.finish())
    return write_column(results, routine.result_types[0], call.zone_name)
