"""PUT and GET, and the helpers that are built on them."""

import datetime
import decimal
import gzip
import io

import pandas
import pytest
from snowflake.connector.errors import Error
from snowflake.connector.pandas_tools import write_pandas


def names(cursor, location):
    return [row[0] for row in cursor.execute(f"list {location}").fetchall()]


def test_put_compresses_and_get_returns_the_same_bytes(cursor, tmp_path):
    (tmp_path / "one.csv").write_text("1,a\n")
    (tmp_path / "two é.csv").write_text("2,b\n" * 100_000)
    cursor.execute("create or replace stage dock")
    results = cursor.execute(f"put 'file://{tmp_path}/*.csv' @dock/in").fetchall()
    assert sorted((row[1], row[6]) for row in results) == [("one.csv.gz", "UPLOADED"), ("two é.csv.gz", "UPLOADED")]
    assert names(cursor, "@dock") == ["dock/in/one.csv.gz", "dock/in/two é.csv.gz"]
    out = tmp_path / "out"
    out.mkdir()
    assert len(cursor.execute(f"get @dock/in/ file://{out}").fetchall()) == 2
    assert gzip.decompress((out / "two é.csv.gz").read_bytes()) == (tmp_path / "two é.csv").read_bytes()


def test_a_file_is_replaced_only_on_request(cursor, tmp_path):
    file, out = tmp_path / "note.txt", tmp_path / "out"
    out.mkdir()

    def staged_after(text, options):
        file.write_text(text)
        cursor.execute(f"put file://{file} @~/notes auto_compress = false {options}")
        cursor.execute(f"get @~/notes/note.txt file://{out}")
        return (out / "note.txt").read_text()

    assert staged_after("first", "") == "first"
    assert staged_after("second", "") == "first"
    assert staged_after("third", "overwrite = true") == "third"


def test_a_stream_goes_to_a_table_stage(cursor):
    cursor.execute("create or replace table notes (line varchar)")
    cursor.execute("put file://lines.csv @%notes", file_stream=io.BytesIO(b"a\nb\n"))
    assert names(cursor, "@%notes") == ["lines.csv.gz"]


def test_a_script_cannot_name_a_file_of_the_server(cursor, tmp_path):
    (tmp_path / "secret").write_text("x")
    for text in (
        f"begin put file://{tmp_path}/secret @~/leak; end",
        f"execute immediate 'put file://{tmp_path}/secret @~/leak'",
    ):
        with pytest.raises(Error, match="PUT"):
            cursor.execute(text)
    assert names(cursor, "@~/leak") == []


FRAME = pandas.DataFrame(
    {
        "id": [1, 2, 3],
        "Label": ["a", None, "snow ❄"],
        "price": [decimal.Decimal("1.50"), decimal.Decimal("-2.25"), None],
        "ratio": [0.1, None, 1e300],
        "ok": [True, False, True],
        "day": [datetime.date(2031, 1, 5), None, datetime.date(1, 1, 1)],
        "seen": pandas.to_datetime(["2031-01-05 01:02:03.456789", None, "1969-12-31 23:59:59.500000"]),
        "bytes": [b"\x00\xff", None, b""],
    }
)


@pytest.mark.parametrize("options", [{}, {"chunk_size": 2}, {"chunk_size": 1, "bulk_upload_chunks": True}])
def test_write_pandas_keeps_every_value(connect, options):
    connection = connect()
    written = write_pandas(
        connection, FRAME, "frame", auto_create_table=True, overwrite=True, use_logical_type=True, **options
    )
    assert (written[0], written[2]) == (True, 3)
    rows = connection.cursor().execute('select * from "frame" order by "id"').fetchall()
    assert rows == [tuple(row) for row in FRAME.astype(object).where(FRAME.notna(), None).itertuples(index=False)]


@pytest.mark.parametrize("threshold", [0, 10])
def test_a_large_batch_arrives_whole_with_or_without_a_stage(connect, threshold):
    connection = connect(paramstyle="qmark")
    cursor = connection.cursor()
    cursor.execute("create or replace table batch (n int, label varchar, day date, ok boolean, bytes binary)")
    labels = [None, "", 'a "b", c\\\n', "❄", "\\N"]
    rows = [(n, labels[n % 5], datetime.date(2031, 1, 1 + n % 28), n % 2 == 0, bytes([n % 256])) for n in range(20_000)]
    if threshold:
        cursor.execute(f"alter session set CLIENT_STAGE_ARRAY_BINDING_THRESHOLD = {threshold}")
    cursor.executemany("insert into batch values (?, ?, ?, ?, ?)", rows)
    assert cursor.rowcount == len(rows)
    assert cursor.execute("select * from batch order by n").fetchall() == rows
    assert len(cursor.execute("show stages like 'SYSTEM%BIND'").fetchall()) == (1 if threshold else 0)
