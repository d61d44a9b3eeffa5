/**
 * The messages between the warehouse and a worker. A frame is two little-endian 32-bit lengths, a JSON header, and
 * then columns. A column is six such integers, its buffers, and its children. The integers are its length, its
 * width, the sizes of its validity, data and offsets, and the number of its children; -1 means none. The header and
 * each buffer are padded to 8 bytes.
 */

import { type RawColumn, view } from '../engine/raw-column.js';
import { asBuffer } from '../types/binary.js';

export interface Frame<Message> {
  readonly message: Message;
  readonly columns: readonly RawColumn[];
}

export const PREFIX_BYTES = 8;
const DESCRIPTOR_BYTES = 24;

const padded = (size: number): number => (size + 7) & ~7;

function sizeOf(columns: readonly RawColumn[] = []): number {
  let size = 0;
  for (const { validity, data, offsets, children } of columns) {
    size += DESCRIPTOR_BYTES + padded(validity?.length ?? 0) + padded(data.length) + padded(offsets?.byteLength ?? 0);
    size += sizeOf(children);
  }
  return size;
}

function place(frame: Buffer, start: number, bytes: Uint8Array | null | undefined): number {
  if (!bytes?.length) return start;
  const end = start + padded(bytes.length);
  frame.writeDoubleLE(0, end - 8);
  frame.set(bytes, start);
  return end;
}

function writeColumns(frame: Buffer, start: number, columns: readonly RawColumn[] = []): number {
  let end = start;
  for (const { length, width, validity, data, offsets, children } of columns) {
    const sizes = [length, width, validity?.length, data.length, offsets?.byteLength, children?.length];
    for (const size of sizes) end = frame.writeInt32LE(size ?? -1, end);
    end = place(frame, place(frame, end, validity), data);
    end = place(frame, end, offsets && asBuffer(offsets));
    end = writeColumns(frame, end, children);
  }
  return end;
}

const shared = Buffer.allocUnsafeSlow(1 << 18);

/** The bytes may be overwritten by the next call. */
export function encodeFrame<Message>({ message, columns }: Frame<Message>): Buffer {
  const header = JSON.stringify(message);
  const headerSize = padded(Buffer.byteLength(header));
  const bodySize = sizeOf(columns);
  const size = PREFIX_BYTES + headerSize + bodySize;
  const frame = size <= shared.length ? shared.subarray(0, size) : Buffer.allocUnsafeSlow(size);
  frame.writeUInt32LE(headerSize, 0);
  frame.writeUInt32LE(bodySize, 4);
  frame.write(header.padEnd(header.length + 7), PREFIX_BYTES, headerSize);
  writeColumns(frame, PREFIX_BYTES + headerSize, columns);
  return frame;
}

/** The size of the whole frame that starts with these bytes. */
export const frameSize = (prefix: Buffer): number => PREFIX_BYTES + prefix.readUInt32LE(0) + prefix.readUInt32LE(4);

/** The frame must be aligned to 8 bytes; its columns are views of it. */
export function decodeFrame<Message>(frame: Buffer): Frame<Message> {
  let next = PREFIX_BYTES + frame.readUInt32LE(0);
  const message: Message = JSON.parse(frame.toString('utf8', PREFIX_BYTES, next));
  const slice = (size: number): Buffer => {
    const start = next;
    if (size < 0 || size > frame.length - start) throw new RangeError('A buffer lies outside its frame');
    next += padded(size);
    return frame.subarray(start, start + size);
  };
  const read = (): RawColumn => {
    const start = next;
    const field = (index: number): number => frame.readInt32LE(start + 4 * index);
    next += DESCRIPTOR_BYTES;
    const validity = field(2) < 0 ? null : slice(field(2));
    const data = slice(field(3));
    const offsets = field(4) < 0 ? undefined : view(Int32Array, slice(field(4)));
    const children = field(5) < 0 ? undefined : Array.from({ length: field(5) }, read);
    return { length: field(0), width: field(1), validity, data, offsets, children };
  };
  const columns: RawColumn[] = [];
  while (next < frame.length) columns.push(read());
  return { message, columns };
}
