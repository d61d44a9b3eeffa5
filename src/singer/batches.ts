/** Writes a stream's rows to the files that BATCH messages point to. */

import { randomUUID } from 'node:crypto';
import { appendFile, mkdir, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { remembering } from '../common/remembering.js';
import { partOf } from '../dataframe/remote/wire-cells.js';
import { TapError } from './errors.js';
import type { Output } from './maps/output.js';
import type { BatchSettings } from './settings.js';
import type { Chunk, Stream } from './stream.js';

export interface BatchPlan {
  readonly encoding: { readonly format: 'jsonl' | 'arrow'; readonly compression: 'gzip' | 'none' };
  readonly folder: string;
  readonly prefix: string;
  readonly size: number;
}

export function batchPlanOf({ encoding, storage, batch_size }: BatchSettings = {}): BatchPlan | undefined {
  // Meltano passes the empty parts of a batch_config that nobody set.
  if (!encoding?.format) return undefined;
  const { format } = encoding;
  const compression = format === 'arrow' ? 'none' : (encoding.compression ?? 'gzip');
  const [root, size] = [storage?.root ?? '.batch_files', batch_size ?? 100_000];
  if (format !== 'jsonl' && format !== 'arrow')
    throw new TapError(`A batch's format is jsonl or arrow, not ${format}.`);
  if (compression !== 'gzip' && compression !== 'none')
    throw new TapError(`A batch's compression is gzip or none, not ${compression}.`);
  if (/^(?!file:)\w+:\/\//.test(root)) throw new TapError(`Batches go to a local folder, not to ${root}.`);
  if (!Number.isInteger(size) || size < 1) throw new TapError('batch_size must be a positive whole number.');
  return {
    encoding: { format, compression },
    folder: resolve(root.replace(/^file:\/\//, '')),
    prefix: storage?.prefix ?? '',
    size,
  };
}

/** The text of this many rows is freed young, which costs the garbage collector far less. */
const PIECE_ROWS = 500;

/** Cuts chunks where a file of `size` rows is full. */
export async function* cutAt(
  size: number,
  chunks: AsyncIterable<Chunk>,
): AsyncGenerator<{ chunk: Chunk; fills: boolean }> {
  let room = size;
  for await (const whole of chunks) {
    const { length: count, wire } = whole.batch;
    // Decoding a column gives all of its values, so each is decoded once.
    const column = remembering(Number.POSITIVE_INFINITY, (index: number) => whole.batch.column(index));
    for (let start = 0; start < count; ) {
      const length = Math.min(room, count - start, PIECE_ROWS);
      const batch = partOf({ length: count, column, wire }, whole.columns, start, length);
      start += length;
      room = room - length || size;
      yield { chunk: { ...whole, batch }, fills: room === size };
    }
  }
}

export class BatchFile {
  private readonly path: string;
  private readonly held: Chunk[] = [];
  private writing: Promise<void>;

  constructor(
    private readonly plan: BatchPlan,
    private readonly stream: Stream,
    readonly output: Output,
  ) {
    const { format, compression } = plan.encoding;
    const name = `${plan.prefix}${output.stream}-${randomUUID()}`.replace(/[^\w.-]/g, '_');
    this.path = join(plan.folder, `${name}.${format}${compression === 'gzip' ? '.gz' : ''}`);
    this.writing = mkdir(plan.folder, { recursive: true }).then(() => undefined);
  }

  /** Each chunk is a gzip member of its own, which is compressed while the next is rendered. */
  async add(chunk: Chunk): Promise<void> {
    const { format, compression } = this.plan.encoding;
    const text = format === 'jsonl' ? Buffer.from(this.stream.render(chunk, this.output, '', '\n')) : undefined;
    await this.writing;
    if (text === undefined) this.held.push(chunk);
    else {
      const bytes = compression === 'gzip' ? promisify(gzip)(text, { level: 1 }) : Promise.resolve(text);
      this.writing = bytes.then((data) => appendFile(this.path, data));
      // A failure is raised by the next call.
      this.writing.catch(() => undefined);
    }
  }

  /** Returns the finished file's URL. */
  async close(): Promise<string> {
    await this.writing;
    const [first] = this.held;
    if (first) {
      const [{ arrowTable }, { tableToIPC }] = await Promise.all([
        import('../dataframe/output/arrow.js'),
        import('@uwdata/flechette'),
      ]);
      const columns = first.columns.slice(0, this.stream.properties.length);
      const batches = this.held.map(({ batch }) => batch);
      const rows = { batches, width: columns.length, count: batches.reduce((sum, { length }) => sum + length, 0) };
      await writeFile(
        this.path,
        tableToIPC(arrowTable({ columns, rows, parameters: first.parameters }), { format: 'file' }) as Uint8Array,
      );
    }
    return pathToFileURL(this.path).href;
  }
}
