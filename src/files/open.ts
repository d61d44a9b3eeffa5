/** Opens staged files of any format. */

import { at, SqlError } from '../errors/sql-error.js';
import { openCsv } from './csv.js';
import type { StagedFile } from './folder.js';
import type { Format } from './format.js';
import { openJson } from './json.js';
import { openParquet, parquetFooters } from './parquet.js';
import type { OpenedFile, Reading, Workbench } from './scan.js';
import { openText, pinned } from './text-file.js';

export interface Opened extends OpenedFile {
  readonly file: StagedFile;
}

const NOT_SUPPORTED = '0A000';

/** The footers of so many Parquet files are read at once. */
const BATCH = 256;

/** For each file, how to open it. */
async function openers(
  files: readonly StagedFile[],
  format: Format,
  reading: Reading,
  bench: Workbench,
): Promise<(() => Promise<OpenedFile>)[]> {
  if (format.TYPE !== 'PARQUET') {
    return files.map((file) => async () => {
      const text = await openText(file, format, bench);
      return format.TYPE === 'CSV' ? openCsv(text, format, reading, bench) : openJson(text, format, reading, bench);
    });
  }
  // If one file is at fault, each is opened alone to find out which.
  try {
    const paths = await Promise.all(files.map((file) => pinned(file, bench)));
    const footers = await parquetFooters(paths, bench);
    return paths.map((path) => () => openParquet(path, format, bench, footers.get(path)));
  } catch {
    return files.map((file) => async () => openParquet(await pinned(file, bench), format, bench));
  }
}

/**
 * A fault of a whole file, such as a damaged archive, leaves it with one reject and nothing to read. If no faults are to
 * be kept, the first file that has one is the last.
 */
export async function openFiles(
  files: readonly StagedFile[],
  format: Format,
  reading: Reading,
  bench: Workbench,
): Promise<Opened[]> {
  const opened: Opened[] = [];
  while (opened.length < files.length) {
    for (const open of await openers(files.slice(opened.length, opened.length + BATCH), format, reading, bench)) {
      const next = await open().catch((error): OpenedFile => {
        bench.signal.throwIfAborted();
        if (!(error instanceof SqlError) || error.sqlState === NOT_SUPPORTED) throw error;
        return { rows: 1, faults: 1, rejects: [{ error }] };
      });
      opened.push({ file: at(files, opened.length), ...next });
      if (next.faults > 0 && reading.faultsKept === 0) return opened;
    }
  }
  return opened;
}
