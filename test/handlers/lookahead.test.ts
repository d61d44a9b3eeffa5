/** A handler that runs ahead of its query gives the same rows, and sees no row that the query would spare it. */

import { describe, expect, test } from 'vitest';
import { PYTHON, warehouse } from './support.js';

const ROWS = 150_000;

const BODIES = {
  python: {
    shout: `${PYTHON} AS $$def f(s): return None if s is None else s.upper() + '!'$$`,
    inverse: `${PYTHON} AS $$def f(x): return 1 / x$$`,
  },
  javascript: {
    shout: "LANGUAGE JAVASCRIPT AS $$return S === undefined ? null : S.toUpperCase() + '!'$$",
    inverse: "LANGUAGE JAVASCRIPT AS $$if (X === 0) throw new Error('division by zero'); return 1 / X$$",
  },
};

describe.each(Object.entries(BODIES))('in %s', (_, { shout, inverse }) => {
  const open = async () => {
    const it = await warehouse();
    await it.run(
      `CREATE TABLE t AS SELECT n, n % 7 AS k, n::FLOAT AS x,
         CASE WHEN n % 5 = 0 THEN NULL WHEN n % 9973 = 1 THEN 'a' || CHR(0) ELSE REPEAT('é', n % 11) || n END AS s
       FROM (SELECT ${ROWS - 1} - SEQ4() AS n FROM TABLE(GENERATOR(ROWCOUNT => ${ROWS})))`,
      `CREATE FUNCTION shout(s VARCHAR) RETURNS VARCHAR ${shout}`,
      `CREATE FUNCTION strict_shout(s VARCHAR) RETURNS VARCHAR STRICT ${shout}`,
      `CREATE FUNCTION inverse(x FLOAT) RETURNS FLOAT ${inverse}`,
      "CREATE FUNCTION plain(s VARCHAR) RETURNS VARCHAR AS $$UPPER(s) || '!'$$",
      'CREATE FUNCTION guarded(x FLOAT, y FLOAT) RETURNS FLOAT AS $$IFF(x = 0, 0, y)$$',
    );
    return it;
  };

  test('results match those of SQL, in the same order', async () => {
    const it = await open();
    for (const query of [
      'SELECT n, f(s) FROM t',
      'SELECT f(f(s)), f(k::VARCHAR), s FROM t WHERE n % 100 < 3',
      'SELECT f(s) AS y, LENGTH(y), f(y) FROM t ORDER BY y NULLS LAST, n LIMIT 20',
      'SELECT f(k::VARCHAR) AS y, COUNT(f(s)), f(MAX(f(s))) FROM t GROUP BY y HAVING MIN(f(s)) < y ORDER BY 1',
      'SELECT f(k::VARCHAR), f(MAX(s)) FROM t GROUP BY ALL ORDER BY 1',
      "SELECT n FROM t WHERE k = 3 AND f(s) LIKE '%77!'",
      'SELECT n, f(LAG(s) OVER (ORDER BY n)), MAX(f(s)) OVER (PARTITION BY k) FROM t WHERE n < 5000 ORDER BY n',
      'WITH a AS (SELECT k, f(s) AS y FROM t) SELECT k, MAX(y) FROM a GROUP BY k ORDER BY k',
      'SELECT MAX(y) FROM (SELECT f(s) AS y, f(n::VARCHAR) AS unread FROM t UNION ALL SELECT f(s), s FROM t)',
      'SELECT IFF(k = 1, f(s), s), IFF(s > k::VARCHAR, s, f(f(s))), IFF(NULL, f(s), s), IFF(FALSE, f(s), s) FROM t',
      "SELECT CASE WHEN k = 0 THEN f(s) WHEN s < '5' THEN IFF(k < 4, s, f(s || 'x')) ELSE f(n::VARCHAR) END FROM t",
      "SELECT CASE WHEN f(s) < '5' THEN f(s || 'x') END, k + 1 AS j, IFF(j = 2, f(s), NULL) FROM t",
      'SELECT IFF(k > 2, MAX(f(s)), NULL), IFF(k > 2, f(MAX(s)), NULL), COUNT(IFF(n < 99, f(s), NULL)) FROM t GROUP BY k ORDER BY k',
      'SELECT IFF(k = 1, LAG(f(s)) OVER (ORDER BY n), NULL), IFF(LAG(k) OVER (ORDER BY n) = 1, f(s), NULL) FROM t ORDER BY n',
      'SELECT IFF(k = 1, f(k::VARCHAR), NULL) AS y, COUNT(*) FROM t GROUP BY y ORDER BY y',
      "SELECT COUNT(IFF(RANDOM() > 0, f('a'), 'b')), COUNT(IFF(r, f('a'), 'b')) FROM (SELECT RANDOM() > 0 AS r FROM t)",
      "SELECT COUNT(y) FROM (SELECT RANDOM() > 0 AS r, IFF(r, f('a'), 'b') AS y FROM t)",
      `WITH RECURSIVE r AS (SELECT 1 AS i UNION ALL SELECT i + 1 FROM r WHERE i < 3)
       SELECT MAX(f(s)) FROM t WHERE k IN (SELECT i FROM r)`,
    ]) {
      const wanted = (await it.rows(query.replaceAll('f(', 'plain('))).join('\n');
      for (const name of ['shout', 'strict_shout'])
        expect((await it.rows(query.replaceAll('f(', `${name}(`))).join('\n') === wanted, query).toBe(true);
    }
  }, 60_000);

  test('changes match those of SQL, in a transaction too', async () => {
    const it = await open();
    const outcome = async (name: string, begin: string) => {
      await it.run(
        'CREATE OR REPLACE TABLE u AS SELECT n, k, s FROM t WHERE n < 9000',
        'CREATE OR REPLACE STREAM c ON TABLE u',
        begin,
      );
      const counts = [];
      for (const change of [
        "UPDATE u SET s = f(s) WHERE k < 5 AND f(s) > '2'",
        "DELETE FROM u WHERE f(s) LIKE '%7!!'",
        `MERGE INTO u USING (SELECT n, s FROM t WHERE n BETWEEN 8000 AND 12000) v ON u.n = v.n
         WHEN MATCHED THEN UPDATE SET s = f(v.s || 'x') WHEN NOT MATCHED THEN INSERT VALUES (v.n, 9, f(v.s))`,
      ])
        counts.push(await it.one(change.replaceAll('f(', `${name}(`)));
      await it.run('COMMIT');
      const changes = await it.rows('SELECT METADATA$ACTION, n, s FROM c ORDER BY n, 1');
      return [...counts, ...(await it.rows('SELECT * FROM u ORDER BY n')), ...changes].join('\n');
    };
    const wanted = await outcome('plain', 'COMMIT');
    for (const begin of ['COMMIT', 'BEGIN']) expect((await outcome('shout', begin)) === wanted, begin).toBe(true);
  }, 60_000);

  test('only a row that the query needs can fail it', async () => {
    const it = await open();
    for (const query of [
      'SELECT SUM(inverse(x)) FROM t WHERE x > 0',
      'SELECT COUNT(*) FROM t WHERE x > 0 AND inverse(x) > 0.1',
      'SELECT COUNT(*) FROM t WHERE x = 0 OR inverse(x) > 0.1',
      'SELECT SUM(CASE WHEN x > 0 THEN inverse(x) END), SUM(guarded(x, inverse(x))) FROM t',
      'SELECT IFF(x = 0, 0, inverse(x)), CASE WHEN x = 0 THEN 0 WHEN x > 1 THEN inverse(x - 1) ELSE inverse(x) END FROM t',
      'SELECT CASE WHEN x > 0 THEN IFF(1 / x < 1, inverse(x - 1), 0) END FROM t',
      'SELECT inverse(x) AS y FROM t WHERE CASE WHEN x > 0 THEN y > 0.1 END',
      'SELECT y FROM (SELECT n, inverse(x) AS y FROM t) WHERE n = 4',
      'WITH a AS (SELECT n, inverse(x) AS y FROM t) SELECT y FROM a WHERE n = 4',
      `SELECT inverse(x - ${ROWS - 10}) FROM t LIMIT 5`,
      `SELECT * FROM (SELECT inverse(x - ${ROWS - 10}) FROM t) LIMIT 5`,
      'SELECT inverse(x) FROM t QUALIFY ROW_NUMBER() OVER (ORDER BY x DESC) = 1',
      'SELECT inverse(k) FROM t GROUP BY k HAVING k > 0',
    ])
      expect((await it.rows(query)).length, query).toBeGreaterThan(0);
    await expect(it.rows('SELECT SUM(inverse(x)) FROM t')).rejects.toThrow('division by zero');
    expect(await it.one('SELECT MAX(inverse(x + 1)) FROM t')).toBe('1');
  }, 60_000);
});

test('a handler gets more rows at a time than DuckDB computes', async () => {
  const { run, one } = await warehouse();
  await run(`CREATE FUNCTION batch(x FLOAT) RETURNS FLOAT ${PYTHON} PACKAGES = ('pandas') AS $$
import pandas
def f(df): return [float(len(df))] * len(df)
f._sf_vectorized_input = pandas.DataFrame$$`);
  await run(`CREATE TABLE t AS SELECT SEQ4() AS n FROM TABLE(GENERATOR(ROWCOUNT => ${ROWS}))`);
  for (const call of ['batch(n)', 'IFF(n % 2 = 0, NULL, batch(n))', 'CASE WHEN n > 9 THEN batch(n) END'])
    expect(Number(await one(`SELECT MAX(${call}) FROM t`)), call).toBeGreaterThan(2048);
}, 600_000);
