/** Installs each client in an environment of its own. After the first run, the tests need no network. */

import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { cached, environment } from '../support/python.js';

const JDBC = 'net.snowflake:snowflake-jdbc:4.4.1';
/** What a procedure imports from a stage. */
const WHEELS = ['dlt==1.20.0', 'jsonpath_ng==1.7.0'];

const run = promisify(execFile);
const folder = import.meta.dirname;
const requirementsOf = (client: string) =>
  readdirSync(join(folder, client))
    .filter((name) => name.endsWith('requirements.txt'))
    // The plain `requirements.txt` comes first, so that its environment supplies `python`.
    .sort((a, b) => a.length - b.length)
    .map((name) => join(folder, client, name));

export const CLIENTS = readdirSync(folder, { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && !/^[._]/.test(entry.name))
  .map(({ name }) => name);

const jdbcFolder = () =>
  cached(JDBC, (target) =>
    run('mvn', ['-B', '-q', 'dependency:copy', `-Dartifact=${JDBC}`, `-DoutputDirectory=${target}`]),
  );

const wheelFolder = () =>
  cached(WHEELS.join(' '), (target) =>
    run('python3', ['-m', 'pip', 'download', '--no-deps', '--dest', target, ...WHEELS]),
  );

/** The variables with which a client's commands are found. */
export async function variablesFor(client: string) {
  if (client === 'jdbc') return { CLASSPATH: join(await jdbcFolder(), '*') };
  const folders = await Promise.all(requirementsOf(client).map((file) => environment(file)));
  const PATH = [...folders, process.env.PATH].join(delimiter);
  return client === 'dlt' ? { PATH, WHEELS: await wheelFolder() } : { PATH };
}

export async function setup() {
  for (const client of CLIENTS) await variablesFor(client);
}
