import datetime
from decimal import Decimal

import dlt
import pytest

CREDENTIALS = {"host": "acme-prod", "username": "loader", "password": "secret", "database": "MAIN"}


@pytest.fixture
def pipeline(tmp_path):
    def pipeline(folder="first", **options):
        destination = dlt.destinations.snowflake(credentials=CREDENTIALS, **options)
        return dlt.pipeline("shop", destination=destination, dataset_name="raw", pipelines_dir=str(tmp_path / folder))

    return pipeline


@pytest.mark.parametrize("file_format", ["jsonl", "parquet", "csv"])
def test_append_keeps_every_type(pipeline, sql, file_format):
    row = {
        "id": 2**62,
        "name": 'it\'s "é",\n100% \\n',
        "ok": True,
        "weight": 0.1,
        "price": Decimal("12.50"),
        "day": datetime.date(2024, 2, 29),
        "time": datetime.time(23, 59, 58, 5),
        "at": datetime.datetime(2024, 1, 2, 3, 4, 5, 678901, datetime.timezone.utc),
    }
    if file_format != "csv":
        row["raw"] = b"\x00\xff"
    loader = pipeline()
    for _ in range(2):
        rows = [{**row, "doc": {"a": [1]}}, {"id": 1}]
        loader.run(rows, table_name="items", columns={"doc": {"data_type": "json"}}, loader_file_format=file_format)
    # From Parquet, as on Snowflake, the document arrives as a string.
    stored = sql(f"select {', '.join(row)}, parse_json(doc::text):a[0]::int from raw.items order by id desc")
    assert stored == [(*row.values(), 1)] * 2 + [(1, *[None] * len(row))] * 2


@pytest.mark.parametrize("strategy", ["truncate-and-insert", "insert-from-staging", "staging-optimized"])
def test_replace(pipeline, sql, monkeypatch, strategy):
    monkeypatch.setenv("DESTINATION__REPLACE_STRATEGY", strategy)
    loader = pipeline()
    for rows in ([{"id": 1, "tags": ["a", "b"]}, {"id": 2}], [{"id": 3, "tags": ["c"]}]):
        loader.run(rows, table_name="items", write_disposition="replace")
    assert sql("select id from raw.items") == [(3,)]
    assert sql("select value from raw.items__tags") == [("c",)]


@pytest.mark.parametrize("strategy", ["delete-insert", "upsert"])
def test_merge(pipeline, sql, strategy):
    loader = pipeline()
    first = [{"id": 1, "v": "a", "tags": ["x", "y"]}, {"id": 2, "v": "b", "tags": ["w"]}, {"id": 3, "v": "c"}]
    second = [{"id": 1, "v": "new", "tags": ["z"]}, {"id": 3, "gone": True}, {"id": 4, "v": "d"}]
    for rows in (first, second):
        loader.run(
            rows,
            table_name="items",
            primary_key="id",
            columns={"gone": {"data_type": "bool", "hard_delete": True}},
            write_disposition={"disposition": "merge", "strategy": strategy},
        )
    joined = "select id, v, value from raw.items i left join raw.items__tags t on _dlt_parent_id = i._dlt_id order by 1"
    assert sql(joined) == [(1, "new", "z"), (2, "b", "w"), (4, "d", None)]


def test_scd2(pipeline, sql):
    loader = pipeline()
    for city in ("Oslo", "Rome"):
        rows = [{"id": 1, "city": city}, {"id": 2, "city": "Bern"}]
        loader.run(rows, table_name="people", write_disposition={"disposition": "merge", "strategy": "scd2"})
    history = sql("select city, _dlt_valid_to is null from raw.people order by id, _dlt_valid_from")
    assert history == [("Oslo", False), ("Rome", True), ("Bern", True)]


def test_schema_evolution(pipeline, sql):
    loader = pipeline()
    loader.run([{"id": 1}], table_name="items")
    loader.run([{"id": "two", "size": {"w": 1.5}, "parts": [{"n": 7}]}], table_name="items")
    assert sql("select id, id__v_text, size__w from raw.items order by id") == [(1, None, None), (None, "two", 1.5)]
    assert sql("select n from raw.items__parts") == [(7,)]


def test_incremental_state_comes_back_from_the_warehouse(pipeline, sql):
    starts = []

    @dlt.resource(primary_key="id")
    def events(count, since=dlt.sources.incremental("id", initial_value=0)):  # noqa: B008 - dlt's own idiom
        starts.append(since.start_value)
        yield [{"id": n} for n in range(1, count + 1)]

    pipeline("first").run(events(3))
    pipeline("second").run(events(5))
    assert starts == [0, 3]
    assert sql("select id from raw.events order by id") == [(n,) for n in range(1, 6)]
