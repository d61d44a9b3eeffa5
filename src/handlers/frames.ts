/**
 * The messages between the warehouse and a worker. A frame is two little-endian 32-bit lengths, then a JSON header,
 * then the buffers of its columns. The header and each buffer are padded to 8 bytes.
 */

import { type RawColumn, view } from '../engine/raw-column.js';
import { asBuffer } from '../types/binary.js';

/** Where a buffer starts in the frame's body, and its size. */
type Extent = readonly [number, number];

interface ColumnLayout {
  readonly length: number;
  readonly width: number;
  readonly validity: Extent | null;
  readonly data: Extent;
  readonly offsets: Extent | null;
  readonly children: readonly ColumnLayout[] | null;
}

export interface Frame<Message> {
  readonly message: Message;
  readonly columns: readonly RawColumn[];
}

export const PREFIX_BYTES = 8;

const padded = (size: number): number => (size + 7) & ~7;

export function encodeFrame<Message>({ message, columns }: Frame<Message>): Buffer {
  const buffers: [Uint8Array, number][] = [];
  let size = 0;
  const place = (buffer: Uint8Array): Extent => {
    const start = size;
    buffers.push([buffer, start]);
    size += padded(buffer.length);
    return [start, buffer.length];
  };
  const describe = ({ length, width, validity, data, offsets, children }: RawColumn): ColumnLayout => ({
    length,
    width,
    validity: validity && place(validity),
    data: place(data),
    offsets: offsets ? place(asBuffer(offsets)) : null,
    children: children?.map(describe) ?? null,
  });
  const header = JSON.stringify({ message, columns: columns.map(describe) });
  const bodyStart = PREFIX_BYTES + padded(Buffer.byteLength(header));
  const frame = Buffer.alloc(bodyStart + size);
  frame.writeUInt32LE(bodyStart - PREFIX_BYTES, 0);
  frame.writeUInt32LE(size, 4);
  frame.fill(' ', PREFIX_BYTES, bodyStart).write(header, PREFIX_BYTES);
  for (const [buffer, start] of buffers) frame.set(buffer, bodyStart + start);
  return frame;
}

/** The size of the whole frame that starts with these bytes. */
export const frameSize = (prefix: Buffer): number => PREFIX_BYTES + prefix.readUInt32LE(0) + prefix.readUInt32LE(4);

/** The frame must be aligned to 8 bytes; its columns are views of it. */
export function decodeFrame<Message>(frame: Buffer): Frame<Message> {
  const bodyStart = PREFIX_BYTES + frame.readUInt32LE(0);
  const header: { message: Message; columns: ColumnLayout[] } = JSON.parse(
    frame.toString('utf8', PREFIX_BYTES, bodyStart),
  );
  const slice = ([start, size]: Extent): Buffer => frame.subarray(bodyStart + start, bodyStart + start + size);
  const build = ({ length, width, validity, data, offsets, children }: ColumnLayout): RawColumn => ({
    length,
    width,
    validity: validity && slice(validity),
    data: slice(data),
    ...(offsets && { offsets: view(Int32Array, slice(offsets)) }),
    ...(children && { children: children.map(build) }),
  });
  return { message: header.message, columns: header.columns.map(build) };
}
