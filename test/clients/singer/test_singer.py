"""tap-snowflake and target-snowflake, which have no setting for a host. Both log in with a key pair."""

import datetime
import gzip
import json
from pathlib import Path
from urllib.parse import urlparse

import pyarrow.ipc
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

STREAM = "shop-orders"


@pytest.fixture
def config(sql, tmp_path):
    key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
    pem = serialization.Encoding.PEM
    public = key.public_key().public_bytes(pem, serialization.PublicFormat.SubjectPublicKeyInfo).decode()
    private = tmp_path / "key.p8"
    private.write_bytes(key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()))
    sql(
        f"create user singer type = service default_role = sysadmin rsa_public_key = '{public}'",
        "grant role sysadmin to user singer",
        "use role sysadmin",
        "create database source",
        "create schema shop",
        "create table orders (id int primary key, item varchar(20), total number(10, 2), changed timestamp_ntz)",
        "insert into orders values (1, 'tea', 2.5, '2024-01-01'), (2, 'it''s é', null, '2024-01-02')",
        "create view items as select item from orders",
    )

    def config(**settings):
        login = {"account": "acme-prod", "user": "singer", "private_key_path": str(private), "database": "SOURCE"}
        return written(tmp_path / "config.json", {**login, **settings})

    return config


def written(path, value):
    Path(path).write_text(json.dumps(value))
    return str(path)


def of_type(output, kind):
    return [message for message in map(json.loads, output.splitlines()) if message["type"] == kind]


@pytest.fixture
def catalog(run, config):
    return json.loads(run("tap-snowflake", "--config", config(), "--discover"))


@pytest.fixture
def sync(run, config, catalog):
    """Runs the tap on the orders, incrementally."""
    for stream in catalog["streams"]:
        root = next(entry["metadata"] for entry in stream["metadata"] if not entry["breadcrumb"])
        root["selected"] = stream["tap_stream_id"] == STREAM
        if root["selected"]:
            stream.update(replication_method="INCREMENTAL", replication_key="changed")

    def sync(state=None, **settings):
        files = ["--catalog", written("catalog.json", catalog), "--state", written("state.json", state or {})]
        return run("tap-snowflake", "--config", config(**settings), *files)

    return sync


def test_discovery_and_incremental_sync(catalog, sync, sql):
    streams = {stream["tap_stream_id"]: stream for stream in catalog["streams"]}
    assert streams.keys() == {STREAM, "shop-items"}
    assert streams[STREAM]["key_properties"] == ["id"]
    assert streams[STREAM]["schema"]["properties"]["item"] == {"type": ["string", "null"], "maxLength": 20}

    output = sync()
    assert [message["record"]["item"] for message in of_type(output, "RECORD")] == ["tea", "it's é"]
    sql("insert into orders values (3, 'jam', 1, '2024-01-03')")
    output = sync(of_type(output, "STATE")[-1]["value"])
    assert [message["record"]["id"] for message in of_type(output, "RECORD")] == [2, 3]


def test_the_key_is_checked(run, config, sql):
    run("tap-snowflake", "--config", config(), "--discover")
    sql("use role accountadmin", "alter user singer unset rsa_public_key")
    run("tap-snowflake", "--config", config(), "--discover", status=1)


def batches(output):
    return [urlparse(url).path for message in of_type(output, "BATCH") for url in message["manifest"]]


def batch_config(folder, **encoding):
    return {"encoding": encoding, "storage": {"root": f"file://{folder}"}}


def test_batches_as_arrow(sync, tmp_path):
    output = sync(batch_config=batch_config(tmp_path, format="arrow"))
    rows = [row for path in batches(output) for row in pyarrow.ipc.open_file(path).read_all().to_pylist()]
    assert [[*row.values()][1::2] for row in rows] == [
        ["tea", datetime.datetime(2024, 1, 1)],
        ["it's é", datetime.datetime(2024, 1, 2)],
    ]


def test_batches_as_jsonl_reach_the_target(sync, run, config, sql, tmp_path):
    output = sync(batch_config=batch_config(tmp_path, format="jsonl", compression="gzip"))
    rows = [
        json.loads(line) for path in batches(output) for line in gzip.decompress(Path(path).read_bytes()).splitlines()
    ]
    assert sorted(row["item"] for row in rows) == ["it's é", "tea"]
    run("target-snowflake", "--config", config(default_target_schema="copy"), input=output)
    assert sql("select id, item from copy.orders order by id") == [(1, "tea"), (2, "it's é")]


def test_the_target_merges_and_adds_columns(run, config, sql):
    def load(properties, *records):
        schema = {"type": "SCHEMA", "stream": "people", "key_properties": ["id"], "schema": {"properties": properties}}
        messages = [schema, *({"type": "RECORD", "stream": "people", "record": record} for record in records)]
        run(
            "target-snowflake",
            "--config",
            config(default_target_schema="raw"),
            input="\n".join(map(json.dumps, messages)),
        )

    columns = {"id": {"type": "integer"}, "born": {"type": "string", "format": "date"}}
    load(columns, {"id": 1, "born": "1990-01-31"}, {"id": 2, "born": "1991-02-28"})
    load({**columns, "order": {"type": "array"}}, {"id": 2, "born": "1992-02-29", "order": ["x"]}, {"id": 3})
    assert sql('select id, born::text, "ORDER"[0]::text from raw.people order by id') == [
        (1, "1990-01-31", None),
        (2, "1992-02-29", "x"),
        (3, None, None),
    ]
