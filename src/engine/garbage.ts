/**
 * DuckDB's chunks have no call that frees them, and V8 does not know their size. Code that goes through a large result
 * makes few objects, so without a nudge hundreds of megabytes of chunks and buffers would wait for one collection.
 */

import type { MessagePort } from 'node:worker_threads';

type Collector = (options?: { type: 'minor' }) => void;

/** Collecting the young objects takes a fraction of a millisecond, which is less than mapping fresh memory does. */
const MAX_DISCARDED_BYTES = 4 * 2 ** 20;
/** A message costs more than the buffers that it frees, so they are gathered. */
const MAX_UNUSED_BYTES = 2 ** 19;

const unused: ArrayBuffer[] = [];
let unusedBytes = 0;
let collector: Collector | undefined;
let discarded = 0;
let nowhere: MessagePort | undefined;

/** Without options, collects everything. */
export const collectGarbage: Collector = (...options) => {
  if (!collector) {
    // These load on first use, to spare the start.
    const { setFlagsFromString } = process.getBuiltinModule('node:v8');
    setFlagsFromString('--expose-gc');
    collector = process.getBuiltinModule('node:vm').runInNewContext('gc') as Collector;
    if (!globalThis.gc) setFlagsFromString('--no-expose-gc');
  }
  collector(...options);
};

/** Notes memory outside the heap that is about to become garbage. */
export function discarding(bytes: number): void {
  discarded += bytes;
  if (discarded < MAX_DISCARDED_BYTES) return;
  discarded = 0;
  collectGarbage({ type: 'minor' });
}

/** Frees a large buffer that nothing else uses, by sending it nowhere. A small one may belong to Node's pool. */
export function free({ buffer }: ArrayBufferView): void {
  if (buffer.byteLength <= Buffer.poolSize) return;
  unused.push(buffer as ArrayBuffer);
  unusedBytes += buffer.byteLength;
  if (unusedBytes >= MAX_UNUSED_BYTES) sendUnused();
}

function sendUnused(): void {
  if (!nowhere) {
    nowhere = new (process.getBuiltinModule('node:worker_threads').MessageChannel)().port1;
    nowhere.close();
  }
  nowhere.postMessage(null, [...new Set(unused.splice(0))]);
  // V8 counts them until it has collected their objects, and past 64 MiB would collect everything.
  discarding(unusedBytes / 4);
  unusedBytes = 0;
}
