/** Snowflake's Node driver against a real server. */

import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import snowflake from 'snowflake-sdk';
import { afterAll, expect, test } from 'vitest';
import { scratchFolder } from '../support/cli.js';
import { PASSWORD, serve, USER } from '../support/server.js';

snowflake.configure({ logLevel: 'OFF' });

let skipped = 0;
const { port, close } = await serve({ holdMillis: 200, now: () => Date.now() + skipped });
afterAll(close);

function connect(options = {}) {
  const accessUrl = `http://127.0.0.1:${port}`;
  const fresh = snowflake.createConnection({
    accessUrl,
    account: 'local',
    username: USER,
    password: PASSWORD,
    ...options,
  });
  return new Promise((resolve, reject) => fresh.connect((error) => (error ? reject(error) : resolve(fresh))));
}

const connection = await connect();

const run = (sqlText, options = {}, on = connection) =>
  new Promise((resolve, reject) => {
    const complete = (error, statement, rows) => (error ? reject(error) : resolve({ statement, rows }));
    on.execute({ sqlText, ...options, complete });
  });

const rowsOf = async (...args) => (await run(...args)).rows;

const NINES = '9'.repeat(38);
const AS_TEXT = { fetchAsString: ['Number', 'Date', 'Boolean', 'Buffer', 'JSON'] };

test.each([
  [`-${NINES}`, `-${NINES}`],
  [`0.${NINES.slice(1)}`, `0.${NINES.slice(1)}`],
  ['1.7976931348623157e308::FLOAT', '1.7976931348623157e+308'],
  ['FALSE', 'FALSE'],
  ["'snow ❄ 🏔'", 'snow ❄ 🏔'],
  ["X'00FF'", '00FF'],
  ["'9999-12-31'::DATE", '9999-12-31'],
  ["'23:59:59.999999999'::TIME", '23:59:59.999999999'],
  ["'9999-12-31 23:59:59.999999999'::TIMESTAMP_NTZ", '9999-12-31 23:59:59.999999999'],
  ["'1969-12-31 23:59:58.25'::TIMESTAMP_NTZ(3)", '1969-12-31 23:59:58.250000000'],
  ["'2024-07-01 12:00:00.000000001'::TIMESTAMP_LTZ", '2024-07-01 12:00:00.000000001 -0700'],
  ["'2024-01-01 00:00:00.123456789 -09:30'::TIMESTAMP_TZ", '2024-01-01 00:00:00.123456789 -0930'],
  ["PARSE_JSON('12345678901234567.89012345678')", '12345678901234567.89012345678'],
])('%s arrives exactly', async (expression, text) => {
  await run(`CREATE OR REPLACE TABLE t AS SELECT ${expression} AS v`);
  const parameters = {
    TIME_OUTPUT_FORMAT: 'HH24:MI:SS.FF9',
    TIMESTAMP_NTZ_OUTPUT_FORMAT: 'YYYY-MM-DD HH24:MI:SS.FF9',
    TIMESTAMP_OUTPUT_FORMAT: 'YYYY-MM-DD HH24:MI:SS.FF9 TZHTZM',
  };
  expect(await rowsOf('SELECT v FROM t', { ...AS_TEXT, parameters })).toEqual([{ V: text }]);
});

test('values are bound and come back as JavaScript’s', async () => {
  const moment = new Date('2024-02-29T12:00:00.250Z');
  const [row] = await rowsOf('SELECT ? AS a, ? AS b, ? AS c, ? AS d, ? AS e, ? AS f, ?::TIMESTAMP_LTZ AS g', {
    binds: [-7, 0.1, "it's", true, null, { k: [1, null] }, moment],
  });
  expect({ ...row, G: row.G.getTime() }).toEqual({
    A: -7,
    B: 0.1,
    C: "it's",
    D: true,
    E: null,
    F: { k: [1, null] },
    G: moment.getTime(),
  });
});

test('a large batch goes in, and comes back in chunks', async () => {
  const binds = Array.from({ length: 60_000 }, (_, n) => [n, `the row numbered ${n} ❄`]);
  await run('CREATE OR REPLACE TABLE t (n INT, s TEXT)');
  const { statement } = await run('INSERT INTO t VALUES (?, ?)', { binds });
  expect(statement.getNumUpdatedRows()).toBe(binds.length);
  expect(await rowsOf('SELECT * FROM t ORDER BY n', { rowMode: 'array' })).toEqual(binds);
});

test('a value too large for the reply arrives as a chunk', async () => {
  expect(await rowsOf("SELECT REPEAT('❄', n) AS s FROM VALUES (1000000) AS v(n)")).toEqual([{ S: '❄'.repeat(1e6) }]);
});

test('a request that is sent again runs once', async () => {
  await run('CREATE OR REPLACE TABLE t (n INT)');
  const requestId = randomUUID();
  const send = () => run('INSERT INTO t VALUES (1)', { requestId });
  const replies = [...(await Promise.all([send(), send()])), await send()];
  expect(new Set(replies.map(({ statement }) => statement.getQueryId())).size).toBe(1);
  expect(await rowsOf('SELECT COUNT(*) AS n FROM t')).toEqual([{ N: 1 }]);
});

test('errors carry Snowflake’s code', async () => {
  await expect(run('SELECT nope')).rejects.toMatchObject({ code: '000904', sqlState: '42000' });
  await expect(connect({ password: 'wrong' })).rejects.toMatchObject({ code: '390100' });
});

test('several statements give a result each', async () => {
  const results = await new Promise((resolve) => {
    const seen = [];
    const complete = (_, statement, rows) => {
      seen.push(rows);
      if (statement.hasNext()) statement.NextResult();
      else resolve(seen);
    };
    connection.execute({ sqlText: 'SELECT 1 a; SELECT 2 b', parameters: { MULTI_STATEMENT_COUNT: 0 }, complete });
  });
  expect(results).toEqual([[{ A: 1 }], [{ B: 2 }]]);
});

test('slow statements are polled for, run in the background and cancelled', async () => {
  const slow = "SELECT SYSTEM$WAIT(500, 'MILLISECONDS') AS w";
  expect(await rowsOf(slow)).toEqual([{ W: 'waited 500 milliseconds' }]);
  const queryId = (await run(slow, { asyncExec: true })).statement.getQueryId();
  expect(await connection.getQueryStatus(queryId)).toBe('RUNNING');
  expect((await connection.getResultsFromQueryId({ queryId })).getQueryId()).toBe(queryId);
  const error = await new Promise((complete) => {
    const statement = connection.execute({ sqlText: 'SELECT SYSTEM$WAIT(50)', complete });
    setTimeout(() => statement.cancel(), 300);
  });
  expect(error.code).toBe('000604');
});

test('a connection that asks to be kept alive is told to send heartbeats', async () => {
  const own = await connect({ clientSessionKeepAlive: true, clientSessionKeepAliveHeartbeatFrequency: 900 });
  expect([own.getClientSessionKeepAlive(), own.getClientSessionKeepAliveHeartbeatFrequency()]).toEqual([true, 900]);
  await new Promise((resolve) => own.destroy(resolve));
});

test('PUT and GET move files through the server', async () => {
  const dir = scratchFolder();
  writeFileSync(join(dir, '100% b.csv'), '1,a\n');
  const put = `PUT 'file://${dir}/*.csv' @~/node`;
  expect(await rowsOf(put)).toMatchObject([{ target: '100% b.csv.gz', status: 'UPLOADED' }]);
  expect(await rowsOf(put)).toMatchObject([{ status: 'SKIPPED' }]);
  mkdirSync(join(dir, 'out'));
  expect(await rowsOf(`GET @~/node file://${dir}/out`)).toMatchObject([{ status: 'DOWNLOADED' }]);
  const [name] = readdirSync(join(dir, 'out'), { recursive: true }).filter((path) => path.endsWith('.gz'));
  expect(gunzipSync(readFileSync(join(dir, 'out', name))).toString()).toBe('1,a\n');
});

// This comes last, since it ends every other session too.
test('an expired token is renewed, until the session has been idle for hours', async () => {
  const own = await connect();
  await run('SET kept = 1', {}, own);
  skipped += 2 * 3_600_000;
  expect(await rowsOf('SELECT $kept AS n', {}, own)).toEqual([{ N: 1 }]);
  skipped += 5 * 3_600_000;
  await expect(run('SELECT 1', {}, own)).rejects.toThrow();
});
