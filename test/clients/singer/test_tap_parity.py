"""Quinzee's tap and tap-snowflake read the same server, and must print the same messages."""

import gzip
import json
import os
from decimal import Decimal
from pathlib import Path
from urllib.parse import urlparse

import pyarrow.ipc
import pytest

OURS = ["node", str(Path(__file__).parents[3] / "bin" / "quinzee-tap.cjs")]
THEIRS = ["tap-snowflake"]
STREAM = "sales-orders"


@pytest.fixture(autouse=True)
def tables(sql):
    sql(
        "create schema sales",
        """create table orders (id int primary key, amount number(20, 4) not null comment 'the sum', f float,
           name varchar(20), ok boolean, d date, t time, ntz timestamp_ntz, ltz timestamp_ltz, tz timestamp_tz,
           b binary, v variant, o object, a array, "Mixed Case" text, "lower" int, "ORDER" int)""",
        """insert into orders select 1, 12.5, 1, ' Ops@é"x ', true, '2024-01-02', '10:00:00.5',
           '2024-01-02 03:04:05.123456', '2024-07-02 03:04:05', '2024-01-02 03:04:05.12 +05:30', 'ab12'::binary,
           parse_json('{"a": [1, 2.50]}'), {'k': 1}, [1, 'x'], 'm', 1, 2""",
        """insert into orders (id, amount, f, name, ntz, ltz, tz) values
           (2, 0, 'nan'::float, 'hub@b.org', '2024-01-03', '2024-07-03', '2024-01-03 00:00 -08:00'),
           (99999999999999999999999, -1234567890123456.1234, 1e-7, '',
            '2024-01-04', '2024-12-04', '2024-01-04 00:00 Z')""",
        'create view "Ids" as select id from orders',
        "create table pairs (a int, b int, primary key (b, a))",
        "create table public.plain (a int unique)",
    )


@pytest.fixture
def tap(run):
    def tap(command, *flags, catalog=None, state=None, **settings):
        login = {name: os.environ[f"SNOWFLAKE_{name.upper()}"] for name in ("account", "user", "password", "database")}
        if command is OURS:
            login.update(host="127.0.0.1", port=int(os.environ["SNOWFLAKE_PORT"]), protocol="http")
        for name, content in {"config": {**login, **settings}, "catalog": catalog, "state": state}.items():
            if content:
                Path(f"{name}.json").write_text(json.dumps(content, default=float))
                flags += (f"--{name}", f"{name}.json")
        return run(*command, *flags)

    return tap


def messages(output):
    """Each stream's messages in order, and the last STATE. How many come before it is free."""
    found = [json.loads(line, parse_float=Decimal) for line in output.splitlines()]
    for message in found:
        message.pop("time_extracted", None)
        if "version" in message:
            message["version"] = type(message["version"])
    streamed = [message for message in found if message["type"] != "STATE"]
    return sorted(streamed, key=lambda message: message["stream"]) + found[-1:]


def selected(tap, **replication):
    catalog = json.loads(tap(OURS, "--discover", tables=["sales.orders"]))
    catalog["streams"][0].update(replication)
    for entry in catalog["streams"][0]["metadata"]:
        entry["metadata"]["selected"] = entry["breadcrumb"][1:] not in (["ok"], ["id"])
    return catalog


@pytest.mark.parametrize("settings", [{}, {"tables": ["SALES.pairs"], "use_singer_decimal": True}])
def test_catalogs(tap, settings):
    ours, theirs = (json.loads(tap(command, "--discover", **settings))["streams"] for command in (OURS, THEIRS))
    # tap-snowflake lists everything twice, as a table and as a view.
    theirs = [entry for entry in theirs if entry["is_view"] == (entry["table_name"] == "Ids")]
    assert len(ours) == (1 if settings else 4)
    assert sorted(ours, key=lambda entry: entry["stream"]) == sorted(theirs, key=lambda entry: entry["stream"])


MAPS = {
    "sales-*": {
        "__alias__": "__stream_name__.replace('sales-', 'raw_')",
        "__filter__": "bool(name != '' and id in [1, 2])",
        "v": None,
        "name": "md5(self.strip().lower() + config['salt'])",
        "domain": "name.split('@')[-1][:3].upper()",
        "third": "amount / 3 + 1",
        "cents": "int(amount * 100) % 7",
        "kind": "'none' if d is None else str(id) + _['Mixed Case']",
    },
    "brief": {"__source__": STREAM, "total": "amount", "__else__": None, "__key_properties__": ["total"]},
}


@pytest.mark.parametrize(
    "settings",
    [
        {"emit_activate_version_messages": True},
        {"flattening_enabled": True, "flattening_max_depth": 1},
        {"stream_maps": MAPS, "stream_map_config": {"salt": "pepper"}},
    ],
)
def test_full_table(tap, settings):
    catalog = selected(tap)
    ours, theirs = (messages(tap(command, catalog=catalog, **settings)) for command in (OURS, THEIRS))
    assert ours == theirs
    assert sum(message["type"] == "RECORD" for message in ours) >= 3


@pytest.mark.parametrize("key", ["id", "ntz", "tz"])
def test_incremental_from_each_others_state(tap, sql, key):
    catalog = selected(tap, replication_method="INCREMENTAL", replication_key=key)
    ours, theirs = (messages(tap(command, catalog=catalog)) for command in (OURS, THEIRS))
    assert ours == theirs
    sql(
        "insert into sales.orders (id, amount, ntz, ltz, tz) select 1e30::int, 1, $1, $1, $1 from values ('2025-01-01')"
    )
    state = theirs[-1]["value"]
    ours, theirs = (messages(tap(command, catalog=catalog, state=state)) for command in (OURS, THEIRS))
    assert ours == theirs
    assert sum(message["type"] == "RECORD" for message in ours) == 2


def batch_files(output):
    return [
        urlparse(url).path for message in messages(output) if message["type"] == "BATCH" for url in message["manifest"]
    ]


def test_batches(tap, sql, tmp_path):
    sql("delete from sales.orders where id > 2")
    catalog = selected(tap)

    def batched(command, **encoding):
        batch_config = {"encoding": encoding, "storage": {"root": f"file://{tmp_path}"}, "batch_size": 1}
        return batch_files(tap(command, catalog=catalog, batch_config=batch_config))

    def arrow_rows(command):
        rows = [
            row
            for path in batched(command, format="arrow")
            for row in pyarrow.ipc.open_file(path).read_all().to_pylist()
        ]
        return [{**row, "f": str(row["f"]), **{name: json.loads(row[name] or "0") for name in "voa"}} for row in rows]

    assert arrow_rows(OURS) == arrow_rows(THEIRS)
    lines = [gzip.decompress(Path(path).read_bytes()) for path in batched(OURS, format="jsonl", compression="gzip")]
    records = [message["record"] for message in messages(tap(THEIRS, catalog=catalog)) if message["type"] == "RECORD"]
    assert [json.loads(line, parse_float=Decimal) for line in lines] == records
