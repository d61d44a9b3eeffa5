/** Opens a warehouse whose Python procedures can reach it, with short ways to run statements. */

import { afterAll, beforeAll, describe, vi } from 'vitest';
import { servingProcedures } from '../../src/server/procedure-protocol.js';
import type { InstanceOptions } from '../../src/warehouse/instance.js';
import { lines, open, runAll } from '../warehouse/support.js';

export const PYTHON = "LANGUAGE PYTHON RUNTIME_VERSION = '3.11' HANDLER = 'f'";

/** Long enough for a first installation of packages. */
export const INSTALLING = { timeout: 600_000 };

export async function warehouse(options?: InstanceOptions) {
  const instance = servingProcedures(await open(options));
  const connect = (settings?) => {
    const session = instance.connect(settings);
    return {
      session,
      run: (...statements: string[]) => runAll(session, ...statements),
      rows: (text: string) => lines(session, text),
      one: async (text: string, statementOptions?) => (await lines(session, text, statementOptions))[0],
    };
  };
  return { instance, connect, ...connect() };
}

/** Makes the user DEV, whose role may create routines in MAIN.PUBLIC. */
export const DEVELOPER = [
  'CREATE ROLE dev',
  'CREATE USER dev DEFAULT_ROLE = dev DEFAULT_NAMESPACE = main.public',
  'GRANT ROLE dev TO USER dev',
  'GRANT USAGE ON DATABASE main TO ROLE dev',
  'GRANT ALL ON SCHEMA public TO ROLE dev',
];

export function withSandbox(setting: 'on' | 'off') {
  beforeAll(() => void vi.stubEnv('QUINZEE_SANDBOX', setting));
  afterAll(() => void vi.unstubAllEnvs());
}

/** Runs the tests with the system's sandbox, where there is one, and without. */
export function eitherWay(tests: () => void) {
  describe.each(['on', 'off'] as const)('with the sandbox %s', (setting) => {
    withSandbox(setting);
    tests();
  });
}
