import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { quinzee, scratchFolder, start } from '../support/cli.js';
import { INSTALL_TIMEOUT, python } from '../support/python.js';

beforeAll(python, INSTALL_TIMEOUT);

const exec = (command, options = {}) => quinzee(['exec', '--', ...command], options);

test("the command's input, output and exit code pass through, and nothing is left behind", async () => {
  const { stdout, status } = await exec(['sh', '-c', 'cat; echo $SNOWFLAKE_HOME $SNOWFLAKE_PORT; exit 7'], {
    input: 'in ',
  });
  const [input, home, port] = stdout.trim().split(' ');
  expect([input, status, existsSync(home)]).toEqual(['in', 7, false]);
  await expect(fetch(`http://127.0.0.1:${Number(port)}/health`)).rejects.toThrow('fetch failed');
  expect(await exec(['no-such-program'])).toMatchObject({
    status: 127,
    stderr: 'no-such-program: command not found\n',
  });
});

test('a signal reaches the command', async () => {
  const child = start(['exec', '--', 'sh', '-c', 'echo ready; exec sleep 60']);
  await once(child.stdout, 'data');
  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([143, null]);
});

test('a failing --init stops the command from running', async () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'init.sql'), 'select nope');
  const { status, stdout, stderr } = await quinzee(['exec', '--init', 'init.sql', '--', 'echo', 'ran'], { cwd });
  expect([status, stdout, stderr]).toEqual([1, '', expect.stringContaining('init.sql:1:8')]);
});

test('named connections keep their context and lose their secrets', async () => {
  const home = scratchFolder();
  const saved = '[prod]\nhost = "127.0.0.1"\nport = 1\npassword = "hush"\nrole = "SYSADMIN"\n';
  writeFileSync(join(home, 'connections.toml'), saved);
  const env = { SNOWFLAKE_HOME: home, SNOWFLAKE_TOKEN: 'hush', SNOWFLAKE_CONNECTIONS_PROD_PASSWORD: 'hush' };
  const script = `env; cat $SNOWFLAKE_HOME/*; node bin/quinzee.cjs sql --connection prod -q "select current_role() || '!'"`;
  const { stdout } = await exec(['sh', '-c', script], { env });
  expect(stdout).toContain('SYSADMIN!');
  expect(stdout).not.toContain('hush');
});

test("Python's connections come here whatever they name", async () => {
  const args = ['-B', '-m', 'pytest', '-q', '--tb=short', '-p', 'no:cacheprovider', 'test/cli/test_routing.py'];
  const { stdout, status } = await exec([await python(), ...args]);
  expect(status, stdout).toBe(0);
});
