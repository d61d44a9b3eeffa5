import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { quinzee, scratchFolder, start } from '../support/cli.js';

const jsonLines = (text) => text.trim().split('\n').map(JSON.parse);

test('the tour runs, and its failed refund leaves no trace', async () => {
  const { stdout, status } = await quinzee(['run', 'examples/tour.sql', '--format', 'json']);
  expect(status).toBe(0);
  const rows = jsonLines(stdout);
  expect(rows).toContainEqual({ HOST: 'example.com', GROSS: 440.29 });
  expect(rows).toContainEqual({ REFUND: "rolled back: the refund is more than the order's total" });
  expect(rows).toContainEqual({ ID: 2, TOTAL: 35.5, REFUNDED: null });
});

test('a failing script shows where, exits 1, and keeps earlier commits', async () => {
  const cwd = scratchFolder();
  const script =
    'create table t (n int);\r\ninsert into t values (1); select n,\r\n\tnope from t;\r\ninsert into t values (2);';
  writeFileSync(join(cwd, 'job.sql'), `\uFEFF${script}`);
  const failed = await quinzee(['run', 'job.sql', '--data', 'data'], { cwd });
  expect(failed.status).toBe(1);
  expect(failed.stderr).toMatch(/^job\.sql:3:2: error 000904 \(42000\): .*\ninvalid identifier 'NOPE'\n/);
  expect(failed.stderr).toContain('3 |  nope from t;\n  |  ^');
  const later = await quinzee(['sql', '--data', 'data', '--format', 'csv', '-q', 'select * from t'], { cwd });
  expect(later.stdout).toBe('N\n1\n');
});

test('a file that is missing or not UTF-8 is named', async () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'wide.sql'), Buffer.from('\uFEFFselect 1', 'utf16le'));
  expect(await quinzee(['run', 'wide.sql'], { cwd })).toMatchObject({
    status: 1,
    stderr: 'wide.sql is not UTF-8 text. Save it as UTF-8.\n',
  });
  expect((await quinzee(['run', 'absent.sql'], { cwd })).stderr).toMatch(/^ENOENT.*absent\.sql'\n$/);
});

test('JSON and CSV keep every digit, and text stays text', async () => {
  const input = `select 99999999999999999999999999999999999999 as n, 0.1::float + 0.2 as f, '=1+1' as s, '' as e, null as z,
    '9999-12-31 23:59:59.999999999'::timestamp as t, '10:00'::time as c, {'k': [1.10]} as o, -5 as m`;
  expect((await quinzee(['sql', '--format', 'json'], { input })).stdout).toBe(
    '{"N":99999999999999999999999999999999999999,"F":0.30000000000000004,"S":"=1+1","E":"","Z":null,' +
      '"T":"9999-12-31T23:59:59.999999999","C":"10:00:00","O":{"k":[1.1]},"M":-5}\n',
  );
  expect((await quinzee(['sql', '--format', 'csv'], { input })).stdout).toBe(
    'N,F,S,E,Z,T,C,O,M\n99999999999999999999999999999999999999,0.30000000000000004,\'=1+1,"",,' +
      '9999-12-31T23:59:59.999999999,10:00:00,"{""k"":[1.1]}",-5\n',
  );
});

test('a table lines up wide characters and shows control characters as escapes', async () => {
  const { stdout } = await quinzee(['sql', '-q', "select '雪' as a, 1.5 as b union all select '\\x1b', 10"]);
  expect(stdout.split('\n').slice(3, 5)).toEqual(['│ 雪   │  1.5 │', '│ \\x1b │ 10.0 │']);
});

test('the server generates a password, refuses a wrong one, and holds its folder', async () => {
  const cwd = scratchFolder();
  const server = start(['serve', '--port', '0', '--data', 'data'], { cwd });
  onTestFinished(() => void server.kill());
  const [banner] = await once(server.stdout, 'data');
  const [, url, password] = /(http:\S+) .*password (\S+)\)/.exec(String(banner));
  const login = async (PASSWORD) => {
    const body = JSON.stringify({ data: { LOGIN_NAME: 'admin', PASSWORD } });
    return (await (await fetch(`${url}/session/v1/login-request`, { method: 'POST', body })).json()).success;
  };
  expect([await login('guess'), await login(password)]).toEqual([false, true]);
  const second = await quinzee(['sql', '--data', 'data', '-q', 'select 1'], { cwd });
  expect(second).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^The warehouse in .* is already open[^\n]*\n$/),
  });
  server.kill('SIGTERM');
  expect(await once(server, 'close')).toEqual([0, null]);
});
