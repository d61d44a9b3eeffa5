/** Runs each client's own tests, and its recipe in the manual, under `quinzee exec`. */

import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, expect, test } from 'vitest';
import { ROOT } from '../support/cli.js';
import { PASSWORD, serve, USER } from '../support/server.js';
import { variablesFor } from './install.js';

const PYTEST = 'python -m pytest -q --tb=short -p no:cacheprovider';

/** Version 5 keeps the schema that it asked for, leaves timeouts to the server, and binds no offset. */
const COMMON_TO_4_AND_5 = 'not (context_follows_use or client_timeout or bound_offset)';

/** Each recipe's heading, and the client in whose environment it runs. */
const RECIPES = {
  pytest: 'connector5',
  Vitest: 'connector5',
  Snowpark: 'snowpark',
  SQLAlchemy: 'sqlalchemy',
  dbt: 'dbt',
  dlt: 'dlt',
  snow: 'snow',
  'tap-snowflake': 'singer',
  JDBC: 'jdbc',
  Node: 'connector5',
  'SQL API': 'dlt',
};

// Commands run below this folder, in which Quinzee is installed as in a user's project.
const project = mkdtempSync(join(tmpdir(), 'quinzee-clients-'));
afterAll(() => rmSync(project, { recursive: true, force: true }));
const modules = join(project, 'node_modules');
mkdirSync(join(modules, '.bin'), { recursive: true });
symlinkSync(ROOT, join(modules, 'quinzee'));
symlinkSync(join(ROOT, 'bin/quinzee.cjs'), join(modules, '.bin/quinzee'));
for (const name of ['vitest', 'snowflake-sdk']) symlinkSync(join(ROOT, 'node_modules', name), join(modules, name));

const newFolder = () => mkdtempSync(join(project, 'run-'));

async function shell(client, script, { cwd = newFolder(), env = {} } = {}) {
  const variables = { ...process.env, ...(await variablesFor(client)), ...env, ROOT, NO_COLOR: '1' };
  const PATH = [join(modules, '.bin'), variables.PATH, join(ROOT, 'node_modules/.bin')].join(delimiter);
  const options = { cwd, env: { ...variables, PATH, DLT_DATA_DIR: cwd } };
  const { stdout } = await promisify(execFile)('sh', ['-ec', script], options).catch((error) => {
    throw new Error(`${error.stdout}${error.message}`);
  });
  return stdout;
}

// The slowest start first, so that both cores stay busy to the end.
test.concurrent.each(['dlt', 'dbt', 'snowpark', 'snow', 'singer', 'meltano', 'sqlalchemy', 'connector5'])(
  '%s',
  async (client) => {
    expect(await shell(client, `quinzee exec -- ${PYTEST} "$ROOT/test/clients/${client}"`)).toMatch(/\d+ passed/);
  },
);

test.concurrent('jdbc', async () => {
  expect(await shell('jdbc', 'quinzee exec -- java "$ROOT/test/clients/jdbc/JdbcCheck.java"')).toBe('');
});

test.concurrent('connector5, on the tests of version 4', async ({ onTestFinished }) => {
  const { port, close } = await serve({ holdMillis: 200 });
  onTestFinished(close);
  const env = { QUINZEE_PORT: String(port), QUINZEE_USER: USER, QUINZEE_PASSWORD: PASSWORD };
  expect(await shell('connector5', `${PYTEST} "$ROOT/test/drivers/python" -k "${COMMON_TO_4_AND_5}"`, { env })).toMatch(
    /\d+ passed/,
  );
});

const recipes = readFileSync(join(ROOT, 'docs/clients.md'), 'utf8')
  .split(/^(?=##+ )/m)
  .filter((section) => section.startsWith('### '))
  .map((section) => [section.slice(4, section.indexOf('\n')), section]);

test.concurrent.each(recipes)('the recipe for %s', async (heading, section) => {
  const cwd = newFolder();
  for (const [, text, name] of section.matchAll(/^```\w+\n((?:#|--|\/\/) (\S+)\n.*?)^```$/gms)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text);
  }
  const [, script] = /^```sh\n(.*?)^```$/ms.exec(section);
  const output = await shell(RECIPES[heading], script, { cwd });
  const promised = [...script.matchAll(/ {2}# (.+)/g)].map((match) => match[1]);
  expect(promised).not.toEqual([]);
  for (const text of promised) expect(output).toContain(text);
});
