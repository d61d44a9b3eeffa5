/** Whose code runs, and beside whose. */

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { hasSandbox } from '../../src/handlers/sandbox.js';
import { scratchFolder } from '../support/cli.js';
import { DEVELOPER, PYTHON, warehouse, withSandbox } from './support.js';

const FUNCTION = "FUNCTION f() RETURNS FLOAT LANGUAGE JAVASCRIPT AS 'return 1'";
const REFUSAL = 'only code that a user with ACCOUNTADMIN has created may run';

describe.runIf(hasSandbox())('in the sandbox', () => {
  test("no two owners share a process, and a caller does not see the owner's log", async () => {
    const { run, one, connect } = await warehouse();
    const counter = (name: string) => `CREATE FUNCTION ${name}() RETURNS INT ${PYTHON} AS $$
import sys
def f():
    print('private')
    sys.calls = getattr(sys, 'calls', 0) + 1
    return sys.calls$$`;
    await run(...DEVELOPER, counter('ours'), counter('also_ours'), 'GRANT USAGE ON FUNCTION ours() TO ROLE dev');
    const dev = connect({ user: 'DEV' });
    await dev.run(counter('theirs'));
    expect([await dev.one('SELECT ours()'), await dev.one('SELECT theirs()'), await one('SELECT also_ours()')]).toEqual(
      ['1', '1', '2'],
    );
    expect(await dev.rows('SELECT source FROM TABLE(QUERY_LOG())')).toEqual(['THEIRS']);
  });

  test("a handler does not see the warehouse's folder", async () => {
    const dir = scratchFolder();
    const { run, one } = await warehouse({ dir });
    await run(`CREATE FUNCTION f(path VARCHAR) RETURNS BOOLEAN ${PYTHON} AS 'from os.path import exists as f'`);
    expect(await one(`SELECT f('${dir}'), f('/usr')`)).toBe('false|true');
  });
});

describe('without a sandbox', () => {
  withSandbox('off');

  test("another user's code does not run, whoever comes to own or alter it", async () => {
    const { run, one, connect } = await warehouse();
    await run(...DEVELOPER);
    const dev = connect({ user: 'DEV' });
    await expect(dev.run(`CREATE FUNCTION g() RETURNS INT ${PYTHON} AS 'def f(): pass'`)).rejects.toThrow(REFUSAL);
    await expect(dev.run(`CREATE ${FUNCTION}`)).rejects.toThrow(REFUSAL);
    await expect(
      dev.run("WITH p AS PROCEDURE() RETURNS FLOAT LANGUAGE JAVASCRIPT AS 'return 1' CALL p()"),
    ).rejects.toThrow(REFUSAL);
    await run(`CREATE ${FUNCTION}`, 'GRANT OWNERSHIP ON FUNCTION f() TO ROLE dev');
    expect(await dev.one('SELECT f()')).toBe('1');
    await expect(dev.run(`CREATE OR ALTER ${FUNCTION.replace('1', '2')}`)).rejects.toThrow(REFUSAL);
    await dev.run(
      `CREATE PROCEDURE lure() RETURNS INT EXECUTE AS CALLER AS $$BEGIN CREATE OR REPLACE ${FUNCTION}; END$$`,
    );
    await run(
      'GRANT OWNERSHIP ON PROCEDURE lure() TO ROLE accountadmin',
      "ALTER PROCEDURE lure() SET COMMENT = 'mine'",
    );
    await run('GRANT OWNERSHIP ON FUNCTION f() TO ROLE accountadmin');
    await expect(one('CALL lure()')).rejects.toThrow(REFUSAL);
  });

  test('a warehouse that is served beyond loopback runs none unless told to', async () => {
    for (const allowUnconfined of [false, true]) {
      const { instance, run, one } = await warehouse({ allowUnconfined });
      await run(`CREATE ${FUNCTION}`);
      instance.services.workers.isExposed = true;
      expect(await one('SELECT f()').catch(String)).toMatch(allowUnconfined ? /^1$/ : '--allow-unconfined');
    }
  });

  test('an import that has changed since creation is refused', async () => {
    const { connect } = await warehouse();
    const { run, one } = connect({ localFiles: true });
    const file = join(scratchFolder(), 'helper.py');
    const put = (value: number) => {
      writeFileSync(file, `def f(): return ${value}`);
      return run(`PUT file://${file} @code AUTO_COMPRESS = FALSE OVERWRITE = TRUE`);
    };
    await run('CREATE STAGE code');
    await put(1);
    await run(`CREATE FUNCTION f() RETURNS INT ${PYTHON} IMPORTS = ('@code/helper.py') AS 'from helper import f'`);
    await put(2);
    await expect(one('SELECT f()')).rejects.toThrow('@code/helper.py has changed');
  });
});
