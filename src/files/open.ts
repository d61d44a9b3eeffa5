/** Opens staged files of any format. */

import { SqlError } from '../errors/sql-error.js';
import { openCsv } from './csv.js';
import type { StagedFile } from './folder.js';
import type { Format } from './format.js';
import { openJson } from './json.js';
import { openParquet } from './parquet.js';
import type { OpenedFile, Reading, Workbench } from './scan.js';
import { openText, pinned } from './text-file.js';

export interface Opened extends OpenedFile {
  readonly file: StagedFile;
}

const NOT_SUPPORTED = '0A000';

async function open(file: StagedFile, format: Format, reading: Reading, bench: Workbench): Promise<OpenedFile> {
  if (format.TYPE === 'PARQUET') return openParquet(await pinned(file, bench), format, bench);
  const text = await openText(file, format, bench);
  return format.TYPE === 'CSV' ? openCsv(text, format, reading, bench) : openJson(text, format, reading, bench);
}

/** A fault of the whole file, such as a damaged archive, leaves it with one reject and nothing to read. */
export async function openFile(file: StagedFile, format: Format, reading: Reading, bench: Workbench): Promise<Opened> {
  try {
    return { file, ...(await open(file, format, reading, bench)) };
  } catch (error) {
    bench.signal.throwIfAborted();
    if (!(error instanceof SqlError) || error.sqlState === NOT_SUPPORTED) throw error;
    return { file, rows: 1, faults: 1, rejects: [{ error }] };
  }
}
