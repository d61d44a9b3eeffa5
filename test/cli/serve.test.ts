import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { quinzee, scratchFolder, start } from '../support/cli.js';
import { INSTALL_TIMEOUT, python, runPython } from '../support/python.js';

beforeAll(python, INSTALL_TIMEOUT);

async function serve(...args) {
  const child = start(['serve', '--port', '0', '--password', 'pw', ...args]);
  onTestFinished(() => void child.kill());
  const [banner] = await once(child.stdout, 'data');
  return { child, url: new URL(/http\S+/.exec(banner)[0]) };
}

const connection = ({ protocol, port }) => `import snowflake.connector
cursor = snowflake.connector.connect(host="127.0.0.1", port=${port}, protocol="${protocol.slice(0, -1)}", account="a",
    user="admin", password="pw", disable_ocsp_checks=True).cursor()
`;

test('with a certificate, results and their chunks travel over TLS', async () => {
  const folder = scratchFolder();
  const [cert, key] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', [...request.split(' '), '-out', cert, '-keyout', key], { stdio: 'ignore' });
  const { url } = await serve('--tls-cert', cert, '--tls-key', key);
  const query =
    'print(len(cursor.execute("select uuid_string() from table(generator(rowcount => 50000))").fetchall()))';
  expect(url.protocol).toBe('https:');
  expect(await runPython(['-c', connection(url) + query], { REQUESTS_CA_BUNDLE: cert })).toBe('50000\n');
  expect((await quinzee(['serve', '--tls-cert', cert])).stderr).toContain('go together');
  expect((await quinzee(['serve', '--tls-cert', key, '--tls-key', cert])).stderr).toContain('matching pair');
});

test('SIGTERM cancels statements, keeps what was committed and exits with 0', async () => {
  const dir = scratchFolder();
  const { child, url } = await serve('--data', dir);
  const work = `cursor.execute("create table t as select 1 n"); cursor.execute("begin"); cursor.execute("delete from t")
cursor.execute_async("select system$wait(600)"); import os; os._exit(0)`;
  await runPython(['-c', connection(url) + work]);
  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([0, null]);
  expect((await quinzee(['sql', '--data', dir, '--format', 'csv', '-q', 'select n from t'])).stdout).toMatch(
    /^N\s+1\s*$/,
  );
});
