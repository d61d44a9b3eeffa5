"""What reading arguments and writing results both know of Snowflake's types."""

from __future__ import annotations

import datetime as dt
import decimal
from typing import Any

# The JSON form of `DataType` in `src/types/data-type.ts`.
SqlType = dict[str, Any]

DOCUMENT_KINDS = ("variant", "array", "object", "map")
INTEGER_CODES = {1: "b", 2: "h", 4: "i", 8: "q"}
ROW_NUMBER: SqlType = {"kind": "number", "precision": 18, "scale": 0}

EPOCH = dt.datetime(1970, 1, 1)
EPOCH_ORDINAL = EPOCH.toordinal()
# The size of a datetime's pickled state; see `src/handlers/python/datetimes.ts`.
DATETIME_WIDTH = 10
MICROSECOND = dt.timedelta(microseconds=1)

# Wide enough that scaling never rounds a NUMBER.
EXACT = decimal.Context(prec=120, rounding=decimal.ROUND_HALF_UP)


class ContractError(Exception):
    """A handler was declared wrongly or returned what it must not. No traceback would help."""


class SqlNull:
    """SQL NULL in a VARIANT, where None is JSON null."""

    is_sql_null = True

    def __repr__(self) -> str:
        return "<sqlNullWrapper>"

    def __bool__(self) -> bool:
        return False


SQL_NULL = SqlNull()
