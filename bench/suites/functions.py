"""Each family of functions on a million rows, against DuckDB's nearest own, which is often less exact."""

from collections.abc import Iterator

from contenders import QUINZEE
from in_process import RAW, best, geometric_mean, slowest, timed
from measure import Measure

ROUNDS = 3

OURS = """CREATE TABLE t AS SELECT n::INT AS n, (n % 9973 / 100)::NUMBER(12,2) AS d, (n / 7)::FLOAT AS f,
  'User ' || n || '@Example.com' AS s, DATEADD(second, n * 61, '2020-01-01'::TIMESTAMP) AS ts,
  TO_CHAR(ts, 'YYYY-MM-DD HH24:MI:SS') AS iso, n::VARCHAR AS digits,
  '{"id":' || n || ',"tags":[3,1,' || n % 5 || '],"user":{"name":"u' || n % 100 || '"}}' AS doc, PARSE_JSON(doc) AS v
FROM (SELECT SEQ4() AS n FROM TABLE(GENERATOR(ROWCOUNT => 1000000)))"""

THEIRS = """CREATE TABLE t AS SELECT i::DECIMAL(38,0) AS n, (i % 9973 / 100)::DECIMAL(12,2) AS d, i / 7 AS f,
  'User ' || i || '@Example.com' AS s, TIMESTAMP '2020-01-01' + to_seconds(i * 61) AS ts,
  strftime(ts, '%Y-%m-%d %H:%M:%S') AS iso, i::VARCHAR AS digits,
  '{"id":' || i || ',"tags":[3,1,' || i % 5 || '],"user":{"name":"u' || i % 100 || '"}}' AS doc, doc::JSON AS v
FROM range(1000000) r(i)"""

# Snowflake's expression, then DuckDB's if it differs. Each is read through an aggregate, or stands as it is after `!`.
CASES = {
    "arithmetic": ["d * (1 - d) + n"],
    "division": ["d / (n + 1)"],
    "rounding": ["ROUND(d, 1)"],
    "mathematics": ["SQRT(f) + LN(f + 1)"],
    "conditional": ["IFF(n > 5, d, NULL)", "IF(n > 5, d, NULL)"],
    "text to number": ["digits::INT", "digits::DECIMAL(38,0)"],
    "number to text": ["d::VARCHAR"],
    "number formats": ["TO_CHAR(d, '999,990.00')", "format('{:,.2f}', d)"],
    "strings": ["UPPER(SUBSTR(s, 2, 9)) || TRIM(s)"],
    "splitting": ["SPLIT_PART(s, '@', 2)"],
    "LIKE": ["NULLIF(s ILIKE '%77@example%', FALSE)"],
    "regular expressions": ["REGEXP_SUBSTR(s, '[0-9]+')", "regexp_extract(s, '[0-9]+')"],
    "replacing": ["REGEXP_REPLACE(s, '[0-9]+', '#')", "regexp_replace(s, '[0-9]+', '#', 'g')"],
    "digests": ["MD5(s)"],
    "HASH": ["HASH(n, s)"],
    "date parts": ["YEAR(ts) + HOUR(ts)"],
    "date arithmetic": ["DATE_TRUNC('month', DATEADD(day, 3, ts))", "date_trunc('month', ts + INTERVAL 3 DAY)"],
    "time zones": [
        "CONVERT_TIMEZONE('UTC', 'Europe/Paris', ts)",
        "timezone('Europe/Paris', timezone('UTC', ts))",
    ],
    "reading timestamps": ["iso::TIMESTAMP"],
    "writing timestamps": ["TO_CHAR(ts, 'DD/MM/YYYY HH24:MI')", "strftime(ts, '%d/%m/%Y %H:%M')"],
    "parsing JSON": ["PARSE_JSON(doc)", "json(doc)"],
    "paths": ["v:user.name::VARCHAR", "v->>'$.user.name'"],
    "building objects": ["OBJECT_CONSTRUCT('n', n, 's', s)", "json_object('n', n, 's', s)"],
    "arrays": ["ARRAY_SORT(v:tags)", "to_json(list_sort((v->'tags')::INT[]))"],
    "FLATTEN": [
        "!SELECT SUM(value::INT) FROM t, LATERAL FLATTEN(v:tags)",
        "!SELECT SUM(x) FROM (SELECT unnest((v->'tags')::INT[]) x FROM t)",
    ],
    "aggregates": ["!SELECT SUM(d), AVG(d), MAX(s), STDDEV(f), MEDIAN(d) FROM t"],
    "windows": ["!SELECT MAX(x) FROM (SELECT SUM(d) OVER (PARTITION BY d ORDER BY n) AS x FROM t)"],
}


def statement(case: str) -> str:
    # ANY_VALUE computes every value, and neither compares them nor can be answered from DuckDB's statistics.
    return case[1:] if case.startswith("!") else f"SELECT ANY_VALUE(x) IS NULL FROM (SELECT {case} AS x FROM t)"


def run() -> Iterator[Measure]:
    with timed("embedded.mjs") as quinzee, timed("raw_duckdb.mjs") as raw:
        quinzee(OURS)
        raw(THEIRS)
        figures = {
            name: best({QUINZEE.name: (quinzee, statement(case[0])), RAW: (raw, statement(case[-1]))}, ROUNDS)
            for name, case in CASES.items()
        }
    yield geometric_mean(f"{len(CASES)} kinds of function on 1M rows (best of {ROUNDS})", "ms", list(figures.values()))
    yield from slowest("1M rows", "ms", figures, 8)
