/** The requests of the Go and .NET drivers, which are not installed, where they need more than other drivers do. */

import { afterAll, expect, test } from 'vitest';
import { PASSWORD, serve, USER } from '../support/server.js';
import { QUERY, wireClient } from '../support/wire.js';

const { port, close } = await serve({ holdMillis: 20 });
afterAll(close);

const login = { data: { LOGIN_NAME: USER, PASSWORD } };
const own = wireClient(port, (await wireClient(port).post('/session/v1/login-request', login)).data.token);

const driver = (agent) => async (sqlText, fields) => {
  const headers = { 'User-Agent': agent };
  let reply = await own.call(QUERY, { method: 'POST', headers, body: JSON.stringify({ sqlText, ...fields }) });
  while (reply.data.getResultUrl) reply = await own.call(reply.data.getResultUrl, { headers });
  return reply.data;
};

const go = driver('Go/2.4.1 (linux-amd64) gc/go1.26');
const dotnet = driver('.NET/5.0.0 (Linux)');

test('a statement in the background keeps the only code for which Go waits', async () => {
  const { data } = await own.query('SELECT SYSTEM$WAIT(50)', { asyncExec: true });
  expect(await own.call(data.getResultUrl)).toMatchObject({ code: '333334' });
  await own.post(`/queries/${data.queryId}/abort-request`);
});

test("a statement's status has its rows and its time", async () => {
  const { queryId } = await go('SELECT * FROM VALUES (1), (2)');
  const [status] = (await own.call(`/monitoring/queries/${queryId}`)).data.queries;
  expect(status).toMatchObject({ stats: { producedRows: 2 }, totalDuration: status.endTime - status.startTime });
});

test('Go gets Arrow where it can read it', async () => {
  await go('CREATE TABLE t (n INT)');
  expect(await go("SELECT '1969-12-31 23:59:58.25'::TIMESTAMP")).toMatchObject({ queryResultFormat: 'arrow' });
  expect(await go('SELECT [1]::VECTOR(INT, 1)')).toMatchObject({ rowset: [['[1]']] });
  expect(await go('INSERT INTO t VALUES (1)')).toMatchObject({ rowset: [['1']] });
  expect(await go('INSERT INTO t VALUES (1)', { describeOnly: true })).not.toHaveProperty('rowset');
});

test('Go sends a file that matched a pattern, and fetches it in parts', async () => {
  const { stageInfo } = await go('PUT file:///data/day_*day_1.csv @~/go AUTO_COMPRESS = FALSE');
  expect(stageInfo.creds).toEqual({});
  await fetch(stageInfo.presignedUrl, { method: 'PUT', body: '0123456789' });
  const { src_locations, presignedUrls } = await go('GET @~/go file:///data');
  expect(src_locations).toEqual(['go/day_1.csv']);
  const part = async (range) => {
    const response = await fetch(presignedUrls[0], { headers: { Range: `bytes=${range}` } });
    return `${response.status} ${await response.text()}`;
  };
  expect(await Promise.all(['0-3', '8-11', '9-', '10-'].map(part))).toEqual(['206 0123', '206 89', '206 9', '416 ']);
});

test('.NET gets URLs, and a list of keys', async () => {
  const { stageInfo } = await dotnet('PUT file://a.csv.gz @~/dotnet');
  await fetch(stageInfo.presignedUrl, { method: 'PUT', body: 'a' });
  expect(await dotnet('GET @~/dotnet file:///data')).toMatchObject({
    src_locations: ['dotnet/a.csv.gz'],
    presignedUrls: [expect.any(String)],
    encryptionMaterial: [],
  });
});
