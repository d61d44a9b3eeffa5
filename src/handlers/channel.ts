/**
 * The warehouse's end of a worker's socket. Frames arrive through the event loop, or sooner when they are polled for.
 *
 * Node reports a socket with nothing to read by throwing, which costs more than a whole exchange. So before each
 * frame the worker rings a bell: it writes the number of its frames, modulo 256, into a file of one byte.
 */

import { closeSync, openSync, readSync, unlinkSync, writeSync } from 'node:fs';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { free } from '../engine/garbage.js';
import { decodeFrame, encodeFrame, type Frame, frameSize, PREFIX_BYTES } from './frames.js';
import type { Reply, Request, Response } from './messages.js';

export interface Listener {
  /** The frame has memory of its own, which may be discarded. Throwing marks it as malformed. */
  onFrame(frame: Frame<Reply>): void;
  onMalformed(): void;
}

const MAX_FRAME_BYTES = 2 ** 30;

const scratch = Buffer.allocUnsafeSlow(1 << 18);

export function openBell(folder: string): number {
  const path = join(folder, 'bell');
  const bell = openSync(path, 'wx+');
  unlinkSync(path);
  return bell;
}

/** How many bytes a read or write moved. Any failure that lasts shows through the socket's events. */
function moved(transfer: () => number): number {
  try {
    return transfer();
  } catch {
    return 0;
  }
}

export class Channel {
  private readonly prefix = Buffer.alloc(PREFIX_BYTES);
  /** The frame that is arriving, or the prefix until its size is known. */
  private incoming = this.prefix;
  private filled = 0;
  private frames = 0;
  private isBroken = false;

  constructor(
    private readonly socket: Socket,
    private readonly bell: number,
    private readonly listener: Listener,
  ) {
    socket.on('data', (bytes: Buffer) => {
      this.receive(bytes, bytes.length);
      free([bytes]);
    });
  }

  write(frame: Frame<Request | Response>): void {
    const bytes = encodeFrame(frame);
    const { descriptor } = this;
    const written =
      descriptor === undefined || this.socket.writableLength ? 0 : moved(() => writeSync(descriptor, bytes));
    if (written === bytes.length) return;
    const rest = Buffer.from(bytes.subarray(written));
    this.socket.write(rest, () => free([rest]));
  }

  poll(): void {
    const { descriptor } = this;
    if (descriptor === undefined || readSync(this.bell, scratch, 0, 1, 0) === 0 || scratch[0] === this.frames % 256)
      return;
    this.receive(
      scratch,
      moved(() => readSync(descriptor, scratch, 0, scratch.length, null)),
    );
  }

  close(): void {
    this.socket.destroy();
    closeSync(this.bell);
  }

  /** Node offers no synchronous access to a socket, and its descriptor only here. It is gone once the socket closes. */
  private get descriptor(): number | undefined {
    return (this.socket as Socket & { _handle?: { fd: number } | null })._handle?.fd;
  }

  private receive(bytes: Buffer, size: number): void {
    try {
      for (let read = 0; read < size && !this.isBroken; ) {
        const copied = bytes.copy(this.incoming, this.filled, read, size);
        read += copied;
        this.filled += copied;
        if (this.filled === PREFIX_BYTES && this.incoming === this.prefix) this.expectFrame();
        if (this.filled === this.incoming.length) this.deliver();
      }
    } catch {
      this.isBroken = true;
      this.listener.onMalformed();
    }
  }

  private expectFrame(): void {
    const size = frameSize(this.prefix);
    if (size > MAX_FRAME_BYTES) throw new RangeError('The frame is too large');
    this.incoming = Buffer.allocUnsafeSlow(size);
    this.incoming.set(this.prefix);
  }

  private deliver(): void {
    const frame = decodeFrame<Reply>(this.incoming);
    this.incoming = this.prefix;
    this.filled = 0;
    this.frames++;
    this.listener.onFrame(frame);
  }
}
