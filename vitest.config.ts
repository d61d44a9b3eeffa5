import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // They need large packages, a browser or minutes, and have commands of their own.
    exclude: ['test/clients/**', 'test/console/**', 'test/load/**'],
    // By default one core is left free, which on two cores halves the speed.
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 60_000,
    // Snowflake's drivers probe cloud metadata addresses unless told not to.
    env: { SNOWFLAKE_DISABLE_PLATFORM_DETECTION: 'true', AWS_EC2_METADATA_DISABLED: 'true' },
  },
});
