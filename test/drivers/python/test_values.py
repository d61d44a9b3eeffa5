"""Values of every type, at their extremes, on the way out and on the way in."""

import json
import math
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal

import pandas
import pyarrow
import pytest

NINES = "9" * 38
KATHMANDU = timezone(timedelta(hours=5, minutes=45))

EXTREMES = [
    ("NUMBER(38,0)", NINES, int(NINES)),
    ("NUMBER(38,0)", f"-{NINES}", -int(NINES)),
    *[("NUMBER(38,0)", str(n), n) for bits in (7, 15, 31, 63) for n in (2**bits - 1, 2**bits, -(2**bits) - 1)],
    ("NUMBER(38,37)", f"-9.{NINES[1:]}", Decimal(f"-9.{NINES[1:]}")),
    ("NUMBER(4,2)", "-0.05", Decimal("-0.05")),
    ("FLOAT", "1.7976931348623157e308", 1.7976931348623157e308),
    ("FLOAT", "'-inf'", -math.inf),
    ("BOOLEAN", "TRUE", True),
    ("BOOLEAN", "FALSE", False),
    ("VARCHAR", "''", ""),
    ("VARCHAR", r"'snow ❄ 🏔 \0 \n \" and a long tail'", 'snow ❄ 🏔 \0 \n " and a long tail'),
    ("BINARY", "X'00FF80'", b"\x00\xff\x80"),
    ("DATE", "'0001-01-01'", date.min),
    ("DATE", "'9999-12-31'", date.max),
    ("TIME", "'23:59:59.999999999'", time.max),
    ("TIME(3)", "'00:00:00.001'", time(0, 0, 0, 1000)),
    ("TIMESTAMP_NTZ", "'9999-12-31 23:59:59.999999999'", datetime.max),
    ("TIMESTAMP_NTZ", "'0001-01-01 00:00:00'", datetime.min),
    ("TIMESTAMP_NTZ", "'1969-12-31 23:59:58.25'", datetime(1969, 12, 31, 23, 59, 58, 250000)),
    ("TIMESTAMP_NTZ(3)", "'1969-12-31 23:59:58.25'", datetime(1969, 12, 31, 23, 59, 58, 250000)),
    ("TIMESTAMP_NTZ(0)", "'2024-02-29 12:00:01'", datetime(2024, 2, 29, 12, 0, 1)),
    ("TIMESTAMP_LTZ", "'2024-07-01 12:00:00'", datetime(2024, 7, 1, 19, tzinfo=UTC)),
    ("TIMESTAMP_TZ", "'9999-12-31 12:00:00.5 +05:45'", datetime(9999, 12, 31, 12, 0, 0, 500000, KATHMANDU)),
    ("TIMESTAMP_TZ(0)", "'1900-01-01 00:00:00 +05:45'", datetime(1900, 1, 1, tzinfo=KATHMANDU)),
    ("VARIANT", "PARSE_JSON('[12345678901234567.89012345678]')", "[\n  12345678901234567.89012345678\n]"),
    ("OBJECT", "{'b': 1, 'a': 'é'}", '{\n  "a": "é",\n  "b": 1\n}'),
    ("VECTOR(INT, 2)", "[-2147483648, 7]", [-2147483648, 7]),
    ("VECTOR(FLOAT, 2)", "[0.5, -2]", [0.5, -2.0]),
]


@pytest.mark.parametrize(("type_", "literal", "expected"), EXTREMES)
def test_extremes(any_format, type_, literal, expected):
    constant = f"({literal})::{type_}"
    any_format.execute(f"CREATE OR REPLACE TABLE t AS SELECT 1 AS n, {constant} AS v")
    any_format.execute("INSERT INTO t (n) VALUES (0)")
    assert any_format.execute("SELECT v FROM t ORDER BY n").fetchall() == [(None,), (expected,)]
    assert any_format.execute(f"SELECT {constant}").fetchall() == [(expected,)]
    assert any_format.execute("SELECT v FROM t WHERE n = 2").fetchall() == []


def test_offset_is_kept(any_format):
    [(value,)] = any_format.execute("SELECT '2024-01-01 00:00:00 -09:30'::TIMESTAMP_TZ")
    assert value.utcoffset() == -timedelta(hours=9, minutes=30)


def test_description(cursor):
    columns = cursor.describe("SELECT 1.50::NUMBER(9,2) AS n, NULL::VARCHAR(7) AS s, NULL::TIME(3) AS t")
    assert [(c.name, c.type_code, c.internal_size, c.precision, c.scale) for c in columns] == [
        ("N", 0, None, 9, 2),
        ("S", 2, 7, None, None),
        ("T", 12, None, 0, 3),
    ]


@pytest.mark.parametrize(
    ("type_", "value"),
    [
        ("NUMBER(38,0)", -int(NINES)),
        ("NUMBER(38,10)", Decimal("1234567890123456789.0123456789")),
        ("FLOAT", 0.1),
        ("BOOLEAN", False),
        ("VARCHAR", "it's -- ? :1 \\ ❄"),
        ("BINARY", b"\x00\xff"),
        ("DATE", date.min),
        ("DATE", date.max),
        ("TIME", time.max),
        ("TIMESTAMP_NTZ", datetime(1969, 7, 20, 20, 17, 40, 1)),
    ],
)
def test_bindings(cursor, type_, value):
    cursor.execute(f"CREATE OR REPLACE TABLE t (v {type_})")
    cursor.execute("INSERT INTO t VALUES (?)", [value])
    cursor.executemany("INSERT INTO t VALUES (?)", [[value], [value]])
    cursor.execute("INSERT INTO t VALUES (?)", [None])
    assert cursor.execute("SELECT v FROM t ORDER BY v").fetchall() == [(value,)] * 3 + [(None,)]


def test_bound_offset(cursor):
    moment = datetime(2024, 1, 1, tzinfo=KATHMANDU)
    [(value,)] = cursor.execute("SELECT ?", [("TIMESTAMP_TZ", moment)])
    assert (value, value.utcoffset()) == (moment, moment.utcoffset())


def test_pandas(cursor):
    frame = cursor.execute(
        "SELECT $1 AS n, $2::NUMBER(5,2) AS d, $3::TIMESTAMP_NTZ AS t, $3::TIMESTAMP_TZ(3) AS z, NULL AS nothing"
        " FROM VALUES (1, 1.25, '2262-01-01 00:00:00.123456789'), (2, NULL, NULL)"
    ).fetch_pandas_all()
    assert [str(dtype) for dtype in frame.dtypes[:3]] == ["int8", "float64", "datetime64[ns]"]
    assert frame["D"][0] == 1.25
    assert frame["T"][0] == pandas.Timestamp("2262-01-01 00:00:00.123456789")
    assert frame["Z"][0] == pandas.Timestamp("2262-01-01 00:00:00.123-08:00")
    assert frame.iloc[1, 1:].isna().all()


@pytest.mark.parametrize("scale", range(10))
@pytest.mark.parametrize("kind", ["NTZ", "LTZ", "TZ"])
def test_every_precision(connect, kind, scale):
    cursor = connect(timezone="UTC").cursor()
    text = "1969-12-31 23:59:58.123456789"[: 20 + scale].rstrip(".")
    expected = pandas.Timestamp(text, tz=None if kind == "NTZ" else "UTC")
    query = f"SELECT '{text}'::TIMESTAMP_{kind}({scale}) AS t"
    assert cursor.execute(query).fetch_pandas_all()["T"][0] == expected
    assert cursor.execute(query).fetchall() == [(expected.floor("us"),)]


def test_no_rows_as_pandas(cursor):
    assert list(cursor.execute("SELECT 1 AS n WHERE FALSE").fetch_pandas_all().columns) == ["N"]


MANY = """
    SELECT n, IFF(n % 7 = 0, NULL, 'the row numbered ' || n) AS s, n % 3 = 0 AS b, [n] AS a
    FROM (SELECT ROW_NUMBER() OVER (ORDER BY SEQ4()) AS n FROM TABLE(GENERATOR(ROWCOUNT => 60000))) ORDER BY n
"""


def test_chunks(any_format):
    rows = any_format.execute(MANY).fetchall()
    assert len(any_format.get_result_batches()) > 1
    assert [(n, s, b, json.loads(a)) for n, s, b, a in rows] == [
        (n, f"the row numbered {n}" if n % 7 else None, n % 3 == 0, [n]) for n in range(1, 60001)
    ]


def test_chunks_have_one_schema_and_can_be_read_twice(cursor):
    for _ in range(2):
        table = pyarrow.concat_tables(batch.to_arrow() for batch in cursor.execute(MANY).get_result_batches())
        table.validate(full=True)
        assert table.num_rows == 60000
    assert cursor.get_result_batches()[-1].to_arrow().equals(cursor.get_result_batches()[-1].to_arrow())


def test_one_large_value(any_format):
    query = "SELECT REPEAT('❄', n) AS s FROM VALUES (3000000) AS v(n)"
    assert any_format.execute(query).fetchall() == [("❄" * 3000000,)]


def test_pandas_from_chunks_alone(cursor):
    frame = cursor.execute("SELECT n, REPEAT('x', n) AS s FROM VALUES (3000000), (1) AS v(n)").fetch_pandas_all()
    assert list(frame["N"]) == list(frame["S"].str.len()) == [3000000, 1]
