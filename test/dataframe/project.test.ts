/** `quinzee init`, `types`, `deploy` and `--connection`, and the ways to log in. */

import { execFile } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { appendFileSync, chmodSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { connect } from '../../src/index.js';
import { quinzee, ROOT, scratchFolder } from '../support/cli.js';
import { served, valuesOf } from './sessions.js';

const server = await served();
const admin = await connect(server.options);
afterAll(() => admin.close().then(server.close));
afterEach(() => vi.unstubAllEnvs());

function snowflakeHome(name) {
  const home = scratchFolder();
  const settings = Object.entries(server.options).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
  writeFileSync(join(home, 'connections.toml'), `\uFEFF[${name}]\r\n${settings.join('\r\n')}`, { mode: 0o600 });
  return home;
}

async function project() {
  const cwd = scratchFolder();
  expect((await quinzee(['init'], { cwd })).status).toBe(0);
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/quinzee'));
  symlinkSync(join(ROOT, 'node_modules/@types'), join(cwd, 'node_modules/@types'));
  const env = { SNOWFLAKE_HOME: snowflakeHome('dev') };
  return { cwd, run: (...args) => quinzee(args, { cwd, env }) };
}

async function userOf(options) {
  await using session = await connect(options);
  return (await valuesOf(session.sql('select current_user()')))[0][0];
}

test('settings come from variables or connections.toml', async () => {
  const home = snowflakeHome('default');
  vi.stubEnv('SNOWFLAKE_HOME', home);
  expect(await userOf()).toBe('ADMIN');
  await expect(userOf({ connectionName: 'prod' })).rejects.toThrow("no connection 'prod'. It has: default.");
  await expect(userOf({ password: 'wrong' })).rejects.toThrow('Incorrect username or password');
  chmodSync(join(home, 'connections.toml'), 0o666);
  await expect(userOf()).rejects.toThrow('chmod 600');
  for (const [key, value] of Object.entries(server.options))
    vi.stubEnv(`SNOWFLAKE_${key.toUpperCase()}`, String(value));
  expect(await userOf()).toBe('ADMIN');
  await expect(userOf({ ...server.options, password: undefined })).rejects.toThrow('password must be specified');
});

test('a key pair or a token logs in', async () => {
  const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const key = publicKey.export({ type: 'spki', format: 'der' }).toString('base64');
  await admin.sql(`create user robot rsa_public_key = '${key}'`).collect();
  const robot = { ...server.options, user: 'robot', password: undefined };
  const pem = privateKey.export({ type: 'pkcs8', format: 'pem', cipher: 'aes-256-cbc', passphrase: 'x' });
  expect(await userOf({ ...robot, privateKey: pem, privateKeyPass: 'x' })).toBe('ROBOT');
  const { token_secret } = await admin.sql('alter user robot add programmatic access token t').first();
  expect(await userOf({ ...robot, token: token_secret })).toBe('ROBOT');
});

test('a new project passes its own test, with types from its schema', async () => {
  const { cwd, run } = await project();
  const tool = (name, ...args) => promisify(execFile)(join(ROOT, 'node_modules/.bin', name), args, { cwd });
  expect((await tool('tsx', '--test', 'test/index.test.ts')).stdout).toMatch(/pass 1/);
  expect((await run('init')).stderr).toContain('already has package.json');
  await run('types', '--init', 'schema.sql', '--out', 'src/tables.d.ts');
  await promisify(execFile)('npx', ['tsc', '--noCheck'], { cwd: ROOT });
  appendFileSync(
    join(cwd, 'src/index.ts'),
    "sproc({ returns: 'string' }, (s) => s.table('public.orders').select('regoin').toSql());",
  );
  const { stdout } = await tool('tsc', '--pretty', 'false').catch((error) => error);
  expect(stdout.match(/error TS.*/g)).toEqual([expect.stringContaining('regoin')]);
});

test('deploy creates what has changed, and keeps grants', async () => {
  const { cwd, run } = await project();
  const deploy = async (...args) => {
    const { stdout, stderr } = await run('deploy', '--connection', 'dev', ...args);
    return stdout + stderr;
  };
  const edit = (from, to) =>
    writeFileSync(join(cwd, 'src/index.ts'), readFileSync(join(cwd, 'src/index.ts'), 'utf8').replace(from, to));
  expect(await deploy('--dry-run')).toMatch(
    /^CREATE OR REPLACE FUNCTION TIER\(TOTAL FLOAT\) COPY GRANTS\n.*ALTER TASK NIGHTLY RESUME;/s,
  );
  expect(await admin.sql('show user functions').count()).toBe(0);
  expect((await deploy()).match(/^deployed/gm)).toHaveLength(4);
  await run('run', '--connection', 'dev', 'schema.sql');
  const script =
    "insert into orders values (1, 'n', 50); grant usage on function tier(float) to role public; call summarise()";
  expect((await run('sql', '--connection', 'dev', '--format', 'json', '-q', script)).stdout).toBe('{"SUMMARISE":1}\n');
  expect(await deploy()).toBe(
    'unchanged  FUNCTION TIER(FLOAT)\nunchanged  PROCEDURE SUMMARISE()\nunchanged  TASK NIGHTLY\n',
  );

  edit('1000', '10');
  edit(/$/, "export const report = task({ name: 'report', after: [nightly] }, 'select 1;');");
  expect(await deploy()).toMatch(/deployed +FUNCTION TIER.*\nunchanged +PROCEDURE/);
  expect(await valuesOf(admin.sql('select tier(50)'))).toEqual([['large']]);
  expect((await valuesOf(admin.sql('show grants on function tier(float)').select('"grantee_name"'))).flat()).toContain(
    'PUBLIC',
  );
  expect((await valuesOf(admin.sql('show tasks').select('"state"'))).flat()).toEqual(['started', 'started']);
  await admin.sql('alter task nightly suspend').collect();

  edit("returns: 'integer'", "returns: 'integer', externalAccessIntegrations: ['web']");
  expect(await deploy()).toContain('no network access');
});
