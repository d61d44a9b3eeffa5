import { expect, test } from 'vitest';
import { scratchFolder } from '../support/cli.js';
import { lines, open, runAll } from './support.js';

const ENDLESS =
  'SELECT COUNT_IF(HASH(a.n, b.n) = 0) AS n FROM numbers a, numbers b, numbers c WHERE HASH(a.n, b.n, c.n) > 0';

/** Starts a statement that ends only when it is stopped. */
async function startEndless(session, text: string) {
  const controller = new AbortController();
  const ended = session.execute(text, { signal: controller.signal }).catch((error) => error.code);
  await new Promise((resolve) => setTimeout(resolve, 50));
  return () => {
    controller.abort();
    return ended;
  };
}

test.each(['in memory', 'on disk'])('filling a table holds up only the DDL that bears on it, %s', async (where) => {
  const instance = await open(where === 'on disk' ? { dir: scratchFolder() } : {});
  const [filler, other, rival] = [instance.connect(), instance.connect(), instance.connect()];
  await runAll(other, 'CREATE TABLE numbers AS SELECT SEQ4() AS n FROM TABLE(GENERATOR(ROWCOUNT => 100000))');
  const stop = await startEndless(filler, `CREATE TABLE slow AS ${ENDLESS}`);
  const sameName = rival.execute('CREATE TABLE slow AS SELECT 7 AS n');
  await runAll(
    other,
    'CREATE SCHEMA s',
    'CREATE TABLE c CLONE public.numbers',
    'CREATE VIEW v AS SELECT n FROM c',
    'DROP VIEW v',
  );
  expect(await lines(other, "SHOW TABLES LIKE 'slow' IN DATABASE")).toEqual([]);
  expect(await stop()).toBe('000604');
  await sameName;
  expect(await lines(rival, 'SELECT n FROM slow')).toEqual(['7']);
});

test('of sessions that race to create one name, one succeeds', async () => {
  const instance = await open({ dir: scratchFolder() });
  const race = (text: (i: number) => string) =>
    Promise.allSettled(Array.from({ length: 8 }, (_, i) => instance.connect().execute(text(i))));
  const winners = (outcomes) => outcomes.filter(({ status }) => status === 'fulfilled').length;
  expect(winners(await race((i) => `CREATE TABLE t AS SELECT ${i} AS n`))).toBe(1);
  expect(winners(await race((i) => `CREATE OR REPLACE VIEW v${i % 2} AS SELECT ${i} AS n`))).toBe(8);
  expect(winners(await race((i) => `CREATE USER u${i} LOGIN_NAME = 'same'`))).toBe(1);
  expect(await lines(instance.connect(), 'SHOW OBJECTS ->> SELECT "name" FROM $1')).toEqual(['T', 'V0', 'V1']);
});

test('an endless Scripting function holds up no other session, and can be cancelled', async () => {
  const instance = await open();
  const [spinner, other] = [instance.connect(), instance.connect()];
  await runAll(other, "CREATE FUNCTION spin() RETURNS INT AS 'BEGIN LOOP NULL; END LOOP; END'");
  const stop = await startEndless(spinner, 'SELECT spin()');
  await runAll(other, 'CREATE TABLE t AS SELECT 1 AS a');
  expect(await lines(other, 'SELECT a FROM t')).toEqual(['1']);
  expect(await stop()).toBe('000604');
});
