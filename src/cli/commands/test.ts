/** `quinzee test`. */

import { Command } from 'commander';
import { withCoverageOptions } from '../coverage.js';
import type { TestOptions } from '../test-run.js';

export const testCommand = withCoverageOptions(
  new Command('test')
    .description('run SQL test files, each on a fresh copy of a set-up warehouse')
    .argument('[paths...]', '.golden files, or folders of them', ['.'])
    .option(
      '--setup <file>',
      'a script that sets the warehouse up; may be repeated',
      (path, earlier: string[] = []) => [...earlier, path],
    )
    .option('-u, --update', 'write the actual answers into the files')
    .option('--watch', 'run again whenever a test or script changes')
    .option('--junit <file>', 'write the outcome as JUnit XML too'),
).action(async (paths: string[], options: TestOptions & { readonly watch?: boolean }) => {
  const { runTests, watchTests } = await import('../test-run.js');
  process.exitCode = (await (options.watch ? watchTests : runTests)(paths, options)) ? 0 : 1;
});
