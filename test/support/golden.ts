/** Replays a golden script with the runner of `quinzee test`, and returns it with fresh results. */

import { TestWarehouses } from '../../src/cli/test-warehouses.js';
import { readTestFile } from '../../src/testing/format.js';

export async function replay(script: string) {
  const warehouses = new TestWarehouses([], { onNotice() {} });
  try {
    return (await warehouses.replay(readTestFile(script))).updated;
  } finally {
    await warehouses.close();
  }
}
