/** Runs asynchronous jobs in order of arrival, one at a time among those that share a key. */

import { unlessAborted } from '../common/abort.js';

export class Queue<Key> {
  private readonly last = new Map<Key, Promise<unknown>>();

  /** A job takes its place for all of its keys at once, so jobs cannot deadlock. `signal` ends only the wait. */
  async run<T>(keys: readonly Key[], job: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const earlier = keys.flatMap((key) => this.last.get(key) ?? []);
    let finish = (): void => {};
    const finished = Promise.all([...earlier, new Promise<void>((resolve) => (finish = resolve))]);
    for (const key of keys) this.last.set(key, finished);
    void finished.then(() => {
      for (const key of keys) if (this.last.get(key) === finished) this.last.delete(key);
    });
    try {
      if (earlier.length > 0) await unlessAborted(Promise.all(earlier), signal);
      return await job();
    } finally {
      finish();
    }
  }
}
