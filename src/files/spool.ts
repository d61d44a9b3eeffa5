/** Writes a file's records again, so plainly that the engine cannot misread them. */

import { appendFileSync, createReadStream, createWriteStream, statSync, truncateSync, writeFileSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { EMPTY, type Sql, sql } from '../engine/sql.js';
import { BLOCK_BYTES } from './compression.js';
import type { OpenedFile, Reading, Reject, Scan } from './scan.js';
import type { Fault, Skimmer, TextFile, TextRecord, Visitor, Workspace } from './text-file.js';

/** What DuckDB's CSV reader needs to know of a file. Its threads can only guess whether a new line is in quotes. */
function readerOptions(longest: number, isMultiLine: boolean): Sql {
  const lineBytes = 2 ** Math.ceil(Math.log2(longest + BLOCK_BYTES));
  const sizes = longest > BLOCK_BYTES ? sql`, max_line_size = ${lineBytes}, buffer_size = ${4 * lineBytes}` : EMPTY;
  return isMultiLine || sizes ? sql`, parallel = false${sizes}` : EMPTY;
}

/** Lines of bytes on their way to a scratch file. */
export class Spool {
  readonly path: string;
  longest = 0;
  isMultiLine = false;
  private buffer = '';

  constructor(workspace: Workspace) {
    this.path = workspace.scratchPath();
  }

  /** `lead` is a short start for the line. */
  write(line: string, lead = ''): void {
    if (line.length > this.longest) this.longest = line.length;
    const firstEnd = line.indexOf('\n');
    this.isMultiLine ||= firstEnd >= 0 && firstEnd < line.length - 1;
    this.buffer += lead + line;
    if (this.buffer.length >= BLOCK_BYTES) this.flush();
  }

  flush(): void {
    appendFileSync(this.path, this.buffer, 'latin1');
    this.buffer = '';
  }
}

/** A file with some of its lines replaced or left out. Until the first such, nothing is written. */
export class Revision {
  private spool: Spool | undefined;
  /** Where the lines end that stand as they were, from the start of the file. */
  private sameUntil: number;

  /** `heading` takes the place of the bytes before `start`. */
  constructor(
    private readonly file: TextFile,
    private readonly workspace: Workspace,
    start: number,
    heading: string | undefined,
  ) {
    this.sameUntil = heading === undefined ? start : 0;
    if (heading !== undefined) this.write(heading);
  }

  keep(text: string, start: number, end: number, offset: number): void {
    if (!this.spool && offset + start === this.sameUntil) this.sameUntil = offset + end;
    else this.write(text.slice(start, end));
  }

  write(line: string): void {
    this.diverge().write(line);
  }

  /** `isMultiLine` tells of the records that were kept. */
  async finish(isMultiLine: boolean): Promise<{ readonly path: string; readonly options: Sql }> {
    const { file, sameUntil } = this;
    if (!this.spool && sameUntil === statSync(file.path).size)
      return { path: file.path, options: readerOptions(0, isMultiLine) };
    const spool = this.diverge();
    spool.flush();
    if (sameUntil > 0) {
      const same = createReadStream(file.path, { end: sameUntil - 1, highWaterMark: BLOCK_BYTES });
      await pipeline(same, createWriteStream(spool.path, { flags: 'r+' }), { signal: file.signal });
    }
    return { path: spool.path, options: readerOptions(spool.longest, isMultiLine || spool.isMultiLine) };
  }

  /** Leaves room for the lines so far. */
  private diverge(): Spool {
    if (this.spool) return this.spool;
    this.spool = new Spool(this.workspace);
    writeFileSync(this.spool.path, '');
    truncateSync(this.spool.path, this.sameUntil);
    return this.spool;
  }
}

export interface Spooling<T> {
  read(visit: Visitor<T>, skimmer: Skimmer): Promise<void>;
  /** Holds the pattern of the records that need no reading. */
  readonly plain: Skimmer['plain'];
  /** The line for such a record. */
  skimmed(source: string): string;
  /** The line for any other, or what is wrong with it. */
  spelt(record: TextRecord<T>, row: number): string | Fault;
  /** What follows the row's number, which starts each line. */
  readonly delimiter: string;
  scan(options: Sql): Scan;
}

const placeOf = ({ source, line, offset, starts }: TextRecord<unknown>) => ({ source, line, offset, starts });

async function locate<T>({ read, plain }: Spooling<T>, wanted: ReadonlySet<number>) {
  const places = new Map<number, Omit<Reject, 'error'>>();
  let row = 0;
  const visit: Visitor<T> = (record) => {
    if (wanted.has(++row)) places.set(row, placeOf(record));
    return places.size < wanted.size;
  };
  await read(visit, { plain, take: () => !wanted.has(row + 1) && ++row > 0 });
  return places;
}

/** Spools the sound records after their numbers, and notes the others. */
export async function spoolNumbered<T>(
  spooling: Spooling<T>,
  { faultsKept }: Reading,
  workspace: Workspace,
): Promise<OpenedFile> {
  const { read, plain, skimmed, spelt, delimiter, scan } = spooling;
  const spool = new Spool(workspace);
  const rejects: Reject[] = [];
  let [rows, faults] = [0, 0];
  const skimmer: Skimmer = {
    plain,
    take(text, start, end) {
      spool.write(skimmed(text.slice(start, end)), ++rows + delimiter);
      return true;
    },
  };
  await read((record) => {
    const row = ++rows;
    const line = record.fault ?? spelt(record, row);
    if (typeof line === 'string') spool.write(line, row + delimiter);
    else if (faults++ <= faultsKept) rejects.push({ ...line, ...placeOf(record), row });
    return faults === 0 || faultsKept > 0;
  }, skimmer);
  spool.flush();
  const source =
    rows > faults ? { path: spool.path, scan: scan(readerOptions(spool.longest, spool.isMultiLine)) } : undefined;
  return { source, rows, faults, rejects, locate: (wanted) => locate(spooling, wanted) };
}
