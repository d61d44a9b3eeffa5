import { expect, test } from 'vitest';
import { quinzee } from '../support/cli.js';

test('examples/pipeline.sql carries a file through to its summary', async () => {
  const { stdout, stderr, status } = await quinzee(['run', 'examples/pipeline.sql', '--format', 'csv']);
  expect(status, stderr).toBe(0);
  expect(stdout).toContain('UPDATE_REVENUE,SUCCEEDED,TRIGGER,2 customers updated');
  expect(stdout).toMatch(/Harbour Cafe,2,369\.99\r?\n"Fig, Lime & Co",1,35\.50/);
});
