import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { connect as dial } from 'node:net';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, scratchFolder } from '../support/cli.js';
import { QUERY, serveApart } from '../support/wire.js';

const noise = (count) => `SELECT SEQ4() AS n, UUID_STRING() AS s FROM TABLE(GENERATOR(ROWCOUNT => ${count}))`;

test('a query larger than the memory limit spills to disk', async () => {
  const dir = scratchFolder();
  const { rows } = await (await serveApart(['--data', dir], { env: { QUINZEE_MEMORY_MB: '200' } })).connect();
  let spilled = false;
  const watcher = setInterval(() => {
    spilled ||= readdirSync(dir).some((name) => name.startsWith('spill'));
  }, 20);
  const distinct = await rows(`SELECT COUNT(*) FROM (SELECT s, MAX(n) FROM (${noise(8_000_000)}) GROUP BY s)`);
  clearInterval(watcher);
  expect({ distinct, spilled }).toEqual({ distinct: ['8000000'], spilled: true });
});

test.each([
  ['in its log', 20_000],
  ['in its file', 400_000],
])('a full disk fails a write %s clearly, and loses nothing', async (_, count) => {
  const [disk, copy] = [scratchFolder(), scratchFolder()];
  // The server gets a small disk in a mount namespace of its own, which needs no privilege on Linux.
  const mounted = 'mount -t tmpfs -o size=48m small "$0" && exec "$@"';
  const launch = (args) =>
    spawn('unshare', ['-rm', 'sh', '-c', mounted, disk, process.execPath, join(ROOT, 'bin/quinzee.cjs'), ...args]);
  const { child, connect } = await serveApart(['--data', join(disk, 'data')], { launch });
  const seen = `/proc/${child.pid}/root${disk}`;
  const { rows } = await connect();
  await rows(`CREATE TABLE t AS ${noise(1000)}`);
  const { bavail, bsize } = statfsSync(seen);
  writeFileSync(join(seen, 'ballast'), Buffer.alloc(bavail * bsize - 100_000));

  await expect(rows(`INSERT INTO t ${noise(count)}`)).rejects.toThrow('the disk is full');
  expect(await rows('SELECT COUNT(*) FROM t')).toEqual(['1000']);
  rmSync(join(seen, 'ballast'));
  await rows(`INSERT INTO t ${noise(5)}`);

  child.kill('SIGSTOP');
  cpSync(join(seen, 'data'), copy, { recursive: true });
  expect(await (await (await serveApart(['--data', copy])).connect()).rows('SELECT COUNT(*) FROM t')).toEqual(['1005']);
});

test('a client that vanishes in mid-request or mid-result harms nothing, its own session included', async () => {
  const { port, connect } = await serveApart([]);
  const { token, query, rows } = await connect();
  await rows('CREATE TABLE t (n INT)');
  const vanish = async (head, body = '', awaitsReply = true) => {
    const socket = dial(port, '127.0.0.1');
    await new Promise((resolve) => socket.write(`${head}\r\nHost: 127.0.0.1\r\n\r\n${body}`, resolve));
    if (awaitsReply) await once(socket, 'data');
    socket.resetAndDestroy();
  };
  const post = `POST ${QUERY} HTTP/1.1\r\nAuthorization: Snowflake Token="${token}"\r\nContent-Length: 200`;
  await vanish(post, JSON.stringify({ sqlText: 'INSERT INTO t VALUES (1)' }), false);

  const { chunks, chunkHeaders } = (await query(noise(1_000_000))).data;
  const { url, rowCount } = chunks.at(-2);
  const headers = Object.entries(chunkHeaders).map(([name, value]) => `\r\n${name}: ${value}`);
  await vanish(`GET ${new URL(url).pathname} HTTP/1.1${headers.join('')}`);
  expect(JSON.parse(`[${await (await fetch(url, { headers: chunkHeaders })).text()}]`)).toHaveLength(rowCount);
  expect(await rows('SELECT COUNT(*) FROM t')).toEqual(['0']);
});
