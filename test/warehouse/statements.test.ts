import { expect, test } from 'vitest';
import { fail } from '../../src/errors/sql-error.js';
import { INTEGER, VARCHAR } from '../../src/types/data-type.js';
import { redact } from '../../src/warehouse/history/redact.js';
import { lines, open, runAll } from './support.js';

const row = (n: number | null, text: string) => ({
  1: { type: INTEGER, value: n === null ? null : BigInt(n) },
  2: { type: VARCHAR, value: text },
});

async function withTable() {
  const session = (await open()).connect();
  await session.execute('CREATE TABLE t (n INT NOT NULL, day DATE)');
  return session;
}

test.each([3, 5000])('a batch of %i rows is inserted in order, converted and checked', async (count) => {
  const session = await withTable();
  const batch = Array.from({ length: count }, (_, n) => row(n, '2024-02-29'));
  const insert = (rows) => session.execute('INSERT INTO t VALUES (? + 1, ?)', { batch: rows });
  await expect(insert([...batch, row(0, 'never')])).rejects.toThrow("on column DAY with error: Date 'never'");
  await expect(insert([...batch, row(null, '2024-01-01')])).rejects.toMatchObject({ code: '100072' });
  expect((await insert(batch)).changes).toEqual({ inserted: count, updated: 0, deleted: 0 });
  expect(await lines(session, 'SELECT * FROM t')).toEqual(batch.map((_, n) => `${n + 1}|2024-02-29`));
});

test('a batch of updates adds up its counts, and commits whole or not at all', async () => {
  const session = await withTable();
  await session.execute('INSERT INTO t (n) VALUES (1), (2), (2)');
  const update = (batch) => lines(session, 'UPDATE t SET day = :2 WHERE n = :1', { batch });
  await expect(update([row(1, '2020-01-01'), row(2, 'never')])).rejects.toMatchObject({ code: '100040' });
  expect(await lines(session, 'SELECT COUNT(day) FROM t')).toEqual(['0']);
  expect(await update([row(1, '2020-01-01'), row(2, '2020-01-02')])).toEqual(['3|0']);
  expect(await lines(session, 'SELECT COUNT(day), CURRENT_TRANSACTION() FROM t')).toEqual(['3|NULL']);
  await expect(session.execute('SELECT ?', { batch: [row(1, '')] })).rejects.toThrow('Batch binding');
});

test('describing a statement gives its columns and changes nothing', async () => {
  const session = await withTable();
  const describe = async (text) => {
    const { columns } = await session.execute(text, { describeOnly: true });
    return columns.map(({ name }) => name);
  };
  await runAll(session, 'BEGIN', 'INSERT INTO t (n) VALUES (1)');
  expect(await describe('SELECT n, 1 / 0 AS boom FROM t WHERE n = ?')).toEqual(['N', 'BOOM']);
  expect(await describe('DELETE FROM t')).toEqual(['number of rows deleted']);
  for (const text of ['TRUNCATE t', 'DROP TABLE t', 'COMMIT', 'USE ROLE public', 'SET v = 1']) {
    expect(await describe(text)).toEqual(['status']);
  }
  expect(await lines(session, 'SELECT * FROM TABLE(RESULT_SCAN(LAST_QUERY_ID()))')).toEqual(['1']);
  await session.execute('ROLLBACK');
  expect(await lines(session, 'SELECT COUNT(*), CURRENT_ROLE() FROM t')).toEqual(['0|ACCOUNTADMIN']);
});

test.each(['autocommit', 'a transaction'])(
  'in %s, a large change reads only the rows as they were',
  async (mode) => {
    const session = (await open()).connect();
    await session.execute(
      'CREATE TABLE t AS SELECT SEQ8()::INT AS k, 1::INT AS v FROM TABLE(GENERATOR(ROWCOUNT => 300000))',
    );
    await session.execute('SET outset = CURRENT_TIMESTAMP()');
    const steps = {
      'UPDATE t SET v = v + (SELECT MAX(v) FROM t o WHERE o.k = 299999 - t.k)': '300000|600000',
      'UPDATE t SET v = (SELECT ANY_VALUE(o.v) + 1 FROM t o WHERE o.k = 299999 - t.k) WHERE v IN (SELECT MIN(v) FROM t)':
        '300000|900000',
      'UPDATE t SET v = t.v + o.v FROM t o WHERE o.k = 299999 - t.k': '300000|1800000',
      'INSERT INTO t SELECT k + 300000, v FROM t': '600000|3600000',
      'DELETE FROM t WHERE k - 300000 IN (SELECT k FROM t) OR k - 1 IN (SELECT k FROM t WHERE k < 100000)':
        '200000|1200000',
      'INSERT OVERWRITE INTO t SELECT k, v + 1 FROM t': '200000|1400000',
    };
    if (mode !== 'autocommit') await session.execute('BEGIN');
    for (const [text, totals] of Object.entries(steps)) {
      await session.execute(text);
      expect(await lines(session, 'SELECT COUNT(*), SUM(v) FROM t'), text).toEqual([totals]);
    }
    await session.execute('COMMIT');
    expect(await lines(session, 'SELECT COUNT(*), SUM(v) FROM t')).toEqual(['200000|1400000']);
    expect(await lines(session, 'SELECT COUNT(*), SUM(v) FROM t AT (TIMESTAMP => $outset)')).toEqual(['300000|300000']);
  },
  60_000,
);

test("a result is its user's alone", async () => {
  const instance = await open();
  const admin = instance.connect();
  await admin.execute('CREATE USER clerk');
  const { queryId } = await admin.execute('SELECT 7');
  const scan = `SELECT * FROM TABLE(RESULT_SCAN('${queryId}'))`;
  expect(await lines(instance.connect(), scan)).toEqual(['7']);
  await expect(instance.connect({ user: 'CLERK' }).execute(scan)).rejects.toMatchObject({ code: '000709' });
});

test('old results make way for new ones', async () => {
  const session = (await open()).connect();
  const { queryId } = await session.execute('SELECT 7');
  await session.execute("SELECT REPEAT('x', 10000) FROM TABLE(GENERATOR(ROWCOUNT => 27000))");
  expect(await lines(session, 'DESCRIBE RESULT LAST_QUERY_ID()')).toHaveLength(1);
  await expect(session.execute(`SELECT * FROM TABLE(RESULT_SCAN('${queryId}'))`)).rejects.toThrow('has expired');
});

test("a fault inside a statement becomes Snowflake's internal error, with its cause", async () => {
  const session = (await open()).connect();
  const cause = new TypeError('private detail');
  const binds = Object.defineProperty({}, '1', { get: () => fail(cause) });
  const error = await session.execute('SELECT ?', { binds }).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: '000603', cause, queryId: expect.any(String) });
  expect(error.message).not.toContain('private');
});

test("a session starts from its options and its user's defaults", async () => {
  const instance = await open();
  await runAll(instance.connect(), 'CREATE DATABASE "my-db"', 'CREATE USER clerk DEFAULT_ROLE = sysadmin');
  expect(instance.connect({ database: 'my-db', schema: 'later', role: 'sysadmin' }).names()).toEqual({
    role: 'SYSADMIN',
    database: 'my-db',
    schema: null,
    warehouse: 'COMPUTE_WH',
  });
  expect(instance.connect({ database: 'main' }).names()).toMatchObject({ database: 'MAIN', schema: null });
  expect(instance.connect({ user: 'CLERK' }).names()).toEqual({
    role: 'PUBLIC',
    database: null,
    schema: null,
    warehouse: null,
  });
  expect(() => instance.connect({ user: 'CLERK', role: 'sysadmin' })).toThrow('not granted to this user');
  const session = instance.connect({ parameters: { timezone: 'UTC', DRIVER_SETTING: 1 } });
  const zone = "SELECT TO_CHAR('2024-01-01'::TIMESTAMP_LTZ, 'TZH')";
  expect(await lines(session, zone, { parameters: { TIMEZONE: 'Asia/Tokyo' } })).toEqual(['+09']);
  expect(session.parameters.TIMEZONE).toBe('UTC');
});

test.each([
  "CREATE USER u password='hunter2'",
  'ALTER USER u SET PASSWORD = "hunter2"',
  'ALTER USER u SET PASSWORD = $$a\nhunter2$$',
  'ALTER USER u SET PASSWORD = hunter2',
  "ALTER USER u SET PASSWORD /* new */ = -- here\n 'a\\'hunter2'",
  "ALTER USER u SET PASSWORD = '''hunter2'",
  "EXECUTE IMMEDIATE 'ALTER USER u SET PASSWORD = \\'a b hunter2\\''",
  "EXECUTE IMMEDIATE 'ALTER USER u SET PASSWORD = ''a''''b hunter2'''",
  "CREATE STAGE s CREDENTIALS = (AWS_KEY_ID = 'id' AWS_SECRET_KEY = 'hunter2')",
  "SELECT DECRYPT(c, 'hunter2') FROM t",
])('the secret in %j is redacted', (text) => {
  expect(redact(text)).not.toContain('hunter2');
});
