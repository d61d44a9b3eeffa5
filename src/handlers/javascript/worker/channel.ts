/** The worker's end of its pipe. Reads block, which is what makes the procedure API synchronous. */

import { readSync, writeSync } from 'node:fs';
import type { RawColumn } from '../../../engine/raw-column.js';
import { decodeFrame, encodeFrame, type Frame, PREFIX_BYTES } from '../../frames.js';
import type { Ask, Reply, Request, Response } from '../../messages.js';
import { Tray } from '../../tray.js';

/** A frame, and the slot of the tray in which its columns came. */
type Received<Message> = Frame<Message> & { readonly slot: number };

const CHANNEL = 3;
const tray = new Tray(5);

/** The requests that came while a response was awaited. */
const postponed: Received<Request>[] = [];
const prefix = Buffer.alloc(PREFIX_BYTES);

function fill(buffer: Buffer, start: number, end: number): void {
  for (let filled = start; filled < end; ) {
    const size = readSync(CHANNEL, buffer, filled, end - filled, null);
    if (size === 0) process.exit(0);
    filled += size;
  }
}

function read<Message>(): Received<Message> {
  fill(prefix, 0, PREFIX_BYTES);
  const { frame, streamed, slot } = tray.expect(prefix);
  fill(frame, PREFIX_BYTES, streamed);
  return { ...decodeFrame(frame), slot };
}

export function write(frame: Frame<Reply>, slot = 0): void {
  const bytes = tray.park(encodeFrame(frame), slot);
  tray.ring();
  for (let written = 0; written < bytes.length; ) written += writeSync(CHANNEL, bytes, written);
}

export const nextRequest = (): Received<Request> => postponed.shift() ?? read();

export function ask(question: Ask, sent: readonly RawColumn[] = []): Frame<Response> {
  write({ message: { ask: question }, columns: sent });
  for (;;) {
    const { message, columns, slot } = read<Request | Response>();
    if (message.op === 'response') return { message, columns };
    postponed.push({ message, columns, slot });
  }
}
