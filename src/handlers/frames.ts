/**
 * The messages between the warehouse and a worker. A frame is a prefix, a JSON header, and then columns. The prefix
 * is four little-endian 32-bit integers: the sizes of the other two, the slot of the tray that holds the columns or
 * else 0, and 0. A column is six such integers, its buffers, and its children. The integers are its length, its
 * width, the sizes of its validity, data and offsets, and the number of its children; -1 means none. The header and
 * each buffer are padded to 8 bytes.
 */

import { columnOf, type RawColumn, view } from '../engine/raw-column.js';
import { asBuffer } from '../types/binary.js';

export interface Frame<Message> {
  readonly message: Message;
  readonly columns: readonly RawColumn[];
}

export const PREFIX_BYTES = 16;
const DESCRIPTOR_BYTES = 24;

const padded = (size: number): number => (size + 7) & ~7;

function sizeOf(columns: readonly RawColumn[]): number {
  let size = 0;
  for (let i = 0; i < columns.length; i++) {
    const { validity, data, offsets, children } = columns[i] as RawColumn;
    size += DESCRIPTOR_BYTES + padded(validity?.length ?? 0) + padded(data.length) + padded(offsets?.byteLength ?? 0);
    if (children) size += sizeOf(children);
  }
  return size;
}

function place(frame: Buffer, start: number, bytes: Uint8Array): number {
  const end = start + padded(bytes.length);
  if (end > start + bytes.length) frame.fill(0, end - 8, end);
  frame.set(bytes, start);
  return end;
}

function writeColumns(frame: Buffer, start: number, columns: readonly RawColumn[]): number {
  let end = start;
  for (let i = 0; i < columns.length; i++) {
    const { length, width, validity, data, offsets, children } = columns[i] as RawColumn;
    const sizes = [
      length,
      width,
      validity?.length ?? -1,
      data.length,
      offsets?.byteLength ?? -1,
      children?.length ?? -1,
    ];
    new Int32Array(frame.buffer, end).set(sizes);
    end += DESCRIPTOR_BYTES;
    if (validity) end = place(frame, end, validity);
    end = place(frame, end, data);
    if (offsets) end = place(frame, end, asBuffer(offsets));
    if (children) end = writeColumns(frame, end, children);
  }
  return end;
}

const shared = Buffer.allocUnsafeSlow(1 << 20);

/** The bytes may be overwritten by the next call. */
export function encodeFrame<Message>({ message, columns }: Frame<Message>): Buffer {
  const header = JSON.stringify(message);
  const headerSize = padded(Buffer.byteLength(header));
  const bodySize = sizeOf(columns);
  const size = PREFIX_BYTES + headerSize + bodySize;
  const frame = size <= shared.length ? shared.subarray(0, size) : Buffer.allocUnsafeSlow(size);
  new Uint32Array(frame.buffer).set([headerSize, bodySize, 0, 0]);
  frame.write(header.padEnd(header.length + 7), PREFIX_BYTES, headerSize);
  writeColumns(frame, PREFIX_BYTES + headerSize, columns);
  return frame;
}

export const readPrefix = (frame: Buffer): { headerBytes: number; bodyBytes: number; slot: number } => ({
  headerBytes: frame.readUInt32LE(0),
  bodyBytes: frame.readUInt32LE(4),
  slot: frame.readUInt32LE(8),
});

export function setSlot(frame: Buffer, slot: number): void {
  frame.writeUInt32LE(slot, 8);
}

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
    const fields = new Int32Array(frame.buffer, frame.byteOffset + next, DESCRIPTOR_BYTES / 4);
    const field = (index: number): number => fields[index] as number;
    next += DESCRIPTOR_BYTES;
    const validity = field(2) < 0 ? null : slice(field(2));
    const data = slice(field(3));
    const offsets = field(4) < 0 ? undefined : view(Int32Array, slice(field(4)));
    const children = field(5) < 0 ? undefined : Array.from({ length: field(5) }, read);
    return columnOf(field(0), validity, data, field(1), offsets, children);
  };
  const columns: RawColumn[] = [];
  while (next < frame.length) columns.push(read());
  return { message, columns };
}
