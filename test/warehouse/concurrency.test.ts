import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { Instance } from '../../src/warehouse/instance.js';
import { lines, open, runAll } from './support.js';

const ENDLESS = 'SELECT SUM(SEQ8()) FROM TABLE(GENERATOR(ROWCOUNT => 1000000000000))';

async function setUp() {
  const instance = await open();
  const [first, second] = [instance.connect(), instance.connect()];
  await runAll(first, 'CREATE TABLE a AS SELECT 1::INT AS n', 'CREATE TABLE b AS SELECT 1::INT AS n');
  /** Starts a statement, and returns once it waits for a lock. */
  const blocked = async (session, text: string) => {
    const queryId = randomUUID();
    const outcome = session.execute(text, { queryId }).catch((error) => error);
    await expect.poll(() => instance.services.queries.get(queryId)?.status, { interval: 2 }).toBe('BLOCKED');
    return { outcome, queryId };
  };
  return { instance, first, second, blocked };
}

test('an update waits for the lock, then reads what its holder committed', async () => {
  const { first, second, blocked } = await setUp();
  await runAll(first, 'BEGIN', 'UPDATE a SET n = n + 1');
  const { outcome } = await blocked(second, 'UPDATE a SET n = n * 10');
  expect(await lines(first, 'SHOW LOCKS ->> SELECT "resource", "status" FROM $1')).toEqual([
    'MAIN.PUBLIC.A|HOLDING',
    'MAIN.PUBLIC.A|WAITING',
  ]);
  await first.execute('COMMIT');
  await outcome;
  expect(await lines(first, 'SELECT n FROM a')).toEqual(['20']);
});

test('a wait ends at LOCK_TIMEOUT, and names the holder', async () => {
  const { first, second } = await setUp();
  await first.execute('BEGIN');
  const { queryId } = await first.execute('DELETE FROM a');
  await expect(second.execute('DELETE FROM a', { parameters: { LOCK_TIMEOUT: 1 } })).rejects.toMatchObject({
    code: '000627',
    message: expect.stringContaining(`Statement '${queryId}' has locked table 'A'`),
  });
});

test('the statement that closes a deadlock fails, and its transaction goes on', async () => {
  const { first, second, blocked } = await setUp();
  await runAll(first, 'BEGIN', 'UPDATE a SET n = 2');
  await runAll(second, 'BEGIN', 'UPDATE b SET n = 2');
  const { outcome } = await blocked(first, 'UPDATE b SET n = n + 1');
  await expect(second.execute('UPDATE a SET n = 5')).rejects.toMatchObject({ code: '000628' });
  await second.execute('COMMIT');
  await outcome;
  await first.execute('COMMIT');
  expect(await lines(second, 'SELECT a.n, b.n FROM a, b')).toEqual(['2|3']);
});

test("a procedure that waits for its caller's lock is a deadlock", async () => {
  const { first } = await setUp();
  await runAll(
    first,
    'CREATE PROCEDURE p() RETURNS INT AS BEGIN BEGIN TRANSACTION; DELETE FROM a; COMMIT; END',
    'BEGIN',
    'DELETE FROM a',
  );
  await expect(first.execute('CALL p()')).rejects.toThrow('deadlock');
});

test('closing a session rolls back, frees its locks and drops its temporary tables', async () => {
  const { instance, first, second, blocked } = await setUp();
  await runAll(first, 'CREATE TEMPORARY TABLE scratch (n INT)', 'BEGIN', 'UPDATE a SET n = 100');
  const { outcome } = await blocked(second, 'UPDATE a SET n = n + 1');
  await first.close();
  await outcome;
  expect(await lines(second, 'SELECT n FROM a')).toEqual(['2']);
  expect(instance.services.catalog.hasTemporaryObjects(first.id)).toBe(false);
  await expect(first.execute('SELECT 1')).rejects.toMatchObject({ code: '390111' });
});

test('DDL waits for open changes, and a writer behind it meets the new table', async () => {
  const { instance, first, second, blocked } = await setUp();
  await runAll(first, 'BEGIN', 'UPDATE a SET n = 2');
  const alter = await blocked(second, 'ALTER TABLE a ADD COLUMN m INT DEFAULT 7');
  const overwrite = await blocked(instance.connect(), 'INSERT OVERWRITE INTO a (n) SELECT n + 1 FROM a');
  await first.execute('COMMIT');
  await Promise.all([alter.outcome, overwrite.outcome]);
  expect(await lines(first, 'SELECT * FROM a')).toEqual(['3|7']);
});

test('replacing a table waits for nobody, and an open transaction commits into the old one', async () => {
  const { first, second } = await setUp();
  await runAll(first, 'BEGIN', 'UPDATE a SET n = 2');
  await second.execute('CREATE OR REPLACE TABLE a (n INT)');
  await first.execute('COMMIT');
  expect(await lines(second, 'SELECT n FROM a')).toEqual([]);
  await runAll(second, 'ALTER TABLE a RENAME TO c', 'UNDROP TABLE a');
  expect(await lines(second, 'SELECT n FROM a')).toEqual(['2']);
});

test('statements that share a transaction lose no update', async () => {
  const { first } = await setUp();
  await first.execute('BEGIN');
  await Promise.all(Array.from({ length: 10 }, () => first.execute('UPDATE a SET n = n + 1')));
  await first.execute('COMMIT');
  expect(await lines(first, 'SELECT n FROM a')).toEqual(['11']);
});

test('a statement that waits for a lock can be cancelled by its id', async () => {
  const { first, second, blocked } = await setUp();
  await runAll(first, 'BEGIN', 'DELETE FROM a');
  const { outcome, queryId } = await blocked(second, 'DELETE FROM a');
  expect(await lines(first, `SELECT SYSTEM$CANCEL_QUERY('${queryId}')`)).toEqual([`query [${queryId}] terminated.`]);
  expect(await outcome).toMatchObject({ code: '000604' });
});

test('aborting a transaction cancels its running write', async () => {
  const { instance, first, second } = await setUp();
  const outcome = first.execute(`UPDATE a SET n = (${ENDLESS})`).catch((error) => error);
  await expect.poll(() => instance.services.locks.held.length, { interval: 2 }).toBe(1);
  await second.execute('SHOW TRANSACTIONS ->> SELECT SYSTEM$ABORT_TRANSACTION("id") FROM $1');
  expect(await outcome).toMatchObject({ code: '000604' });
  expect(await lines(second, 'UPDATE a SET n = 2 WHERE n = 1')).toEqual(['1|0']);
});

test('a cancelled CALL leaves no lock and nothing of its transaction', async () => {
  const { instance, first, second } = await setUp();
  await first.execute(`CREATE PROCEDURE p() RETURNS INT AS
    BEGIN BEGIN TRANSACTION; UPDATE a SET n = 9; INSERT INTO b ${ENDLESS}; COMMIT; END`);
  const controller = new AbortController();
  const call = first.execute('CALL p()', { signal: controller.signal }).catch((error) => error);
  await expect.poll(() => instance.services.locks.held.length, { interval: 2 }).toBe(2);
  controller.abort();
  expect(await call).toMatchObject({ code: '000604' });
  expect(instance.services.locks.held).toEqual([]);
  expect(await lines(second, 'SELECT a.n, b.n FROM a, b')).toEqual(['1|1']);
});

test.concurrent.for([ENDLESS, "SELECT SYSTEM$WAIT(1, 'HOURS')", 'BEGIN LOOP NULL; END LOOP; END'])(
  'STATEMENT_TIMEOUT_IN_SECONDS stops %s',
  async (text, { expect }) => {
    const instance = await Instance.open();
    const session = instance.connect({ parameters: { STATEMENT_TIMEOUT_IN_SECONDS: 1 } });
    await expect(session.execute(text).finally(() => instance.close())).rejects.toMatchObject({ code: '000630' });
  },
);

test('closing the warehouse cancels what is running', async () => {
  const { instance, first } = await setUp();
  const outcome = first.execute(ENDLESS).catch((error) => error);
  await instance.close();
  expect(await outcome).toMatchObject({ code: '000604' });
});
