import { resolve } from 'node:path';
import { defineConfig } from 'vitest/config';
import { OFFLINE } from '../../src/cli/client-environment.js';

export default defineConfig({
  test: {
    include: ['test/clients/*.test.ts'],
    globalSetup: 'test/clients/install.ts',
    testTimeout: 600_000,
    maxConcurrency: 2,
    reporters: 'verbose',
    // Only the modules that a client imports are compiled, once, which is far quicker than compiling all at installation.
    env: { ...OFFLINE, PYTHONDONTWRITEBYTECODE: '', PYTHONPYCACHEPREFIX: resolve('.venv/bytecode') },
  },
});
