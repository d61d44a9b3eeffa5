import { afterAll, expect, test } from 'vitest';
import { Instance } from '../../src/warehouse/instance.js';
import { attempt } from './support.js';

const instance = await Instance.open();
const connection = instance.connect();
await connection.execute('CREATE TABLE t AS SELECT 1::INT AS a');
afterAll(() => instance.close());

const times = (count: number, write: (i: number) => string, separator: string): string =>
  Array.from({ length: count }, (_, i) => write(i)).join(separator);

const aliases = `a AS a0, ${times(200, (i) => `IFF(a${i} > 0, a${i} + 1, 0) AS a${i + 1}`, ', ')}`;

test.each([
  ['200 nested subqueries', `${'SELECT a + 1 AS a FROM ('.repeat(200)}SELECT a FROM t${')'.repeat(200)}`, 201n],
  ['5,000 ORs', `SELECT COUNT(*) FROM t WHERE ${times(5000, (i) => `a = ${i}`, ' OR ')}`, 1n],
  ['2,000 UNION ALLs', `SELECT SUM(a) FROM (${times(2000, () => 'SELECT a FROM t', ' UNION ALL ')})`, 2000n],
  ['5,000 constants added', `SELECT ${times(5000, () => '1', ' + ')}`, 5000n],
  ['an IN list of 20,000', `SELECT COUNT(*) FROM t WHERE a IN (${times(20_000, String, ', ')})`, 1n],
  ['200 aliases that each read the last twice', `SELECT a200 FROM (SELECT ${aliases} FROM t)`, 201n],
])(
  '%s run',
  async (_, statement, answer) => {
    expect((await attempt(connection, statement)).rows).toEqual([[answer]]);
  },
  60_000,
);

test.each([
  ['5,000 columns added', `SELECT ${times(5000, () => 'a', ' + ')} FROM t`, '001037'],
  ['aliases that double in WHERE', `SELECT ${aliases} FROM t WHERE a200 > 0`, '001037'],
  ['5,000 casts', `SELECT a${'::FLOAT::INT'.repeat(2500)} FROM t`, '001037'],
  ['200,001 rows of VALUES', `SELECT * FROM VALUES ${times(200_001, () => '(1)', ',')}`, '001795'],
])(
  '%s are refused',
  async (_, statement, code) => {
    expect((await attempt(connection, statement)).error?.code).toBe(code);
  },
  60_000,
);
