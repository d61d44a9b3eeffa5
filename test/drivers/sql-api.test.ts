import { generateKeyPairSync } from 'node:crypto';
import { SignJWT } from 'jose';
import { afterAll, expect, test } from 'vitest';
import { publicKey } from '../../src/warehouse/login.js';
import { serve, USER } from '../support/server.js';
import { lines } from '../warehouse/support.js';

const shared = await serve();
afterAll(shared.close);
const admin = shared.instance.connect();
const tokenFor = async (user) => (await lines(admin, `alter user ${user} add pat api`))[0].split('|')[1];
const token = await tokenFor(USER);

async function call(path, body = undefined, bearer = token) {
  const response = await fetch(`http://127.0.0.1:${shared.port}/api/v2/statements${path}`, {
    method: body ? 'POST' : 'GET',
    headers: { Authorization: `Bearer ${bearer}` },
    body: body && JSON.stringify(body),
  });
  const [link, encoding] = ['link', 'content-encoding'].map((name) => response.headers.get(name));
  return { status: response.status, link, encoding, ...(await response.json()) };
}

const run = (statement, fields = {}, query = '') => call(query, { statement, ...fields });

test('values come as text, in the formats that the request asks for', async () => {
  const query = "select ? n, true, '2019-03-27'::date, '2021-03-19 18:06:59 +01:00'::timestamp_tz(3), null";
  const bindings = { 1: { type: 'FIXED', value: '1.50' } };
  expect(await run(query, { bindings })).toMatchObject({
    status: 200,
    code: '090001',
    resultSetMetaData: { numRows: 1, format: 'jsonv2', partitionInfo: [{ rowCount: 1 }] },
    data: [['1.5', 'true', '17982', '1616173619.000000000 1500', null]],
  });
  const parameters = { date_output_format: 'MM/DD/YYYY' };
  const { data, statementHandle } = await run(query, { bindings, parameters }, '?nullable=false');
  expect(data[0].slice(2)).toEqual(['03/27/2019', '1616173619.000000000 1500', 'null']);
  expect((await call(`/${statementHandle}`)).data).toEqual(data);
});

test('a large result comes in partitions', async () => {
  const first = await run('select seq4() n, uuid_string() from table(generator(rowcount => 150000)) order by n');
  const { partitionInfo } = first.resultSetMetaData;
  expect(first.link).toContain('?partition=1>; rel="next"');
  const rest = partitionInfo.slice(1).map((_, i) => call(`/${first.statementHandle}?partition=${i + 1}`));
  expect([first.encoding, (await rest[0]).encoding]).toEqual([null, 'gzip']);
  const partitions = [first, ...(await Promise.all(rest))].map(({ data }) => data);
  expect(partitions.map((rows) => rows.length)).toEqual(partitionInfo.map(({ rowCount }) => rowCount));
  expect(partitions.flat().map(([n]) => Number(n))).toEqual([...Array(150_000).keys()]);
  expect((await call(`/${first.statementHandle}?partition=${partitions.length}`)).status).toBe(400);
});

test('several statements share a session, which a lone one cannot change', async () => {
  const script = 'create database "lower"; create table t (n int); begin; insert into t values (1), (2); commit';
  const { statementHandles } = await run(script, { parameters: { MULTI_STATEMENT_COUNT: '5' } });
  expect((await call(`/${statementHandles[3]}`)).stats.numRowsInserted).toBe(2);
  expect((await run('select sum(n) from public.t', { database: 'lower' })).data).toEqual([['3']]);
  expect(await run('use database main')).toMatchObject({
    status: 422,
    message: 'Command not supported by SQL API: USE',
  });
  await expect.poll(() => shared.instance.services.sessions.size).toBe(1);
});

test('a retried request runs once', async () => {
  const draw = async (query) => (await run('select uuid_string()', {}, query)).data;
  const first = await draw('?requestId=r1');
  expect(await draw('?requestId=r1&retry=true')).toEqual(first);
  expect(await draw('?requestId=r1')).not.toEqual(first);
});

test('a retried request that had failed runs again', async () => {
  expect((await run('select * from late', {}, '?requestId=r2')).status).toBe(422);
  await admin.execute('create table late as select 1 n');
  expect((await run('select * from late', {}, '?requestId=r2&retry=true')).data).toEqual([['1']]);
});

test('faults of a request have the documented codes', async () => {
  expect(await run('select ?', { bindings: { 1: { type: 'FIXED', value: 'x' } } })).toMatchObject({
    status: 422,
    code: '100037',
    sqlState: '22018',
    statementHandle: expect.any(String),
  });
  expect(await run(1)).toMatchObject({ status: 400, code: '390142' });
  expect((await fetch(`http://127.0.0.1:${shared.port}/api/v2/statements`)).status).toBe(405);
});

test('rows that an UPDATE joined twice are counted', async () => {
  await admin.execute('create table joined as select 1 n');
  const { stats } = await run('update joined set n = 2 from values (1), (1) where n = column1');
  expect(stats).toMatchObject({ numRowsUpdated: 1, numDuplicateRowsUpdated: 1 });
});

test('a statement can be left running, cancelled or timed out', async () => {
  const { status, statementHandle } = await run('select system$wait(60)', {}, '?async=true');
  expect([status, (await call(`/${statementHandle}`)).status]).toEqual([202, 202]);
  expect(await call(`/${statementHandle}/cancel`, {})).toMatchObject({ status: 200, code: '000604' });
  expect(await call(`/${statementHandle}`)).toMatchObject({ status: 422, code: '000604' });
  expect(await run('select system$wait(60)', { timeout: 1 })).toMatchObject({ status: 408, code: '000630' });
  expect(await run('select nope')).toMatchObject({ status: 422, code: '000904', sqlState: '42000' });
  expect((await run('select 1', { timeout: 'soon' })).status).toBe(400);
});

test('a key pair logs in, and shows its user no statement of another', async () => {
  const pair = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const text = pair.publicKey.export({ type: 'spki', format: 'der' }).toString('base64');
  await admin.execute(`create user keyed rsa_public_key = '${text}'`);
  const jwt = await new SignJWT({ sub: 'ORG-ACCOUNT.KEYED', iss: `ORG-ACCOUNT.KEYED.${publicKey(text).fingerprint}` })
    .setProtectedHeader({ alg: 'RS256' })
    .setIssuedAt()
    .setExpirationTime('5m')
    .sign(pair.privateKey);
  expect((await call('', { statement: 'select current_user()' }, jwt)).data).toEqual([['KEYED']]);
  const { statementHandle } = await run('select 1');
  expect(await call(`/${statementHandle}`, undefined, jwt)).toMatchObject({ status: 422, code: '000709' });
  for (const wrong of ['', 'guess', 'a.b.c', `${jwt.slice(0, -8)}AAAAAAAA`]) {
    expect((await call('', { statement: 'select 1' }, wrong)).status).toBe(401);
  }
});
