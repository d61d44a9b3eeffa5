/** The coverage options and report that `test` and `exec` share. */

import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { type Command, Option } from 'commander';
import { rowsOf } from '../connection/rows.js';
import { textTable } from '../dataframe/output/text-table.js';
import type { Coverage } from '../testing/coverage.js';
import { VARCHAR } from '../types/data-type.js';
import { DEFAULT_PARAMETERS } from '../types/parameters.js';
import { readScript } from './script.js';

export interface CoverageOptions {
  readonly coverage?: boolean;
  readonly lcov?: string;
  readonly source?: readonly string[];
}

export const withCoverageOptions = (command: Command): Command =>
  command
    .option('--coverage', 'show which lines and branches of Scripting procedures ran')
    .addOption(new Option('--lcov <file>', 'write the coverage in lcov format too').implies({ coverage: true }))
    .addOption(
      new Option('--source <files...>', 'further scripts whose procedures to cover').implies({ coverage: true }),
    );

/** Covers the procedures that these scripts, and those of `--source`, create. */
export async function startCoverage(options: CoverageOptions, paths: readonly string[]): Promise<Coverage | undefined> {
  if (!options.coverage) return undefined;
  const coverage = new (await import('../testing/coverage.js')).Coverage();
  for (const path of new Set([...paths, ...(options.source ?? [])]))
    coverage.addSource(path, (await readScript(path)).text);
  return coverage;
}

export async function writeReport(path: string, text: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, text);
}

const share = ([ran, total]: readonly [number, number]): string =>
  total ? `${ran}/${total} ${Math.floor((100 * ran) / total)}%` : '';

export async function reportCoverage(coverage: Coverage, { lcov }: CoverageOptions): Promise<void> {
  const cells = coverage
    .rows()
    .map((row) => [row.name, share(row.lines), share(row.branches), row.missedLines.join(', ')]);
  const columns = ['Procedure', 'Lines', 'Branches', 'Lines not run'].map((name) => ({
    name,
    type: VARCHAR,
    nullable: false,
  }));
  const table = textTable({ columns, rows: rowsOf(cells, columns.length), parameters: DEFAULT_PARAMETERS });
  console.error(cells.length ? table : 'The scripts create no Scripting procedure. Name those that do with --source.');
  if (lcov) await writeReport(lcov, coverage.lcov());
}
