import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { historyName } from '../../src/catalog/physical.js';
import { FORMAT_VERSION } from '../../src/catalog/store.js';
import { DAY } from '../../src/common/durations.js';
import { Engine } from '../../src/engine/engine.js';
import { sql } from '../../src/engine/sql.js';
import { INTEGER } from '../../src/types/data-type.js';
import { Instance } from '../../src/warehouse/instance.js';
import { scratchFolder } from '../support/cli.js';
import { lines, open, runAll } from './support.js';

const NINES = '9'.repeat(38);

const parameters = {
  JSON_INDENT: 0,
  TIMEZONE: 'UTC',
  TIME_OUTPUT_FORMAT: 'HH24:MI:SS.FF9',
  TIMESTAMP_NTZ_OUTPUT_FORMAT: 'YYYY-MM-DD HH24:MI:SS.FF9',
  TIMESTAMP_OUTPUT_FORMAT: 'YYYY-MM-DD HH24:MI:SS.FF9 TZH:TZM',
};

/** For each type, values in ascending order, written as they are shown. */
const EXTREMES = {
  'NUMBER(38,0)': [`-${NINES}`, '0', `${NINES.slice(1)}8`, NINES],
  'NUMBER(38,37)': [`-9.${NINES.slice(1)}`, `0.${'0'.repeat(36)}1`, `9.${NINES.slice(1)}`],
  FLOAT: ['-inf', '-1e+308', '1e-300', 'inf', 'NaN'],
  VARCHAR: ['', '\0', 'a"\n', '\u{10FFFF}'],
  BINARY: ['', '00', '00FF', 'FF'],
  BOOLEAN: ['false', 'true'],
  DATE: ['0001-01-01', '1969-12-31', '9999-12-31'],
  TIME: ['00:00:00.000000000', '23:59:59.999999998', '23:59:59.999999999'],
  TIMESTAMP_NTZ: [
    '0001-01-01 00:00:00.000000001',
    '1969-12-31 23:59:59.999999999',
    '9999-12-31 23:59:59.999999998',
    '9999-12-31 23:59:59.999999999',
  ],
  TIMESTAMP_LTZ: ['0001-01-01 00:00:00.000000001 Z', '9999-12-31 23:59:59.999999999 Z'],
  TIMESTAMP_TZ: [
    '2024-01-01 12:00:00.000000001 +14:00',
    '2024-01-01 00:00:00.000000001 -05:30',
    '9999-12-31 23:59:59.999999999 +00:01',
  ],
  VARIANT: ['1.0000000000000000000000000000000000001', '1.0000000000000000000000000000000000002', NINES, '"text"'],
  ARRAY: ['[12345678901234567890.123456789012345678,null,undefined]'],
  OBJECT: ['{"a":{"b":0.00000000000000000001},"n":null}'],
};

const written = (type: string, text: string) =>
  ['VARIANT', 'ARRAY', 'OBJECT'].includes(type) ? `PARSE_JSON($$${text}$$)::${type}` : `$$${text}$$::${type}`;

test('extreme values survive a transaction, a restart, grouping, sorting and a join', async () => {
  const dir = scratchFolder();
  const before = await open({ dir });
  const writer = before.connect({ parameters });
  for (const [i, [type, values]] of Object.entries(EXTREMES).entries()) {
    const rows = values.toReversed().map((text) => `SELECT ${written(type, text)}`);
    await runAll(
      writer,
      `CREATE TABLE t${i} (x ${type})`,
      `INSERT INTO t${i} ${rows.join(' UNION ALL ')}`,
      'BEGIN',
      `INSERT INTO t${i} SELECT x FROM t${i}`,
      `UPDATE t${i} SET x = x`,
      'COMMIT',
    );
  }
  await before.close();

  const reader = (await open({ dir })).connect({ parameters });
  for (const [i, [type, values]] of Object.entries(EXTREMES).entries()) {
    const joined = `SELECT a.x, COUNT(*) FROM t${i} a JOIN t${i} b ON a.x = b.x GROUP BY a.x ORDER BY a.x`;
    expect(await lines(reader, joined), type).toEqual(values.map((text) => `${text}|4`));
  }
}, 60_000);

test('a restart keeps history, and loses open transactions and temporary tables', async () => {
  const dir = scratchFolder();
  const before = await open({ dir });
  const writer = before.connect();
  await runAll(writer, 'CREATE TABLE t AS SELECT 1::INT AS n', 'CREATE TEMPORARY TABLE passing (n INT)');
  const { queryId } = await writer.execute('UPDATE t SET n = 2');
  await runAll(writer, 'BEGIN', 'INSERT INTO t VALUES (99)');
  await before.close();

  const session = (await open({ dir })).connect();
  await runAll(session, 'UPDATE t SET n = 3', 'INSERT INTO t VALUES (4)');
  expect(await lines(session, 'SELECT n FROM t ORDER BY n')).toEqual(['3', '4']);
  expect(await lines(session, `SELECT n FROM t BEFORE (STATEMENT => '${queryId}')`)).toEqual(['1']);
  expect(await lines(session, `SELECT n FROM t AT (STATEMENT => '${queryId}')`)).toEqual(['2']);
  await expect(session.execute('SELECT * FROM passing')).rejects.toMatchObject({ code: '002003' });
});

test('history lasts for the retention time and no longer', async () => {
  let now = Date.UTC(2030, 0, 1);
  const instance = await open({ clock: { now: () => now } });
  const session = instance.connect();
  await session.execute('CREATE TABLE t DATA_RETENTION_TIME_IN_DAYS = 3 AS SELECT 0::INT AS n');
  for (let day = 1; day <= 6; day++) {
    now += DAY;
    await session.execute(`UPDATE t SET n = ${day}`);
  }
  expect(await lines(session, 'SELECT n FROM t AT (OFFSET => -2.5 * 86400)')).toEqual(['3']);
  await expect(session.execute('SELECT n FROM t AT (OFFSET => -3.5 * 86400)')).rejects.toMatchObject({
    code: '000707',
  });
  const table = [...instance.services.catalog.all()].find(({ name }) => name === 'T');
  const versions = await instance.services.engine.query(sql`SELECT died FROM ${historyName(table)}`, [INTEGER]);
  expect(versions.count).toBe(4);
});

const contents = (dir: string) =>
  readdirSync(dir).map((name) => [name, readFileSync(join(dir, name)).toString('base64')]);

test('a folder that is held is refused, and its holder carries on', async () => {
  const dir = scratchFolder();
  const holder = (await open({ dir })).connect();
  await holder.execute('CREATE TABLE t AS SELECT 1 AS n');
  await expect(Instance.open({ dir })).rejects.toThrow('already open');
  await holder.execute('INSERT INTO t VALUES (2)');
  expect(await lines(holder, 'SELECT SUM(n) FROM t')).toEqual(['3']);
});

test('a folder that a newer version wrote is refused and left untouched', async () => {
  const dir = scratchFolder();
  await (await Instance.open({ dir })).close();
  const engine = await Engine.open({ dir });
  await engine.run(sql`UPDATE catalog_format SET version = ${FORMAT_VERSION + 1}`);
  await engine.close();
  const before = contents(dir);
  await expect(Instance.open({ dir })).rejects.toThrow('Upgrade Quinzee');
  expect(contents(dir)).toEqual(before);
});
