"""Quinzee's loader and dlt load the same documents into one server, and must leave the same tables."""

import json
import random
from collections import Counter
from pathlib import Path

import dlt
import pytest

CREDENTIALS = {"host": "acme-prod", "username": "loader", "password": "secret", "database": "MAIN"}
LINKS = ("_DLT_ID", "_DLT_PARENT_ID", "_DLT_ROOT_ID")

KEYS = [
    "createdAt",
    "HTTPStatus",
    "a b-c",
    "9lives",
    "x+y@z|w*",
    "trailing_",
    "naïve",
    "two__parts",
    "order",
]
SCALARS = [0, 7, -(2**62), 1.5, 10.0, 0.1 + 0.2, True, False, None, "", "text", "12.5", "yes", 'it\'s "é"\n\\ 😀']
TIMES = [
    "2024-02-29T10:00:00Z",
    "2024-03-01 10:00:00.123456+02:00",
    "2024-03-01T10:00",
    "2024-03-01",
    "2024-13-01T10:00",
]


def value(chance, depth):
    kind = chance.random()
    if depth > 0 and kind < 0.2:
        return {key: value(chance, depth - 1) for key in chance.sample(KEYS[:4], chance.randint(0, 2))}
    if depth > 0 and kind < 0.4:
        return [value(chance, depth - 1) for _ in range(chance.randint(0, 3))]
    return chance.choice(SCALARS)


def documents(seed, ids, keys):
    chance = random.Random(seed)
    return [
        {
            "id": i,
            "day": i % 3,
            "Long" * 80: {"key": i},
            "when": chance.choice(TIMES if n else TIMES[:1]),
            "lines": [{"sku": f"s{k}", "taxes": [0.5] * k} for k in range(chance.randint(0, 3))],
            **{key: value(chance, 2) for key in chance.sample(keys, 3)},
        }
        for n, i in enumerate(ids)
    ]


def columns(sql, schema):
    return sql(
        "select table_name, ordinal_position, column_name, data_type, numeric_precision, numeric_scale,"
        " character_maximum_length, is_nullable from information_schema.columns"
        f" where table_schema = '{schema}' and (table_name like 'SHOP%' or table_name = '_DLT_LOADS') order by 1, 2"
    )


def contents(sql, schema):
    """The rows of each table. A generated id gives way to the content of the row that it points to."""
    names = {}
    for table, _, column, *_ in columns(sql, schema):
        names.setdefault(table, []).append(column)
    loads = [load for (load,) in sql(f"select load_id from {schema}._dlt_loads order by inserted_at")]
    del names["_DLT_LOADS"]
    rows = {
        table: [dict(zip(names[table], row)) for row in sql(f'select * from {schema}."{table}"')] for table in names
    }
    by_id = {row["_DLT_ID"]: row for table in rows.values() for row in table}

    def plain(row):
        cells = {name: cell for name, cell in row.items() if name not in LINKS}
        cells.update({link: plain(by_id[row[link]]) for link in LINKS[1:] if link in row})
        if "_DLT_LOAD_ID" in row:
            cells["_DLT_LOAD_ID"] = loads.index(row["_DLT_LOAD_ID"])
        return repr(sorted(cells.items()))

    return {table: Counter(map(plain, rows[table])) for table in rows}


@pytest.fixture
def load(sql, run, tmp_path):
    destination = dlt.destinations.snowflake(credentials=CREDENTIALS)
    pipeline = dlt.pipeline("shop", destination=destination, dataset_name="theirs", pipelines_dir=str(tmp_path / "dlt"))

    def load(records, theirs, ours):
        path = tmp_path / "records.jsonl"
        path.write_text("\n".join(map(json.dumps, records)))
        run("node", str(Path(__file__).with_name("load.mjs")), str(path), json.dumps(ours))
        pipeline.run(dlt.resource(records, name="Shop Orders", **theirs))
        assert columns(sql, "OURS") == columns(sql, "THEIRS")
        found = contents(sql, "OURS")
        assert found == contents(sql, "THEIRS")
        assert found["SHOP_ORDERS"]

    return load


def merge(strategy, **more):
    return {"disposition": "merge", "strategy": strategy, **more}


WAYS = {
    "append": ({}, {}),
    "replace": ({"write_disposition": "replace"}, {"disposition": "replace"}),
    "delete-insert": ({"write_disposition": "merge", "primary_key": "id"}, merge("delete-insert", primaryKey="id")),
    "merge key": ({"write_disposition": "merge", "merge_key": "day"}, merge("delete-insert", mergeKey="day")),
    "upsert": ({"write_disposition": merge("upsert"), "primary_key": "id"}, merge("upsert", primaryKey="id")),
    "nesting": ({"max_table_nesting": 1}, {"maxNesting": 1}),
}


@pytest.mark.parametrize("way", WAYS)
def test_each_disposition_across_a_schema_change(load, way):
    load(documents(f"{way} 1", range(12), KEYS[:5]), *WAYS[way])
    load(documents(f"{way} 2", [6, 7, 9, 10, 12, 13, 15, 16], KEYS), *WAYS[way])


def test_scd2(load):
    first = documents(1, range(8), KEYS[:5])
    for day, records in enumerate([first, first[:3] + documents(2, range(5, 10), KEYS), first[2:]], start=1):
        at = f"2024-01-0{day}T00:00:00Z"
        load(records, {"write_disposition": merge("scd2", boundary_timestamp=at)}, merge("scd2", scd2={"boundary": at}))


def test_hard_deletes_and_repeats(load):
    hints = {"gone": {"hard_delete": True}, "rev": {"dedup_sort": "desc"}}
    theirs = {"write_disposition": "merge", "primary_key": "id", "columns": hints}
    ours = merge("delete-insert", primaryKey="id", hardDelete="gone", dedupSort={"column": "rev", "order": "desc"})
    load([{"id": i, "gone": False, "rev": 1, "tags": [i]} for i in range(4)], theirs, ours)
    load(
        [{"id": 1, "rev": 3, "tags": [8]}, {"id": 1, "rev": 2, "tags": [9]}, {"id": 2, "rev": 2, "gone": True}],
        theirs,
        ours,
    )


def test_hints(load):
    types = {
        "price": "decimal",
        "day": "date",
        "at": "time",
        "doc": "json",
        "zip": "text",
        "raw": "binary",
        "unused": "bool",
    }
    record = {
        "id": 1,
        "price": "12.345",
        "day": "2024-02-29",
        "at": "10:00:01",
        "doc": {"a": [1]},
        "zip": 1234,
        "raw": "AP8=",
    }
    load([record], {"columns": {name: {"data_type": kind} for name, kind in types.items()}}, {"columns": types})


@pytest.mark.parametrize(("theirs", "ours"), [("discard_row", "discardRow"), ("discard_value", "discardValue")])
def test_contracts(load, theirs, ours):
    load([{"id": 1, "n": 1, "tags": ["a"]}], {}, {})
    changed = [{"id": 2, "n": 2, "new": 1, "tags": ["b"]}, {"id": 3, "n": "x"}, {"id": 4, "n": 4, "more": [1]}]
    load(changed, {"schema_contract": theirs}, {"contract": ours})


def test_incremental(load):
    for ids in ([1, 2, 3], [1, 3, 4, 5]):
        records = [{"id": i, "at": f"2024-01-0{(i + 1) // 2}T00:00:00Z"} for i in ids]
        theirs = {"primary_key": "id", "incremental": dlt.sources.incremental("at")}
        load(records, theirs, {"primaryKey": "id", "incremental": {"cursor": "at"}})
