/** External access, against servers that the test starts on loopback. */

import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { eitherWay, PYTHON, warehouse } from './support.js';

async function mock() {
  const requests: string[] = [];
  const server = createServer(async (request, response) => {
    requests.push(request.url);
    const location = new URL(request.url, 'http://mock').searchParams.get('to');
    response.writeHead(location ? 302 : 200, location ? { location } : {});
    response.end(`${request.method} ${request.headers['x-key']} ${await text(request)}`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address();
  return { requests, port, url: `http://127.0.0.1:${port}/` };
}

const HANDLERS = {
  Python: [
    PYTHON,
    `from urllib.request import Request, urlopen
def f(url): return urlopen(Request(url, 'é'.encode(), {'x-key': 'k'})).read().decode()`,
  ],
  JavaScript: ['LANGUAGE JAVASCRIPT', "return fetch(URL, {method: 'POST', headers: {'x-key': 'k'}, body: 'é'}).text()"],
};

eitherWay(() => {
  test.each(Object.entries(HANDLERS))('%s reaches only what its integration allows', async (_, [language, body]) => {
    const [allowed, other, { run, one }] = await Promise.all([mock(), mock(), warehouse()]);
    await run(
      `CREATE NETWORK RULE rule MODE = EGRESS TYPE = HOST_PORT VALUE_LIST = ('127.0.0.1:${allowed.port}')`,
      'CREATE EXTERNAL ACCESS INTEGRATION api ALLOWED_NETWORK_RULES = (rule) ENABLED = TRUE',
      `CREATE FUNCTION open(url VARCHAR) RETURNS VARCHAR ${language} EXTERNAL_ACCESS_INTEGRATIONS = (api) AS $$${body}$$`,
      `CREATE FUNCTION shut(url VARCHAR) RETURNS VARCHAR ${language} AS $$${body}$$`,
    );
    expect(await one(`SELECT open('${allowed.url}')`)).toBe('POST k é');
    const refusal = `No external access integration allows 127.0.0.1:${other.port}`;
    await expect(one(`SELECT open('${other.url}')`)).rejects.toThrow(refusal);
    await expect(one(`SELECT open('${allowed.url}?to=${other.url}')`)).rejects.toThrow(refusal);
    await expect(one(`SELECT shut('${other.url}')`)).rejects.toThrow(/unreachable|refused|fetch is not defined/);
    await run(`ALTER NETWORK RULE rule SET VALUE_LIST = ('0.0.0.0:${other.port}')`);
    await expect(one(`SELECT open('${other.url}')`)).rejects.toThrow('a private address must be named');
    expect([allowed.requests.length, other.requests]).toEqual([2, []]);
  });
});

test('a JavaScript procedure that can fetch may be asynchronous', async () => {
  const [{ port, url }, { run, one }] = await Promise.all([mock(), warehouse()]);
  await run(
    `CREATE NETWORK RULE rule MODE = EGRESS TYPE = HOST_PORT VALUE_LIST = ('127.0.0.1:${port}')`,
    'CREATE EXTERNAL ACCESS INTEGRATION api ALLOWED_NETWORK_RULES = (rule) ENABLED = TRUE',
    `CREATE PROCEDURE p() RETURNS VARCHAR LANGUAGE JAVASCRIPT EXTERNAL_ACCESS_INTEGRATIONS = (api) AS
     $$return (async () => (await fetch('${url}?to=/moved')).url)()$$`,
  );
  expect(await one('CALL p()')).toBe(`${url}moved`);
});
