/** The engine's failures, locks and limits. */

import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { eachRow, rowsOf } from '../../src/connection/rows.js';
import { Engine } from '../../src/engine/engine.js';
import { quote, raise, raw, SLOT, sql } from '../../src/engine/sql.js';
import { SqlError } from '../../src/errors/sql-error.js';
import { INTEGER, numberType, VARCHAR } from '../../src/types/data-type.js';
import { scratchFolder } from '../support/cli.js';

const engine = await Engine.open();
afterAll(() => engine.close());

const ENDLESS = sql`SELECT count(*) FROM range(1000000000000) AS r(i) WHERE i % 7 = 9`;
const custom = (message) => new SqlError({ code: '100112', sqlState: '22000', message });
const count = async (executor, table) => [
  ...eachRow(await executor.query(sql`SELECT count(*) FROM ${table}`, [INTEGER])),
];

test.each([
  ['SELECT 1.5 % 0', '100051', 'Division by zero'],
  ['SELECT 1 // 0', '100051', 'Division by zero'],
  ['SELECT (SELECT i FROM range(2) r(i))', '090150', 'Single-row subquery returns more than one row.'],
  ['SELECT 1000::DECIMAL(2,0)', '100046', 'value 1000'],
  ['SELECT 1000.5::DECIMAL(2,1)', '100046', 'value 1000.5'],
  ['SELECT 1e30::BIGINT', '100046', 'value 1e+30'],
  ["SELECT 'x'::DECIMAL(2,0)", '100038', "Numeric value 'x' is not recognized"],
  ["SELECT 'date'::DOUBLE", '100038', "Numeric value 'date' is not recognized"],
  ["SELECT repeat('9', 38)::DECIMAL(38,0) + 1", '100046', 'Number out of representable range'],
  ['SELECT 9223372036854775807 * 2', '100046', 'Number out of representable range'],
  ["SELECT DATE '2020-01-01' + 2147483000", '100046', 'date or timestamp'],
  ["SELECT regexp_matches('a', '(')", '100048', "Invalid regular expression: '(', missing )"],
  [`SELECT ${'abs('.repeat(1100)}1${')'.repeat(1100)}`, '001037', 'it is nested too deeply.'],
  [sql`SELECT ${raise(custom(`Bad\n'${SLOT}'`), quote('Division by zero'))}`, '100112', "Bad\n'Division by zero'"],
])('%#: a failure becomes Snowflake’s', async (query, code, message) => {
  await expect(engine.run(raw(query))).rejects.toMatchObject({ code, message: expect.stringContaining(message) });
});

test('any other failure keeps DuckDB’s text to itself', async () => {
  const error = await engine.run(sql`SELECT * FROM t1234`).catch((error) => error);
  expect(error.code).toBe('000603');
  expect(error.message).not.toContain('t1234');
});

test('a result of another type is refused rather than misread', async () => {
  await expect(engine.query(sql`SELECT 1.25`, [numberType(3, 1)])).rejects.toMatchObject({ code: '000603' });
});

test('a callback’s error comes back whole', async () => {
  const run = () => {
    throw custom('No');
  };
  const call = engine.attach().callback({ args: [], returns: VARCHAR, volatile: true, run });
  await expect(engine.run(sql`SELECT ${call}`)).rejects.toMatchObject({ code: '100112', message: 'No' });
});

test.each([0, 30])('an abort after %i ms stops a query with its reason', async (delay) => {
  const controller = new AbortController();
  const running = engine.run(ENDLESS, controller.signal);
  setTimeout(() => controller.abort(custom('Stop')), delay);
  await expect(running).rejects.toThrow('Stop');
  expect(await count(engine, sql`range(3)`)).toEqual([[3n]]);
});

test.each([
  ['c2, c0', [[3n, 1n]]],
  ['count(*), 7', [[1n, 7n]]],
  ['5, 6', [[5n, 6n]]],
])('a relation serves SELECT %s', async (items, expected) => {
  const relation = engine.attach().relation([INTEGER, VARCHAR, INTEGER], rowsOf([[1n, 'two', 3n]], 3));
  const rows = await engine.query(sql`SELECT ${raw(items)} FROM ${relation}`, [INTEGER, INTEGER]);
  expect([...eachRow(rows)]).toEqual(expected);
});

test('closing cancels what is running', async () => {
  const other = await Engine.open();
  const running = expect(other.run(ENDLESS)).rejects.toMatchObject({ code: '000604' });
  await other.close();
  await running;
});

test('a failed transaction leaves nothing behind', async () => {
  await engine.run(sql`CREATE TABLE t (a INT)`);
  await expect(engine.runAtomically([sql`INSERT INTO t VALUES (1)`, sql`SELECT 1 // 0`])).rejects.toThrow('zero');
  const abandoned = engine.transaction(async (transaction) => {
    await transaction.run(sql`INSERT INTO t VALUES (2)`);
    throw custom('No');
  });
  await expect(abandoned).rejects.toThrow('No');
  expect(await count(engine, sql`t`)).toEqual([[0n]]);
});

test('DuckDB reads only its own folder, and stays that way', async () => {
  const [inside, outside] = [engine.dir, scratchFolder()].map((dir) => join(dir, 'a.csv'));
  for (const file of [inside, outside]) writeFileSync(file, 'a\n1\n');
  expect(await count(engine, sql`read_csv(${quote(inside)})`)).toEqual([[1n]]);
  await expect(count(engine, sql`read_csv(${quote(outside)})`)).rejects.toThrow(SqlError);
  await expect(engine.run(sql`SET enable_external_access = true`)).rejects.toThrow(SqlError);
});

test('a folder opens once at a time, and keeps its data', async () => {
  const dir = scratchFolder();
  const first = await Engine.open({ dir });
  await first.run(sql`CREATE TABLE t AS FROM range(5)`);
  await expect(Engine.open({ dir: join(dir, '.') })).rejects.toThrow('is already open');
  const script = `require('@duckdb/node-bindings').open(process.argv[1]).catch((error) => console.log(error.message))`;
  const child = spawnSync(process.execPath, ['-e', script, join(dir, 'warehouse.db')], { encoding: 'utf8' });
  expect(child.stdout).toContain('Could not set lock');
  await first.close();
  const second = await Engine.open({ dir });
  expect(await count(second, sql`t`)).toEqual([[5n]]);
  await second.close();
});

test('a file that is no warehouse is refused and left alone', async () => {
  const dir = scratchFolder();
  writeFileSync(join(dir, 'warehouse.db'), 'notes');
  await expect(Engine.open({ dir })).rejects.toThrow('cannot be opened');
  expect(readFileSync(join(dir, 'warehouse.db'), 'utf8')).toBe('notes');
});

test('rows are appended only while nothing else runs, and all or none', async () => {
  const append = (...values) => engine.appendIfIdle(sql`appended`, [{ type: INTEGER, values }]);
  await engine.run(sql`CREATE TABLE appended (n INTEGER NOT NULL)`);
  const controller = new AbortController();
  const endless = engine.run(ENDLESS, controller.signal).catch(() => undefined);
  expect(append(1n)).toBe(false);
  controller.abort();
  await endless;
  expect(() => append(1n, null)).toThrow(SqlError);
  expect(append(1n, 2n)).toBe(true);
  expect(await count(engine, sql`appended`)).toEqual([[2n]]);
});
