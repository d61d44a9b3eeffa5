/** Many clients at once for a long time. QUINZEE_SOAK_SECONDS shortens it. */

import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { serveApart } from '../support/wire.js';
import { seeded } from '../warehouse/support.js';

const SECONDS = Number(process.env.QUINZEE_SOAK_SECONDS ?? 600);
const CLIENTS = 64;
const ACCOUNTS = 50;

const SET_UP = [
  `CREATE TABLE accounts AS SELECT SEQ4()::INT AS id, 100::INT AS balance FROM TABLE(GENERATOR(ROWCOUNT => ${ACCOUNTS}))`,
  'CREATE TABLE numbers AS SELECT SEQ4()::INT AS n FROM TABLE(GENERATOR(ROWCOUNT => 5000))',
  'CREATE TABLE visits (client INT)',
  `CREATE FUNCTION py_double(n INT) RETURNS INT LANGUAGE PYTHON RUNTIME_VERSION = '3.11' HANDLER = 'f' AS 'def f(n): return 2 * n'`,
  `CREATE FUNCTION js_double(n FLOAT) RETURNS FLOAT LANGUAGE JAVASCRIPT AS 'return 2 * N'`,
  `CREATE PROCEDURE visit(client INT) RETURNS INT AS $$ BEGIN
    INSERT INTO visits VALUES (:client);
    RETURN (SELECT COUNT(*) FROM visits WHERE client = :client);
  END $$`,
];

/** Each kind of work checks its own answer. */
function workOf(id, { rows }, random) {
  let visits = 0;
  const doubled = (name) => async () => {
    const n = 1 + random(5000);
    expect(await rows(`SELECT SUM(${name}(n))::INT FROM numbers WHERE n < ${n}`)).toEqual([String(n * (n - 1))]);
  };
  return [
    async () => expect(await rows('SELECT SUM(balance) FROM accounts')).toEqual([String(100 * ACCOUNTS)]),
    async () => expect(await rows(`CALL visit(${id})`)).toEqual([String(++visits)]),
    () => expect(rows('SELECT 1 / (n - 7) FROM numbers')).rejects.toThrow('Division by zero'),
    doubled('py_double'),
    doubled('js_double'),
    async () => {
      await rows('BEGIN');
      await rows(`UPDATE accounts SET balance = balance - 5 WHERE id = ${random(ACCOUNTS)}`);
      await rows(`UPDATE accounts SET balance = balance + 5 WHERE id = ${random(ACCOUNTS)}`);
      await rows(random(4) ? 'COMMIT' : 'ROLLBACK');
    },
    async () => {
      await rows(`CREATE OR REPLACE TABLE own_${id} AS SELECT n FROM numbers WHERE n <= ${id}`);
      expect(await rows(`SELECT MAX(n) FROM own_${id}`)).toEqual([String(id)]);
    },
  ];
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

test(`${CLIENTS} clients for ${SECONDS} s get right answers from a server whose memory stays flat`, {
  timeout: SECONDS * 1000 + 120_000,
}, async () => {
  const { child, connect } = await serveApart([]);
  const administrator = await connect();
  for (const statement of SET_UP) await administrator.rows(statement);
  const end = Date.now() + SECONDS * 1000;
  let done = 0;
  const clients = Array.from({ length: CLIENTS }, async (_, id) => {
    const random = seeded(id + 1);
    const work = workOf(id, await connect(), random);
    for (; Date.now() < end; done++) await work[random(work.length)]();
  });
  const megabytes = [];
  const watch = async () => {
    while (Date.now() < end) {
      megabytes.push(Number(execFileSync('ps', ['-o', 'rss=', '-p', String(child.pid)])) >> 10);
      await sleep(SECONDS * 10);
    }
  };
  await Promise.all([...clients, watch()]);
  const quarter = megabytes.length >> 2;
  const quarters = [0, 1, 2, 3].map((i) => median(megabytes.slice(i * quarter, (i + 1) * quarter)));
  console.log(`${done} pieces of work. Median MiB in each quarter: ${quarters.join(', ')}`);
  // The history and the caches fill during the first.
  expect(quarters[3]).toBeLessThan(quarters[1] * 1.2);
});
