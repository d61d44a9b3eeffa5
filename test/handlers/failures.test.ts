/** A handler that misbehaves fails its own statement, and the warehouse goes on. */

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ROOT } from '../support/cli.js';
import { eitherWay, PYTHON, warehouse } from './support.js';

const python = (statement: string) =>
  `${PYTHON} AS $$import ctypes, os, sys\ndef f(x):\n    if x: ${statement}\n    return 1$$`;
const javascript = (statement: string) => `LANGUAGE JAVASCRIPT AS $$if (X) { ${statement} } return 1;$$`;

const LOOPS = [python('any(iter(int, 1))'), javascript('for (;;);')];

eitherWay(() => {
  test.each([
    ['raises', python('1 / 0'), /File "_udf_code.py", line 3, in f\n {4}if x: 1 \/ 0.*ZeroDivisionError/s],
    ['returns the wrong type', python('return []'), /not a valid FLOAT/],
    ['calls exit', python('sys.exit(3)'), /SystemExit: 3/],
    ['ends its process', python('os._exit(3)'), /exited with status 3/],
    ['crashes', python('ctypes.string_at(0)'), /was ended by SIGSEGV/],
    ['eats memory in Python', python('bytearray(2 ** 30)'), /MemoryError/],
    [
      'eats memory in JavaScript',
      javascript('for (const all = []; ; ) all.push(Array(1e6).fill(0));'),
      /out of memory/,
    ],
    ['recurses without end', javascript('F(1);'), /Maximum call stack size/],
    ['writes outside /tmp', python("os.makedirs('/var/quinzee-test')"), /\[Errno 30\] Read-only file system/],
  ])('a handler that %s fails alone', async (_, body, error) => {
    vi.stubEnv('QUINZEE_HANDLER_MEMORY_MB', '256');
    const { run, one } = await warehouse();
    await run(`CREATE FUNCTION f(x FLOAT) RETURNS FLOAT ${body}`);
    await expect(one('SELECT f(1)')).rejects.toThrow(error);
    expect(await one('SELECT f(0)')).toBe('1');
  });

  test.each(LOOPS)('an endless handler holds up no one, and can be cancelled (%#)', async (body) => {
    const { run, one, connect } = await warehouse();
    await run(
      `CREATE FUNCTION f(x FLOAT) RETURNS FLOAT ${body}`,
      `CREATE PROCEDURE p() RETURNS FLOAT ${LOOPS[1].replace('X', 'true')}`,
    );
    for (const statement of ['SELECT f(1)', 'CALL p()']) {
      const controller = new AbortController();
      const endless = one(statement, { signal: controller.signal });
      await setTimeout(100);
      expect(await connect().one('SELECT f(0)')).toBe('1');
      controller.abort();
      await expect(endless).rejects.toThrow('canceled');
    }
  });

  test('each statement has an empty /tmp and none of the environment', async () => {
    vi.stubEnv('QUINZEE_TEST_SECRET', 'x');
    const { run, one } = await warehouse();
    await run(`CREATE FUNCTION f() RETURNS VARCHAR ${PYTHON} AS $$
import os, tempfile
def f():
    # A project that lies under /tmp has its read-only folders mounted there.
    before = [name for name in os.listdir(tempfile.gettempdir()) if not '${ROOT}'.startswith(f'/tmp/{name}')]
    tempfile.mkdtemp()
    return before, 'QUINZEE_TEST_SECRET' in os.environ$$`);
    expect([await one('SELECT f()'), await one('SELECT f()')]).toEqual(['([], False)', '([], False)']);
  });

  test.runIf(process.platform === 'linux').each(LOOPS)(
    'a busy worker ends when its server is killed (%#)',
    async (body) => {
      const script = `CREATE FUNCTION f(x FLOAT) RETURNS FLOAT ${body}; SELECT f(0) AS ready; SELECT f(1)`;
      const server = spawn(process.execPath, [join(ROOT, 'bin/quinzee.cjs'), 'sql', '-q', script]);
      onTestFinished(() => void server.kill());
      for (let output = ''; !output.includes('READY'); ) output += await once(server.stdout, 'data');
      await setTimeout(200);
      const workers = descendants(server.pid);
      expect(workers).not.toEqual([]);
      server.kill('SIGKILL');
      await vi.waitFor(() => expect(workers.filter(isRunning)).toEqual([]), 10_000);
    },
  );
});

function descendants(pid) {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
  return children.flatMap((child) => [child, ...descendants(child)]);
}

const isRunning = (pid) => existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));

test('a missing Python says what to install', async () => {
  const { run } = await warehouse({ exactPython: true });
  const create = `CREATE FUNCTION f() RETURNS INT ${PYTHON.replace('3.11', '3.15')} AS 'def f(): pass'`;
  await expect(run(create)).rejects.toThrow('needs Python 3.15, which is not installed');
});
