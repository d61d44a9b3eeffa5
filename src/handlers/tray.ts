/**
 * A file that the warehouse shares with one worker, beside their socket.
 *
 * A socket holds about a millisecond of work, so a worker would sit idle whenever the warehouse lacked a core for
 * longer. Large columns therefore wait in a numbered slot of the tray, and a reply reuses the slot of its request.
 *
 * Node reports a socket with nothing to read by throwing, which costs more than a whole exchange. So before each
 * frame the worker rings a bell: it writes the number of its frames, modulo 256, into the tray's first byte.
 */

import { readSync, writeSync } from 'node:fs';
import { PREFIX_BYTES, readPrefix, setSlot } from './frames.js';

/** They are numbered from 1. */
export const SLOTS = 16;
const SLOT_BYTES = 2 ** 21;
const MIN_PARKED_BYTES = 2 ** 13;

/** How many bytes a read or write moved. */
export function moved(transfer: () => number): number {
  try {
    return transfer();
  } catch {
    return 0;
  }
}

export interface Arrival {
  /** Room for the whole frame. */
  readonly frame: Buffer;
  /** How much of it comes through the socket. */
  readonly streamed: number;
  readonly slot: number;
}

export class Tray {
  private readonly bell = Buffer.alloc(1);

  constructor(readonly descriptor: number) {}

  /** Returns what is left of the frame for the socket: all of it, if it has no slot, suits none, or the disk is full. */
  park(frame: Buffer, slot: number): Buffer {
    const { bodyBytes } = readPrefix(frame);
    const start = frame.length - bodyBytes;
    if (slot === 0 || bodyBytes < MIN_PARKED_BYTES || bodyBytes > SLOT_BYTES) return frame;
    if (moved(() => writeSync(this.descriptor, frame, start, bodyBytes, slot * SLOT_BYTES)) < bodyBytes) return frame;
    setSlot(frame, slot);
    return frame.subarray(0, start);
  }

  /** Starts on the frame that has this prefix, and fetches its columns if they are parked. */
  expect(prefix: Buffer, mostBytes = Number.POSITIVE_INFINITY): Arrival {
    const { headerBytes, bodyBytes, slot } = readPrefix(prefix);
    const start = PREFIX_BYTES + headerBytes;
    if (start + bodyBytes > mostBytes) throw new RangeError('The frame is too large');
    const frame = Buffer.allocUnsafeSlow(start + bodyBytes);
    frame.set(prefix);
    if (slot && readSync(this.descriptor, frame, start, bodyBytes, slot * SLOT_BYTES) < bodyBytes)
      throw new RangeError('The columns are not in their slot');
    return { frame, streamed: slot ? start : frame.length, slot };
  }

  ring(): void {
    this.bell[0] = (this.bell[0] as number) + 1;
    writeSync(this.descriptor, this.bell, 0, 1, 0);
  }

  /** Whether the worker has started on more than so many frames. */
  hasRungAfter(frames: number): boolean {
    return readSync(this.descriptor, this.bell, 0, 1, 0) === 1 && this.bell[0] !== frames % 256;
  }
}
