/** Gathers the batches of a result. Those past its first few megabytes go to a file, and are read back on demand. */

import { close, readSync, writevSync } from 'node:fs';
import { openNamelessFile } from '../common/nameless-file.js';
import type { Batch, Rows, Spool } from '../connection/rows.js';
import { at, fail } from '../errors/sql-error.js';
import type { DataType } from '../types/data-type.js';
import type { Value } from '../types/value.js';
import { duckdb } from './duckdb.js';
import { collectGarbage } from './garbage.js';
import { batchBytes, RawBatch, rawColumn } from './raw-batch.js';
import { bytesOf, NO_BYTES, type RawColumn, view } from './raw-column.js';
import { narrowestWidth, resized } from './raw-integers.js';

const MAX_BYTES_IN_MEMORY = 4 * 2 ** 20;
const LARGE_SPOOL_BYTES = 32 * 2 ** 20;
/** After this much has been written, files that no result uses are looked for. */
const COLLECTION_BYTES = 2 ** 30;

const usedAfterClosing = (): Error => new Error('A spool was used after it had been closed');

let writtenSinceCollection = 0;
const closer = new FinalizationRegistry<number>((descriptor) => close(descriptor, () => {}));

/** It has no name, so it goes with its last batch or with the process, however that ends. */
class SpoolFile {
  /** Absent once the file is closed, when its number may be another file's. */
  private held: number | undefined;
  size = 0;

  constructor(dir: string) {
    if (writtenSinceCollection > COLLECTION_BYTES) {
      writtenSinceCollection = 0;
      collectGarbage();
    }
    this.held = openNamelessFile(dir);
    closer.register(this, this.held, this);
  }

  private get descriptor(): number {
    return this.held ?? fail(usedAfterClosing());
  }

  append(pieces: readonly ArrayBufferView[], size: number): void {
    const written = writevSync(this.descriptor, pieces as Uint8Array[], this.size);
    if (written < size) throw new Error('The disk is full');
    this.size += size;
    writtenSinceCollection += size;
  }

  close(): void {
    if (closer.unregister(this)) close(this.descriptor, () => {});
    this.held = undefined;
  }

  read(position: number, size: number): Uint8Array {
    if (size === 0) return NO_BYTES;
    const bytes = Buffer.allocUnsafeSlow(size);
    if (readSync(this.descriptor, bytes, 0, size, position) < size) throw new Error('A stored result was cut short');
    return bytes;
  }
}

/** A column whose buffers lie end to end in a file, each given by its size. */
interface StoredColumn extends Pick<RawColumn, 'length' | 'width'> {
  readonly position: number;
  readonly validity: number;
  readonly offsets: number;
  readonly data: number;
  readonly children: readonly StoredColumn[] | undefined;
}

function load(
  file: SpoolFile,
  { length, width, position, validity, offsets, data, children }: StoredColumn,
): RawColumn {
  return {
    length,
    width,
    validity: validity ? file.read(position, validity) : null,
    data: file.read(position + validity + offsets, data),
    ...(offsets > 0 && { offsets: view(Int32Array, file.read(position + validity, offsets)) }),
    ...(children && { children: children.map((child) => load(file, child)) }),
  };
}

function store(file: SpoolFile, columns: readonly RawColumn[]): StoredColumn[] {
  const pieces: ArrayBufferView[] = [];
  let size = 0;
  const put = (piece: ArrayBufferView | null | undefined): number => {
    if (!piece?.byteLength) return 0;
    pieces.push(piece);
    size += piece.byteLength;
    return piece.byteLength;
  };
  const place = (column: RawColumn): StoredColumn => ({
    length: column.length,
    width: column.width,
    position: file.size + size,
    validity: put(column.validity),
    offsets: put(column.offsets),
    data: put(column.data),
    children: column.children?.map(place),
  });
  const stored = columns.map(place);
  file.append(pieces, size);
  return stored;
}

class SpooledBatch extends RawBatch {
  readonly bytes: number;
  private readonly columns: readonly StoredColumn[];

  constructor(
    private readonly file: SpoolFile,
    batch: Batch,
    types: readonly DataType[],
  ) {
    super(batch.length, types);
    const columns = types.map((type, i) => {
      const column = rawColumn(batch, i, type);
      return type.kind === 'number' ? resized(column, narrowestWidth(column)) : column;
    });
    this.bytes = bytesOf(columns);
    this.columns = store(file, columns);
  }

  raw(index: number): RawColumn {
    return load(this.file, at(this.columns, index));
  }

  override numberWidth(index: number): number {
    return at(this.columns, index).width;
  }
}

/** Some of a batch's columns. The others read as NULL. */
class PartialBatch extends RawBatch {
  readonly bytes: number;

  constructor(
    private readonly stored: RawBatch,
    private readonly indexes: readonly number[],
  ) {
    super(stored.length, []);
    this.bytes = stored.bytes;
  }

  raw(index: number): RawColumn {
    const place = this.indexes.indexOf(index);
    return place < 0 ? { length: this.length, width: 0, validity: null, data: NO_BYTES } : this.stored.raw(place);
  }

  override column(index: number): readonly Value[] {
    const place = this.indexes.indexOf(index);
    return place < 0 ? new Array(this.length).fill(null) : this.stored.column(place);
  }
}

/** `onLarge` is called once the spool holds many rows, and may return what to call at the end. */
export function openSpool(dir: string, onLarge: () => (() => void) | undefined): Spool {
  let onClose: (() => void) | undefined;
  let file: SpoolFile | undefined;
  let isClosed = false;
  return {
    batchRows: duckdb.vector_size(),
    keep(batch, types) {
      if (isClosed) throw usedAfterClosing();
      file ??= new SpoolFile(dir);
      if (file.size > LARGE_SPOOL_BYTES) onClose ??= onLarge();
      const indexes = [...types.keys()];
      const present = { length: batch.length, column: (place: number) => batch.column(at(indexes, place)) };
      return new PartialBatch(new SpooledBatch(file, present, [...types.values()]), indexes);
    },
    close() {
      isClosed = true;
      file?.close();
      onClose?.();
    },
  };
}

export async function spooled(source: AsyncIterable<Batch>, types: readonly DataType[], dir: string): Promise<Rows> {
  const batches: Batch[] = [];
  let [count, bytes] = [0, 0];
  let file: SpoolFile | undefined;
  const moved = (batch: Batch): Batch => {
    try {
      file ??= new SpoolFile(dir);
      return new SpooledBatch(file, batch, types);
    } catch {
      // A full disk must not keep anyone from reading their data.
      return batch;
    }
  };
  for await (const batch of source) {
    count += batch.length;
    bytes += batchBytes(batch, types.length);
    batches.push(batches.length > 0 && bytes > MAX_BYTES_IN_MEMORY ? moved(batch) : batch);
  }
  return { count, width: types.length, batches };
}
