/**
 * DuckDB's chunks have no call that frees them, and V8 does not know their size. Code that goes through a large result
 * makes few objects, so without a nudge hundreds of megabytes of chunks and buffers would wait for one collection.
 */

import type { MessagePort } from 'node:worker_threads';

type Collector = (options?: { type: 'minor' }) => void;

/** Collecting the young objects takes a fraction of a millisecond, which is less than mapping fresh memory does. */
const MAX_DISCARDED_BYTES = 4 * 2 ** 20;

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

/** Frees large buffers that nothing else uses, by sending them nowhere. Small ones may belong to Node's pool. */
export function free(pieces: readonly ArrayBufferView[]): void {
  const buffers = pieces
    .map(({ buffer }) => buffer as ArrayBuffer)
    .filter(({ byteLength }) => byteLength > Buffer.poolSize);
  if (buffers.length === 0) return;
  if (!nowhere) {
    nowhere = new (process.getBuiltinModule('node:worker_threads').MessageChannel)().port1;
    nowhere.close();
  }
  nowhere.postMessage(null, [...new Set(buffers)]);
}
