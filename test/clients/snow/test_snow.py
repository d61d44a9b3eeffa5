import json

import pytest


@pytest.fixture
def snow(run):
    return lambda *arguments: json.loads(run("snow", *arguments, "--format", "json"))


def test_sql(snow, run):
    script = "create table t (n int); insert into t values (<% n %>); select n, 'a;b' s from t"
    assert snow("sql", "-q", script, "-D", "n=7")[-1] == [{"N": 7, "S": "a;b"}]
    run("snow", "sql", "-q", "select nope", status=1)
    assert [table["name"] for table in snow("object", "list", "table")] == ["T"]
    assert snow("connection", "test")["Status"] == "OK"


def test_stage(snow, sql, tmp_path):
    (tmp_path / "make.sql").write_text("create table made as select 1 n;\n")
    snow("stage", "create", "files")
    snow("stage", "copy", "make.sql", "@files/scripts/")
    snow("stage", "copy", "@files/scripts/", "@files/copies/")
    assert [file["name"] for file in snow("stage", "list-files", "@files")] == [
        "files/copies/make.sql",
        "files/scripts/make.sql",
    ]
    snow("stage", "execute", "@files/scripts/")
    assert sql("select n from made") == [(1,)]
    snow("stage", "remove", "files", "scripts/make.sql")
    snow("stage", "copy", "@files", "out", "--recursive")
    assert [path.read_text() for path in tmp_path.glob("out/**/*.sql")] == [(tmp_path / "make.sql").read_text()]


def test_init_build_deploy_execute(snow, run, sql, project, tmp_path, monkeypatch):
    run("snow", "init", "app", "--template-source", str(project), "-D", "stage=code", "--no-interactive")
    monkeypatch.chdir(tmp_path / "app")
    run("snow", "snowpark", "build")
    assert [entity["status"] for entity in snow("snowpark", "deploy")] == ["created", "created"]
    assert list(snow("snowpark", "execute", "function", "greet('you')").values()) == ["Hello, you!"]
    sql("create table t as select * from values (1), (2)")
    assert snow("snowpark", "execute", "procedure", "count_rows('t')") == {"COUNT_ROWS": 2}

    source = tmp_path / "app/app/routines.py"
    source.write_text(source.read_text().replace("Hello", "Hi"))
    run("snow", "snowpark", "build")
    # It compares DESCRIBE with the project, and finds that only the code has changed.
    assert {entity["status"] for entity in snow("snowpark", "deploy", "--replace")} == {"packages updated"}
    assert sql("select greet('you')") == [("Hi, you!",)]
