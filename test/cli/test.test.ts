import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { quinzee, ROOT, scratchFolder, start } from '../support/cli.js';

function project(files) {
  const cwd = scratchFolder();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  return cwd;
}

test('the example is wholly covered, and less so without one of its tests', async () => {
  const cwd = scratchFolder();
  cpSync(join(ROOT, 'examples/archive'), cwd, { recursive: true });
  const run = () => quinzee(['test', '--setup', 'setup.sql', '--lcov', 'out/lcov.info'], { cwd });
  const whole = await run();
  expect(whole.stdout).toMatch(/5 passed, 0 failed\n$/);
  expect(whole.stderr).toMatch(/setup\.sql:8 SHELVE │ 13\/13 100% │ 5\/5 100%/);

  rmSync(join(cwd, 'tests/negative.golden'));
  expect((await run()).stderr).toMatch(/10\/13 76% │ 3\/5 60% +│ 14, 27, 28/);
  const source = readFileSync(join(cwd, 'setup.sql'), 'utf8').split('\n');
  expect(source[13]).toContain('RAISE negative');
  expect(readFileSync(join(cwd, 'out/lcov.info'), 'utf8')).toContain('\nDA:14,0\n');
});

test('exec covers the procedures that its command calls', async () => {
  const call = `const { connect } = await import('quinzee');
    const session = await connect({ database: 'depot' });
    await session.call('shelve', 1);
    await session.close();`;
  const command = [process.execPath, '--input-type=module', '-e', call];
  const { stderr, status } = await quinzee([
    'exec',
    '--init',
    'examples/archive/setup.sql',
    '--coverage',
    '--',
    ...command,
  ]);
  expect(status, stderr).toBe(0);
  expect(stderr).toContain('9/13 69%');
});

test('each file starts from the set-up, and a failure shows its rows', async () => {
  const cwd = project({
    'setup.sql': 'create table t as select 1 as n',
    'a.golden': '> insert into t values (2)\n> select n from t order by n\nN\n1\n3 <&>\n',
    'b.golden': '\uFEFF> select count(*) as c\r\n  from t\r\nC NUMBER(18,0)\r\n1\r\n',
  });
  const { stdout, status } = await quinzee(['test', '--setup', 'setup.sql', '--junit', 'junit.xml'], { cwd });
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /FAIL a\.golden\na\.golden:2: .*\n {2}N\n {2}1\n- 3 <&>\n\+ 2\n\nok {3}b\.golden\n1 passed, 1 failed/s,
  );
  const read = 'import sys, xml.etree.ElementTree as t; print(t.parse("junit.xml").find(".//failure").text)';
  expect(execFileSync('python3', ['-c', read], { cwd, encoding: 'utf8' })).toContain('- 3 <&>');
});

test('--update writes only what is wrong or missing', async () => {
  const cwd = project({ 'a.golden': '# Kept.\n> select 1 as n\nN\n1\n\n> select 2 as n\n> select x\nerror 000904\n' });
  expect((await quinzee(['test', '--update'], { cwd })).status).toBe(0);
  expect(readFileSync(join(cwd, 'a.golden'), 'utf8')).toBe(
    '# Kept.\n> select 1 as n\nN\n1\n\n> select 2 as n\nN NUMBER(1,0)\n2\n> select x\nerror 000904\n',
  );
});

test('a malformed file names its line, and a wrong error does not pass', async () => {
  const cwd = project({
    'a.golden': '> select 1 as n\nN\n1\n\nselect 2\n',
    'b.golden': '# Time.\n@clock soon\n> select 1\n',
    'c.golden': '@role nobody\n> select 1\n',
    'd.golden': '> select x\nerror 002003\n> select 1\nerror\n',
  });
  const { stdout } = await quinzee(['test'], { cwd });
  for (const place of ['a.golden:5: expected', 'b.golden:2: write', 'c.golden:1: ', 'd.golden:1: ', 'd.golden:3: ']) {
    expect(stdout).toContain(place);
  }
});

test('--watch runs again when a file changes', async () => {
  const cwd = project({ 'a.golden': '> select 1 as n\nN\n2\n' });
  const child = start(['test', '--watch'], { cwd });
  onTestFinished(() => void child.kill());
  let output = '';
  child.stdout.on('data', (text) => {
    output += text;
  });
  await vi.waitFor(() => expect(output).toContain('0 passed, 1 failed'), 30_000);
  writeFileSync(join(cwd, 'a.golden'), '> select 1 as n\nN\n1\n');
  await vi.waitFor(() => expect(output).toContain('1 passed, 0 failed'), 30_000);
});
