import { defineConfig } from 'vitest/config';
import { OFFLINE } from '../../src/cli/client-environment.js';

export default defineConfig({
  test: {
    include: ['test/clients/*.test.ts'],
    globalSetup: 'test/clients/install.ts',
    testTimeout: 600_000,
    maxConcurrency: 2,
    reporters: 'verbose',
    env: OFFLINE,
  },
});
