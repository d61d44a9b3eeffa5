import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { rest } from '../../src/loader/index.js';
import { quinzee, ROOT, scratchFolder } from '../support/cli.js';
import { loading } from '../support/loader.js';

/** `answer` returns a body, or [status, headers, body] under the key `raw`. */
async function api(answer) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { pathname: path, searchParams } = new URL(request.url, 'http://api');
    const seen = {
      path,
      query: Object.fromEntries(searchParams),
      headers: request.headers,
      body: await text(request),
      at: Date.now(),
    };
    const reply = answer(seen, requests.push(seen));
    const [status, headers, body] = reply.raw ?? [200, {}, reply];
    response.writeHead(status, headers).end(JSON.stringify(body));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { baseUrl: `http://127.0.0.1:${server.address().port}`, requests };
}

const ITEMS = [1, 2, 3, 4, 5].map((id) => ({ id }));
const from = (start = 0) => ITEMS.slice(Number(start), Number(start) + 2);
const after = (start = 0) => (Number(start) + 2 < ITEMS.length ? Number(start) + 2 : null);

test.each([
  [{ paging: { type: 'offset', limit: 3 } }, ({ query }) => from(query.offset)],
  [
    { paging: { type: 'page', total: 'pages' }, records: 'a.b' },
    ({ query }) => ({ pages: 3, a: { b: from(query.page * 2 - 2) } }),
  ],
  [
    { paging: { type: 'cursor', path: 'next' }, records: 'data' },
    ({ query }) => ({ data: from(query.cursor), next: after(query.cursor) }),
  ],
  [{ paging: { type: 'offset' }, body: { q: 1 } }, ({ body }) => from(JSON.parse(body).offset)],
  [
    { paging: { type: 'link', path: 'next' }, records: 'data' },
    ({ query: { s } }) => ({ data: from(s), next: after(s) && `t?s=${after(s)}` }),
  ],
  [
    {},
    ({ query: { s } }) => ({
      raw: [200, { link: `</t>; rel="first"${after(s) ? `, </t?s=${after(s)}>; rel="next"` : ''}` }, from(s)],
    }),
  ],
])('pages through %j', async (endpoint, answer) => {
  const [{ target, rows }, { baseUrl }] = [await loading(), await api(answer)];
  await target.run(rest({ name: 'api', baseUrl, resources: [{ name: 't', ...endpoint }] }));
  expect(await rows('SELECT id FROM t ORDER BY 1')).toEqual(ITEMS.map(Object.values));
});

test.each([
  [{ paging: { type: 'page' } }, ITEMS, 'gave the same page twice'],
  [{}, { items: [], count: 0 }, 'Set `records` to one of its keys: items, count'],
  [{ primaryKey: 'id' }, [{ id: 1 }, {}], '/t, page 1, record 2: t.id needs'],
  [{}, { raw: [403, {}, 'no'] }, '/t answered 403: "no"'],
  [{}, { raw: [429, { 'retry-after': '86400' }] }, 'asks for a wait of 86400 s'],
])('a faulty API is named, without the key (%#)', async (endpoint, reply, message) => {
  const [{ target }, { baseUrl }] = [await loading(), await api(() => reply)];
  const auth = { type: 'apiKey', name: 'key', key: 'hush', in: 'query' };
  const error = await target
    .run(rest({ name: 'api', baseUrl, auth, resources: [{ name: 't', ...endpoint }] }))
    .catch((e) => e);
  expect(error.message).toContain(message);
  expect(error.message).not.toContain('hush');
});

test('retries wait as long as Retry-After asks', async () => {
  const failures = [{ raw: [503, {}] }, { raw: [429, { 'retry-after': '1.2' }] }];
  const [{ target }, { baseUrl, requests }] = [await loading(), await api((_, n) => failures[n - 1] ?? ITEMS)];
  const { tables } = await target.run(rest({ name: 'api', baseUrl, resources: [{ name: 't' }] }));
  expect(tables[0].rows).toBe(5);
  expect(requests[2].at - requests[1].at).toBeGreaterThanOrEqual(1190);
});

test.each([
  [{ type: 'bearer', token: 'hush' }, 'Bearer hush'],
  [{ type: 'basic', user: 'é', password: 'hush' }, `Basic ${Buffer.from('é:hush').toString('base64')}`],
  [{ type: 'apiKey', name: 'X-Key', key: 'hush' }, '"x-key":"hush"'],
  [{ type: 'apiKey', name: 'key', key: 'hush', in: 'query' }, '"key":"hush"'],
])('%j goes to the configured origin alone', async (auth, sent) => {
  const other = await api(() => ITEMS);
  const own = await api(({ path }) => ({
    raw: path === '/moved' ? [302, { location: other.baseUrl }] : [200, { link: `<${other.baseUrl}>; rel=next` }, []],
  }));
  const resources = [{ name: 'moved' }, { name: 'linked' }];
  await (await loading()).target.run(
    rest({ name: 'api', baseUrl: own.baseUrl, auth, headers: { 'X-Team': 'hush' }, resources }),
  );
  expect(other.requests).toHaveLength(2);
  expect(JSON.stringify(own.requests)).toContain(sent);
  expect(JSON.stringify(other.requests)).not.toMatch(/hush|authorization/);
});

test('an expired OAuth token is renewed', async () => {
  const { baseUrl, requests } = await api(({ path, headers }, n) => {
    if (path === '/token') return { access_token: `t${n}` };
    return headers.authorization === 'Bearer t3' ? ITEMS : { raw: [401, {}] };
  });
  const auth = { type: 'oauth2', tokenUrl: `${baseUrl}/token`, clientId: 'me', clientSecret: 'a&b' };
  const { tables } = await (await loading()).target.run(
    rest({ name: 'api', baseUrl, auth, resources: [{ name: 't' }] }),
  );
  expect([tables[0].rows, requests[0].body]).toEqual([
    5,
    'grant_type=client_credentials&client_id=me&client_secret=a%26b',
  ]);
});

test('quinzee load --rest calls a child endpoint for each new record', async () => {
  const issues = [{ key: 'a/b', at: 1 }];
  const { baseUrl, requests } = await api(({ path }) => (path === '/issues' ? issues : [{ text: path }]));
  const resources = [
    { name: 'issues', params: { q: 'at >= {since}' }, incremental: { cursor: 'at' } },
    { name: 'notes', parent: 'issues', path: 'issues/{key}/notes', fromParent: ['key'] },
  ];
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'api.json'), JSON.stringify({ name: 'api', baseUrl: `\${API}`, resources }));
  const load = () => quinzee(['load', '--rest', 'api.json', '--data', 'w'], { cwd, env: { API: baseUrl } });
  expect((await load()).stdout).toMatch(/issues +1 row; new table\n +notes +1 row; new table/);
  issues.push({ key: 'c', at: 2 });
  await load();
  expect(requests.map(({ path, query }) => query.q ?? path)).toEqual([
    '/issues',
    '/issues/a%2Fb/notes',
    'at >= 1',
    '/issues/c/notes',
  ]);
  const { stdout } = await quinzee(
    ['sql', '--data', 'w', '--format', 'csv', '-q', 'SELECT _issues_key k FROM notes ORDER BY 1'],
    { cwd },
  );
  expect(stdout.trim().split(/\s+/)).toEqual(['K', 'a/b', 'c']);
});

test('the example loads inside a procedure, then the changes alone, then from a task', async () => {
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ['--import', 'tsx', 'examples/issue-tracker/main.ts'],
    { cwd: ROOT },
  );
  expect(stdout).toMatch(/issues +120 rows; new table\n +issues__fields__labels +240 rows; new table/);
  expect(stdout).toMatch(/issues +2 rows; added fields__story_points\n +issues__fields__labels +3 rows/);
  expect(stdout).toMatch(/APP-7\W+Done\W+5\W+2\W+APP-42\W+Open\W+8\W+1/);
});
