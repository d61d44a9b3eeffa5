/** A folder that format version 1 wrote must open whole in every later release. */

import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readTestFile } from '../../src/testing/format.js';
import { replay } from '../../src/testing/replay.js';
import { ManualClock } from '../../src/warehouse/pipelines/manual-clock.js';
import { scratchFolder } from '../support/cli.js';
import { open } from '../warehouse/support.js';

test('a version 1 folder opens with every value and object', async () => {
  const dir = scratchFolder();
  execFileSync('tar', ['-xzf', join(import.meta.dirname, 'warehouse.tar.gz'), '-C', dir]);
  // The clock starts at the folder's last commit, so that no history has expired.
  const clock = new ManualClock(0);
  const instance = await open({ dir, clock });
  const connect = async (role) =>
    instance.connect({ database: 'kept', schema: 'public', ...(role && { user: 'VISITOR', role }) });
  const path = join(import.meta.dirname, 'contents.golden');
  const { updated } = await replay(readTestFile(readFileSync(path, 'utf8')), { connect, clock });
  await expect(updated).toMatchFileSnapshot(path);
});
