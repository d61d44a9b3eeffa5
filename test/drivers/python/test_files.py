"""PUT and GET, and the helpers that are built on them."""

import gzip
import io

import pytest
from snowflake.connector.errors import Error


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
    for text in (f"begin put file://{tmp_path}/secret @~/leak; end", f"execute immediate 'put file://{tmp_path}/secret @~/leak'"):
        with pytest.raises(Error, match="PUT"):
            cursor.execute(text)
    assert names(cursor, "@~/leak") == []
