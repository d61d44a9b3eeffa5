import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/cli.js';
import { openAt } from './support.js';

const key = fc.nat(5);
const value = fc.constantFrom('NULL', "'a'", "'b'", "''");
const statement = fc.oneof(
  {
    weight: 3,
    arbitrary: fc
      .array(fc.tuple(key, value), { minLength: 1, maxLength: 3 })
      .map((rows) => `INSERT INTO t VALUES (${rows.join('), (')})`),
  },
  { weight: 3, arbitrary: fc.tuple(key, value).map(([k, v]) => `UPDATE t SET v = ${v} WHERE k <= ${k}`) },
  key.map((k) => `UPDATE t SET k = 5 - k WHERE k >= ${k}`),
  key.map((k) => `DELETE FROM t WHERE k = ${k}`),
  fc.tuple(key, value).map(
    ([k, v]) => `MERGE INTO t USING (SELECT ${k} AS k) s ON t.k = s.k WHEN MATCHED AND t.v IS NULL THEN DELETE
      WHEN MATCHED THEN UPDATE SET v = ${v} WHEN NOT MATCHED THEN INSERT VALUES (s.k, ${v})`,
  ),
  fc.tuple(key, value).map(([k, v]) => `INSERT INTO labels VALUES (${k}, ${v})`),
  fc.constantFrom('TRUNCATE TABLE t', 'INSERT OVERWRITE INTO t SELECT k, v FROM t WHERE k > 1', 'DELETE FROM labels'),
);

const SOURCES = { t: 'TABLE', filtered: 'VIEW', joined: 'VIEW' };

/** Removes each deleted row by its id and its old values, and adds each inserted one. */
const apply = (source) => `
  DELETE FROM copy_${source} c USING stream_${source} s
    WHERE s.METADATA$ACTION = 'DELETE' AND c.id = s.METADATA$ROW_ID AND c.k = s.k AND EQUAL_NULL(c.v, s.v);
  INSERT INTO copy_${source} SELECT k, v, METADATA$ROW_ID FROM stream_${source} WHERE METADATA$ACTION = 'INSERT'`;

const CONSUME = Object.keys(SOURCES).map(apply).join(';');

const ending = fc.constantFrom('COMMIT', 'COMMIT', 'ROLLBACK');
const step = fc.oneof(
  { weight: 4, arbitrary: statement },
  fc.tuple(fc.array(statement, { maxLength: 3 }), ending).map(([body, end]) => ['BEGIN', ...body, end].join(';')),
  fc.tuple(statement, ending).map(([change, end]) => `BEGIN; ${change}; ${CONSUME}; ${end}`),
  fc.constant({ hours: 30 }),
);

test("applying a stream's rows to a copy always reproduces its source", { timeout: 120_000 }, async () => {
  const { clock, run } = await openAt('2027-01-04');
  const property = fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 10 }), async (steps) => {
    await run(`CREATE OR REPLACE TABLE t (k INT, v VARCHAR) DATA_RETENTION_TIME_IN_DAYS = 0 AS SELECT 1, 'a';
      CREATE OR REPLACE TABLE labels (k INT, label VARCHAR) AS SELECT 1, 'x';
      CREATE OR REPLACE VIEW filtered AS SELECT k, v FROM t WHERE k < 3 UNION ALL SELECT k, v FROM t WHERE v = 'a';
      CREATE OR REPLACE VIEW joined AS SELECT k, v || label AS v FROM t JOIN labels USING (k)`);
    for (const [source, kind] of Object.entries(SOURCES)) {
      await run(`CREATE OR REPLACE STREAM stream_${source} ON ${kind} ${source} SHOW_INITIAL_ROWS = TRUE;
        CREATE OR REPLACE TABLE copy_${source} AS SELECT k, v, METADATA$ROW_ID AS id FROM stream_${source}`);
    }
    for (const next of steps) await (typeof next === 'string' ? run(next) : clock.advance(next));
    await run(`BEGIN; ${CONSUME}; COMMIT`);
    for (const source of Object.keys(SOURCES)) {
      const rowsOf = (name) => run(`SELECT k, v FROM ${name} ORDER BY k, v`);
      expect(await rowsOf(`copy_${source}`)).toEqual(await rowsOf(source));
      expect(await rowsOf(`stream_${source}`)).toEqual([]);
    }
  });
  await fc.assert(property, { seed: 4, numRuns: 30 });
});

test('rival consumers and writers lose no row and deliver none twice', async () => {
  const { warehouse, run } = await openAt('2027-01-04');
  await run('CREATE TABLE t (n INT); CREATE TABLE sink (n INT); CREATE STREAM s ON TABLE t');
  const repeat = async (statements) => {
    const session = warehouse.session();
    for (let i = 0; i < 15; i++) for (const text of statements(i)) await session.sql(text).collect();
  };
  const consume = 'INSERT INTO sink SELECT n FROM s';
  await Promise.all([
    repeat((i) => [`INSERT INTO t VALUES (${i})`]),
    repeat((i) => ['BEGIN', `INSERT INTO t VALUES (${15 + i})`, 'COMMIT']),
    repeat(() => [consume]),
    repeat((i) => ['BEGIN', consume, i % 3 ? 'COMMIT' : 'ROLLBACK']),
  ]);
  expect(await run(`${consume}; SELECT COUNT(*), COUNT(DISTINCT n) FROM sink`)).toEqual(['30 30']);
});

test('a stream holds history past the retention time and a restart, then goes stale for good', async () => {
  const dir = scratchFolder();
  const first = await openAt('2027-01-04', { dir });
  await first.run(`CREATE TABLE t AS SELECT 1 AS n; CREATE TABLE sink (n INT); CREATE STREAM s ON TABLE t;
    UPDATE t SET n = 2; INSERT INTO sink SELECT n FROM s; UPDATE t SET n = 3`);
  await first.warehouse.close();
  const { clock, run } = await openAt('2027-01-17', { dir });
  expect(await run('SELECT METADATA$ACTION, n FROM s ORDER BY n')).toEqual(['DELETE 2', 'INSERT 3']);
  await clock.advance({ days: 2 });
  await expect(run('SELECT * FROM s')).rejects.toThrow('is stale');
  await run('ALTER TABLE t SET MAX_DATA_EXTENSION_TIME_IN_DAYS = 90');
  await expect(run('SELECT * FROM s')).rejects.toThrow('is stale');
  expect(await run('SHOW STREAMS ->> SELECT "stale" FROM $1')).toEqual(['true']);
});
