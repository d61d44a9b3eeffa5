import { expect, test } from 'vitest';
import { DAY } from '../../src/common/durations.js';
import { sql } from '../../src/engine/sql.js';
import { splitScript } from '../../src/sql/split.js';
import { VARCHAR } from '../../src/types/data-type.js';
import { scratchFolder } from '../support/cli.js';
import { lines, open, runAll } from './support.js';

const DEFINITIONS = [
  "CREATE SCHEMA s WITH MANAGED ACCESS COMMENT = 'it''s \\\\ mine'",
  'CREATE SEQUENCE q START 5 INCREMENT 2',
  `CREATE TABLE parent (id INT IDENTITY PRIMARY KEY, "a ""b" VARCHAR(3) COLLATE 'en-ci' DEFAULT 'x' COMMENT 'c')
    CLUSTER BY (id) COMMENT = 'top'`,
  'CREATE TRANSIENT TABLE tail (id INT DEFAULT q.NEXTVAL, o OBJECT(k DATE), CONSTRAINT fk FOREIGN KEY (id) REFERENCES parent)',
  "CREATE SECURE VIEW v (n COMMENT 'only') COMMENT = 'seen' AS SELECT id FROM parent",
  "CREATE FUNCTION f(n INT DEFAULT 1) RETURNS VARCHAR AS $$ 'n' || n $$",
  "CREATE PROCEDURE p() RETURNS INT LANGUAGE SQL EXECUTE AS CALLER AS 'BEGIN RETURN 1; END'",
];

const SCHEMA_DDL = "SELECT GET_DDL('SCHEMA', 'main.s')";

test('the text of GET_DDL makes the same objects again', async () => {
  const session = (await open()).connect();
  await runAll(session, ...DEFINITIONS);
  const [script] = await lines(session, SCHEMA_DDL);
  await runAll(session, ...splitScript(script).map(({ text }) => text));
  expect(await lines(session, SCHEMA_DDL)).toEqual([script]);
});

test('objects, grants, dropped tables and sequence positions survive a restart', async () => {
  const dir = scratchFolder();
  const first = await open({ dir });
  const before = first.connect();
  await runAll(
    before,
    ...DEFINITIONS,
    'INSERT INTO tail (o) VALUES (NULL), (NULL)',
    'CREATE TABLE gone AS SELECT 1 AS a',
    'DROP TABLE gone',
    'CREATE ROLE r',
    'GRANT SELECT ON VIEW v TO ROLE r',
  );
  const definitions = await lines(before, SCHEMA_DDL);
  await first.close();

  const after = (await open({ dir })).connect();
  await runAll(after, 'USE SCHEMA s');
  expect(await lines(after, SCHEMA_DDL)).toEqual(definitions);
  expect(await lines(after, 'SHOW GRANTS TO ROLE r ->> SELECT "name" FROM $1')).toEqual(['MAIN.S.V']);
  expect(await lines(after, 'SELECT next_value FROM information_schema.sequences')).toEqual(['9']);
  expect(await lines(after, 'SELECT q.NEXTVAL')).toEqual(['9']);
  await runAll(after, 'UNDROP TABLE gone');
  expect(await lines(after, 'SELECT a FROM gone')).toEqual(['1']);
});

test('a dropped table gives up its storage once its retention time has passed', async () => {
  let now = Date.UTC(2025, 0, 1);
  const instance = await open({ clock: { now: () => now } });
  const session = instance.connect();
  const stored = async () =>
    (
      await instance.services.engine.query(sql`SELECT table_name FROM duckdb_tables() WHERE table_name ~ 't[0-9]+'`, [
        VARCHAR,
      ])
    ).count;
  await runAll(session, 'CREATE TABLE t (a INT) DATA_RETENTION_TIME_IN_DAYS = 2', 'DROP TABLE t');
  now += 1.5 * DAY;
  await runAll(session, 'UNDROP TABLE t', 'DROP TABLE t');
  expect(await stored()).toBe(1);
  now += 2.5 * DAY;
  await expect(session.execute('UNDROP TABLE t')).rejects.toThrow('did not exist or was purged');
  await runAll(session, 'CREATE SCHEMA other');
  expect(await stored()).toBe(0);
});

test('of several sessions that create one name at once, exactly one succeeds', async () => {
  const instance = await open();
  const attempts = Array.from({ length: 6 }, (_, i) =>
    instance.connect().execute(`CREATE TABLE t AS SELECT ${i} AS a`),
  );
  const outcomes = await Promise.allSettled(attempts);
  const winner = outcomes.findIndex(({ status }) => status === 'fulfilled');
  expect(outcomes.filter(({ status }) => status === 'rejected')).toHaveLength(5);
  expect(await lines(instance.connect(), 'SELECT a FROM t')).toEqual([String(winner)]);
});

test('only the latest 1,000 dropped objects can be restored', async () => {
  const session = (await open()).connect();
  await runAll(
    session,
    'CREATE TABLE first (n INT)',
    'CREATE TABLE second (n INT)',
    'DROP TABLE first',
    'DROP TABLE second',
  );
  await session.execute('BEGIN FOR i IN 0 TO 999 DO CREATE OR REPLACE TABLE again (n INT); END FOR; END');
  await expect(session.execute('UNDROP TABLE first')).rejects.toThrow('did not exist or was purged');
  await session.execute('UNDROP TABLE second');
});
