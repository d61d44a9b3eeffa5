import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Instance } from '../../src/warehouse/instance.js';
import { scratchFolder } from '../support/cli.js';
import { serveApart } from '../support/wire.js';
import { lines, runAll, seeded } from './support.js';

const KILLS = Number(process.env.QUINZEE_KILLS ?? 3);

const STEPS = {
  transaction: (n) => [
    'BEGIN',
    `INSERT INTO debits VALUES (${n})`,
    `INSERT INTO credits VALUES (${n})`,
    'UPDATE counter SET n = n + 1',
    'COMMIT',
  ],
  insert: (n) => [`INSERT INTO batches SELECT ${n} FROM TABLE(GENERATOR(ROWCOUNT => 500))`],
  ddl: (n) => [
    `CREATE OR REPLACE TABLE latest AS SELECT ${n} AS n FROM TABLE(GENERATOR(ROWCOUNT => 100))`,
    'ALTER TABLE latest ADD COLUMN extra INT DEFAULT 1',
  ],
};

/** Kills a server some time after its clients start to write, and returns the steps of each kind that it acknowledged. */
async function writeUntilKilled(dir: string, first: number, milliseconds: number) {
  const { child, closed, connect } = await serveApart(['--data', dir]);
  const acknowledged = { transaction: [], insert: [], ddl: [] };
  const clients = await Promise.all(Object.keys(STEPS).map(connect));
  const writers = Object.entries(STEPS).map(async ([kind, statements], i) => {
    for (let n = first; ; n++) {
      for (const statement of statements(n)) await clients[i].rows(statement);
      acknowledged[kind].push(String(n));
    }
  });
  const ends = Promise.allSettled(writers);
  await expect.poll(() => acknowledged.insert.length, { interval: 5, timeout: 30_000 }).toBeGreaterThan(0);
  await sleep(milliseconds);
  child.kill('SIGKILL');
  expect(await closed).toEqual([null, 'SIGKILL']);
  // Only the lost connection may have stopped a writer.
  for (const { reason } of await ends) expect(reason).toBeInstanceOf(TypeError);
  return (kind: string) => acknowledged[kind];
}

async function inspect(dir: string, work: (session) => Promise<void>) {
  const instance = await Instance.open({ dir });
  await work(instance.connect()).finally(() => instance.close());
}

test(
  `killed ${KILLS} times during commits and DDL, the server keeps every acknowledged commit and no partial one`,
  async () => {
    const dir = scratchFolder();
    await inspect(dir, (session) =>
      runAll(
        session,
        ...['debits', 'credits', 'batches'].map((name) => `CREATE TABLE ${name} (n INT)`),
        'CREATE TABLE counter AS SELECT 0::INT AS n',
        'CREATE TABLE latest AS SELECT 0 AS n FROM TABLE(GENERATOR(ROWCOUNT => 100))',
      ),
    );
    const random = seeded(9);
    for (let round = 1; round <= KILLS; round++) {
      const acknowledged = await writeUntilKilled(dir, round * 100_000, 50 + random(300));
      await inspect(dir, async (session) => {
        const debits = await lines(session, 'SELECT n FROM debits ORDER BY n');
        expect(debits).toEqual(expect.arrayContaining(acknowledged('transaction')));
        expect(await lines(session, 'SELECT n FROM credits ORDER BY n')).toEqual(debits);
        expect(await lines(session, 'SELECT n FROM counter')).toEqual([String(debits.length)]);

        expect(await lines(session, 'SELECT DISTINCT n FROM batches')).toEqual(
          expect.arrayContaining(acknowledged('insert')),
        );
        expect(await lines(session, 'SELECT n FROM batches GROUP BY n HAVING COUNT(*) <> 500')).toEqual([]);

        const latest = await lines(session, 'SELECT * FROM latest');
        const last = acknowledged('ddl').at(-1);
        expect(latest).toEqual(Array(100).fill(latest[0]));
        if (last) expect([`${last}|1`, `${Number(last) + 1}`, `${Number(last) + 1}|1`]).toContain(latest[0]);
      });
    }
  },
  30_000 + KILLS * 10_000,
);

test('rows that a killed server had spilled to disk go at the next opening', async () => {
  const dir = scratchFolder();
  const spilled = () => readdirSync(dir, { recursive: true }).filter((name) => name.includes('duckdb_temp'));
  const { child, closed, connect } = await serveApart(['--data', dir], { env: { QUINZEE_MEMORY_MB: '64' } });
  const client = await connect();
  for (const text of [
    'CREATE TABLE t (s TEXT)',
    'BEGIN',
    "INSERT INTO t SELECT SEQ8() || REPEAT('x', 200) FROM TABLE(GENERATOR(ROWCOUNT => 400000))",
  ])
    await client.rows(text);
  child.kill('SIGKILL');
  await closed;
  expect(spilled()).not.toEqual([]);
  await inspect(dir, async () => expect(spilled()).toEqual([]));
});
