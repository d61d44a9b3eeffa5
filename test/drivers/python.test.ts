/** Runs each file in `python/`, which use Snowflake's Python connector, against a server of its own. */

import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { INSTALL_TIMEOUT, python, runPython } from '../support/python.js';
import { PASSWORD, serve, USER } from '../support/server.js';

const folder = fileURLToPath(new URL('python/', import.meta.url));

beforeAll(python, INSTALL_TIMEOUT);

test.each(readdirSync(folder).filter((name) => name.startsWith('test_')))('%s', async (name) => {
  const { port, close } = await serve({ holdMillis: 200 });
  onTestFinished(close);
  const env = { QUINZEE_PORT: String(port), QUINZEE_USER: USER, QUINZEE_PASSWORD: PASSWORD };
  const args = ['-B', '-m', 'pytest', '-q', '--tb=short', '-p', 'no:cacheprovider', folder + name];
  expect(await runPython(args, env)).toMatch(/\d+ passed/);
});
