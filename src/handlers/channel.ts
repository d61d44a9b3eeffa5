/** The warehouse's end of a worker's socket. Frames arrive through the event loop, or sooner when they are polled for. */

import { closeSync, readSync, writeSync } from 'node:fs';
import type { Socket } from 'node:net';
import { free } from '../engine/garbage.js';
import { decodeFrame, encodeFrame, type Frame, PREFIX_BYTES } from './frames.js';
import type { Reply, Request, Response } from './messages.js';
import { type Arrival, moved, type Tray } from './tray.js';

export interface Listener {
  /** The frame has memory of its own, which may be discarded. Throwing marks it as malformed. */
  onFrame(frame: Frame<Reply>): void;
  onMalformed(): void;
}

const MAX_FRAME_BYTES = 2 ** 30;

const scratch = Buffer.allocUnsafeSlow(1 << 18);

export class Channel {
  private readonly prefix = Buffer.alloc(PREFIX_BYTES);
  /** The frame that is arriving, once its prefix has. */
  private arrival: Arrival | undefined;
  private filled = 0;
  private frames = 0;
  private isBroken = false;

  constructor(
    private readonly socket: Socket,
    private readonly tray: Tray,
    private readonly listener: Listener,
  ) {
    socket.on('data', (bytes: Buffer) => {
      this.receive(bytes, bytes.length);
      free(bytes);
    });
  }

  /** A failure that lasts shows through the socket's events. */
  write(frame: Frame<Request | Response>, slot = 0): void {
    const bytes = this.tray.park(encodeFrame(frame), slot);
    const { descriptor } = this;
    const written =
      descriptor === undefined || this.socket.writableLength ? 0 : moved(() => writeSync(descriptor, bytes));
    if (written === bytes.length) return;
    const rest = Buffer.from(bytes.subarray(written));
    this.socket.write(rest, () => free(rest));
  }

  poll(): void {
    const { descriptor } = this;
    if (descriptor === undefined || !this.tray.hasRungAfter(this.frames)) return;
    this.receive(
      scratch,
      moved(() => readSync(descriptor, scratch, 0, scratch.length, null)),
    );
  }

  close(): void {
    this.socket.destroy();
    closeSync(this.tray.descriptor);
  }

  /** Node offers no synchronous access to a socket, and its descriptor only here. It is gone once the socket closes. */
  private get descriptor(): number | undefined {
    return (this.socket as Socket & { _handle?: { fd: number } | null })._handle?.fd;
  }

  private receive(bytes: Buffer, size: number): void {
    try {
      for (let read = 0; read < size && !this.isBroken; ) {
        const { frame = this.prefix, streamed = PREFIX_BYTES } = this.arrival ?? {};
        const copied = bytes.copy(frame, this.filled, read, Math.min(size, read + streamed - this.filled));
        read += copied;
        this.filled += copied;
        if (this.filled === PREFIX_BYTES) this.arrival ??= this.tray.expect(this.prefix, MAX_FRAME_BYTES);
        if (this.filled === this.arrival?.streamed) this.deliver(this.arrival.frame);
      }
    } catch {
      this.isBroken = true;
      this.listener.onMalformed();
    }
  }

  private deliver(bytes: Buffer): void {
    this.arrival = undefined;
    this.filled = 0;
    this.frames++;
    this.listener.onFrame(decodeFrame<Reply>(bytes));
  }
}
