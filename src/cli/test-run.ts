/** Runs SQL test files once, or again whenever one of them changes. */

import { readdirSync, statSync, watch } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { printable } from '../dataframe/output/text-table.js';
import { MalformedTest, readTestFile } from '../testing/format.js';
import { describeMismatch, type FileOutcome, junit } from '../testing/report.js';
import { type CoverageOptions, reportCoverage, startCoverage, writeReport } from './coverage.js';
import { CommandError, readScript } from './script.js';
import { TestWarehouses } from './test-warehouses.js';

export interface TestOptions extends CoverageOptions {
  readonly setup?: readonly string[];
  readonly update?: boolean;
  readonly junit?: string;
}

const EXTENSION = '.golden';
/** An editor saves a file in several steps. */
const SETTLING_MILLISECONDS = 100;

const subfolders = (folder: string): string[] =>
  readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !/^\.|^node_modules$/.test(entry.name))
    .flatMap(({ name }) => [join(folder, name), ...subfolders(join(folder, name))]);

const foldersUnder = (path: string): string[] => (statSync(path).isDirectory() ? [path, ...subfolders(path)] : []);

function findTests(paths: readonly string[]): string[] {
  const inFolder = (folder: string): string[] =>
    readdirSync(folder)
      .filter((name) => name.endsWith(EXTENSION))
      .map((name) => join(folder, name));
  const files = paths.flatMap((path) =>
    statSync(path).isDirectory() ? foldersUnder(path).flatMap(inFolder).sort() : [path],
  );
  if (files.length === 0) throw new CommandError(`There is no ${EXTENSION} file under ${paths.join(', ')}.`);
  return files;
}

async function failuresOf(path: string, warehouses: TestWarehouses, update: boolean): Promise<string[]> {
  try {
    const { text } = await readScript(path);
    const entries = readTestFile(text);
    if (!entries.some(({ kind }) => kind === 'statement')) throw new MalformedTest(1, 'the file has no statement');
    const { mismatches, updated } = await warehouses.replay(entries);
    if (!update) return mismatches.map((mismatch) => describeMismatch(path, mismatch));
    if (updated !== text) await writeFile(path, updated);
    return [];
  } catch (error) {
    if (error instanceof MalformedTest) return [`${path}:${error.line}: ${error.message}`];
    throw error;
  }
}

/** Returns whether every file passed. */
export async function runTests(paths: readonly string[], options: TestOptions): Promise<boolean> {
  const { setup = [], update = false } = options;
  const files = findTests(paths);
  const coverage = await startCoverage(options, setup);
  const warehouses = new TestWarehouses(await Promise.all(setup.map(readScript)), { coverage });
  const outcomes: FileOutcome[] = [];
  try {
    for (const path of files) {
      const startedAt = performance.now();
      const failures = await failuresOf(path, warehouses, update);
      outcomes.push({ path, failures, seconds: (performance.now() - startedAt) / 1000 });
      console.log(
        printable([`${failures.length ? 'FAIL' : 'ok  '} ${path}`, ...failures.map((text) => `${text}\n`)].join('\n')),
      );
    }
  } finally {
    await warehouses.close();
  }
  if (coverage) await reportCoverage(coverage, options);
  if (options.junit) await writeReport(options.junit, junit(outcomes));
  const failed = outcomes.filter(({ failures }) => failures.length).length;
  console.log(`${outcomes.length - failed} passed, ${failed} failed`);
  return failed === 0;
}

export async function watchTests(paths: readonly string[], options: TestOptions): Promise<never> {
  const named = [...paths, ...(options.setup ?? []), ...(options.source ?? [])];
  for (;;) {
    const folders = new Set(
      named.flatMap((path) => (statSync(path).isDirectory() ? foldersUnder(path) : [dirname(path)])),
    );
    const stop = new AbortController();
    const changed = new Promise<void>((resolve) => {
      const onChange = (_: string, name: string | null): void =>
        void (/\.(golden|sql)$/i.test(name ?? '') && resolve());
      for (const folder of folders) watch(folder, { signal: stop.signal }, onChange);
    });
    await runTests(paths, options).catch((error: Error) => console.error(error.message));
    console.log('Waiting for changes. Ctrl-C leaves.');
    await changed;
    await sleep(SETTLING_MILLISECONDS);
    stop.abort();
  }
}
