/** What the server does with requests that drivers send rarely or never. */

import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { eachRow } from '../../src/connection/rows.js';
import { PASSWORD, serve, USER } from '../support/server.js';
import { QUERY, wireClient } from '../support/wire.js';

let skipped = 0;
const shared = await serve({ now: () => Date.now() + skipped });
afterAll(shared.close);
const admin = shared.instance.connect();

const client = (token = '', port = shared.port) => wireClient(port, token);

const logIn = (LOGIN_NAME, PASSWORD, port) =>
  client('', port).post('/session/v1/login-request', { data: { LOGIN_NAME, PASSWORD } });

const session = async (user = USER, password = PASSWORD, port = shared.port) =>
  client((await logIn(user, password, port)).data.token, port);

test('only the health check needs no token', async () => {
  expect(await client().call('/health')).toEqual({ status: 'ok' });
  expect(await client('forged').query('SELECT 1')).toMatchObject({ success: false, code: '390111' });
  expect(await client('forged').post('/session/token-request')).toMatchObject({ code: '390114' });
});

test('a token dies with its session', async () => {
  const own = await session();
  expect(await own.post('/session/heartbeat')).toMatchObject({ success: true });
  await own.post('/session?delete=true');
  expect(await own.post('/session/heartbeat')).toMatchObject({ code: '390111' });
});

test('five wrong passwords lock a user out for a quarter of an hour', async () => {
  await admin.execute("CREATE USER clumsy PASSWORD = 'right'");
  const guesses = await Promise.all(Array.from({ length: 8 }, () => logIn('clumsy', 'wrong')));
  expect(guesses.filter(({ code }) => code === '390100')).toHaveLength(5);
  expect(await logIn('clumsy', 'right')).toMatchObject({ code: '390102' });
  skipped += 15 * 60_000;
  expect(await logIn('clumsy', 'right')).toMatchObject({ success: true });
});

test('an access token expires, and only its user or their owner may make one', async () => {
  await admin.execute("CREATE USER brief PASSWORD = 'brief'");
  const own = await session('brief', 'brief');
  expect((await own.query(`ALTER USER ${USER} ADD PAT stolen`)).message).toContain('Insufficient privileges');
  const [[, secret]] = (await own.query('ALTER USER ADD PAT one_day DAYS_TO_EXPIRY = 1')).data.rowset;
  expect(await logIn('brief', secret)).toMatchObject({ success: true });
  skipped += 86_400_000;
  expect(await logIn('brief', secret)).toMatchObject({ success: false });
});

test('a rotated or disabled secret stops working', async () => {
  await admin.execute('CREATE USER cycled');
  const secretOf = async (action) => [...eachRow((await admin.execute(`ALTER USER cycled ${action}`)).rows)][0][1];
  const works = async (secret) => (await logIn('cycled', secret)).success;
  const first = await secretOf('ADD PAT t');
  const second = await secretOf('ROTATE PAT t EXPIRE_ROTATED_TOKEN_AFTER_HOURS = 1');
  expect([await works(first), await works(second)]).toEqual([true, true]);
  skipped += 3_600_000;
  expect([await works(first), await works(second)]).toEqual([false, true]);
  await admin.execute('ALTER USER cycled MODIFY PAT t SET DISABLED = TRUE');
  expect(await works(second)).toBe(false);
});

test("a token for one role does not reach what its user's other sessions ran", async () => {
  const full = await session();
  const [[, secret]] = (await full.query("ALTER USER ADD PAT narrow ROLE_RESTRICTION = 'public'")).data.rowset;
  const { queryId } = (await full.query("SELECT 'private'")).data;
  const narrow = await session(USER, secret);
  expect(await narrow.call(`/queries/${queryId}/result`)).toMatchObject({ code: '000709' });
  expect((await narrow.call(`/monitoring/queries/${queryId}`)).data.queries).toEqual([]);
  expect(await narrow.query(`SELECT * FROM TABLE(RESULT_SCAN('${queryId}'))`)).toMatchObject({ code: '000709' });
  expect((await narrow.query('SELECT * FROM TABLE(QUERY_HISTORY())')).data.rowset).toHaveLength(2);
});

test('a result is closed to other users, and its chunks to anyone without its key', async () => {
  await admin.execute("CREATE USER other PASSWORD = 'other'");
  const { data } = await (await session()).query('SELECT SEQ8() FROM TABLE(GENERATOR(ROWCOUNT => 200000))');
  const other = await session('other', 'other');
  expect(await other.call(`/queries/${data.queryId}/result`)).toMatchObject({ code: '000709' });
  expect((await other.call(`/monitoring/queries/${data.queryId}`)).data.queries).toEqual([]);
  expect((await fetch(data.chunks[0].url)).status).toBe(403);
  expect((await fetch(data.chunks[0].url, { headers: data.chunkHeaders })).status).toBe(200);
});

test.each([2000, 30_000])('each Arrow chunk of %i long rows can be downloaded again', async (rows) => {
  const sqlText = `SELECT SEQ8()::FLOAT, REPEAT('x', 400) || SEQ8() FROM TABLE(GENERATOR(ROWCOUNT => ${rows}))`;
  const request = { method: 'POST', headers: { 'User-Agent': 'PythonConnector' }, body: JSON.stringify({ sqlText }) };
  const { data } = await (await session()).call('/queries/v1/query-request', request);
  const download = async ({ url }) =>
    Buffer.from(await (await fetch(url, { headers: data.chunkHeaders })).arrayBuffer());
  expect(data.chunks[0].url).toContain('/arrow/');
  for (const chunk of data.chunks) expect((await download(chunk)).equals(await download(chunk))).toBe(true);
});

const GZIP = { 'Content-Encoding': 'gzip' };

test.each([
  ['it is no JSON object', { body: '{"data": ' }],
  ['data is no object', { body: '{"data": 1}' }],
  ['its gzip data is damaged', { body: 'plain', headers: GZIP }],
  ['it is larger than 1 MiB', { body: ' '.repeat(2 ** 20 + 1) }],
  ['it is larger than 1 MiB', { body: gzipSync(Buffer.alloc(2 ** 25)), headers: GZIP }],
])('a login is refused because %s', async (reason, init) => {
  const { message } = await client().call('/session/v1/login-request', { method: 'POST', ...init });
  expect(message).toBe(`The request is not valid: ${reason}.`);
});

test.each([
  [{ 1: { type: 'FIXED', value: '1; DROP TABLE t' } }, 'Invalid bind value'],
  [{ 1: { type: 'TIME', value: '-1' } }, 'Invalid bind value'],
  [{ 1: { type: 'DATE', value: '9'.repeat(15) } }, 'Invalid bind value'],
  [{ 1: { type: 'GEOGRAPHY', value: 'x' } }, 'Unsupported feature'],
  [{ 1: { type: 'TEXT', value: ['a', 'b'] }, 2: { type: 'TEXT', value: ['a'] } }, 'Batch size'],
  [{ 1: 'a' }, 'binding 1 is no object'],
])('bindings %j are refused', async (bindings, message) => {
  expect((await (await session()).query('SELECT ?', { bindings })).message).toContain(message);
});

test('closing answers the running statements and rolls back', async () => {
  const { server, instance, port, close } = await serve();
  const own = await session(USER, PASSWORD, port);
  for (const text of ['CREATE TABLE t (n INT)', 'BEGIN', 'INSERT INTO t VALUES (1)']) await own.query(text);
  const running = own.query('SELECT SYSTEM$WAIT(50)');
  await expect.poll(() => instance.services.queries.running()).toHaveLength(1);
  await server.close();
  expect(await running).toMatchObject({ code: '000604' });
  expect((await instance.connect().execute('SELECT * FROM t')).rows.count).toBe(0);
  await close();
});

test('generated requests get an answer or an error that names their fault', async () => {
  const { post } = await session();
  const types =
    'FIXED REAL TEXT BOOLEAN BINARY DATE TIME TIMESTAMP_NTZ TIMESTAMP_LTZ TIMESTAMP_TZ VARIANT ARRAY OBJECT ANY';
  const digits = fc.bigInt({ min: -(10n ** 40n), max: 10n ** 40n }).map(String);
  const scalar = fc.oneof(
    digits,
    fc.tuple(digits, fc.integer()).map((parts) => parts.join(' ')),
    fc.double().map(String),
    fc.jsonValue(),
    fc.json(),
  );
  const binding = fc.record({
    type: fc.constantFrom(...types.split(' ')),
    value: fc.oneof(scalar, fc.array(scalar, { maxLength: 3 })),
  });
  const parameters = fc.dictionary(
    fc.constantFrom('TIMEZONE', 'MULTI_STATEMENT_COUNT', 'JSON_INDENT', 'QUERY_TAG', '__proto__'),
    scalar,
  );
  const sometimes = (usual) => fc.oneof({ arbitrary: usual, weight: 9 }, { arbitrary: fc.jsonValue(), weight: 1 });
  const body = fc.record(
    {
      sqlText: sometimes(
        fc.constantFrom('SELECT ?', 'INSERT INTO fuzzed SELECT ?', 'SELECT ?::VARCHAR FROM fuzzed LIMIT 1'),
      ),
      bindings: sometimes(fc.record({ 1: binding })),
      parameters: sometimes(parameters),
      describeOnly: sometimes(fc.boolean()),
      bindStage: sometimes(fc.constant(null)),
    },
    { requiredKeys: ['sqlText', 'bindings'] },
  );
  await admin.execute('CREATE TABLE fuzzed AS SELECT NULL::VARCHAR AS v');
  let answered = 0;
  await fc.assert(
    fc.asyncProperty(body, async (request) => {
      const { success, code } = await post(QUERY, request);
      answered += success;
      if (!success) expect(code).toMatch(/^(?!000603)\d{6}$/);
    }),
    { seed: 5, numRuns: 1500 },
  );
  expect(answered).toBeGreaterThan(20);
});
