/** The worker's end of its pipe. Reads block, which is what makes the procedure API synchronous. */

import { readSync, writeSync } from 'node:fs';
import type { RawColumn } from '../../../engine/raw-column.js';
import { decodeFrame, encodeFrame, type Frame, frameSize, PREFIX_BYTES } from '../../frames.js';
import type { Ask, Reply, Request, Response } from '../../messages.js';

const CHANNEL = 3;
const BELL = 5;

/** The requests that came while a response was awaited. */
const postponed: Frame<Request>[] = [];
const rings = Buffer.alloc(1);
const prefix = Buffer.alloc(PREFIX_BYTES);

function fill(buffer: Buffer, start: number): void {
  for (let filled = start; filled < buffer.length; ) {
    const size = readSync(CHANNEL, buffer, filled, buffer.length - filled, null);
    if (size === 0) process.exit(0);
    filled += size;
  }
}

function read<Message>(): Frame<Message> {
  fill(prefix, 0);
  const frame = Buffer.allocUnsafeSlow(frameSize(prefix));
  frame.set(prefix);
  fill(frame, PREFIX_BYTES);
  return decodeFrame(frame);
}

export function write(frame: Frame<Reply>): void {
  const bytes = encodeFrame(frame);
  rings[0] = (rings[0] as number) + 1;
  writeSync(BELL, rings, 0, 1, 0);
  for (let written = 0; written < bytes.length; ) written += writeSync(CHANNEL, bytes, written);
}

export const nextRequest = (): Frame<Request> => postponed.shift() ?? read();

export function ask(question: Ask, sent: readonly RawColumn[] = []): Frame<Response> {
  write({ message: { ask: question }, columns: sent });
  for (;;) {
    const { message, columns } = read<Request | Response>();
    if (message.op === 'response') return { message, columns };
    postponed.push({ message, columns });
  }
}
