/**
 * A Promise whose jobs wait in a queue that `finish` empties. Snowflake's procedure API is synchronous and has no
 * timers, so everything that a handler can wait for is in that queue. A bundle sees this class as `Promise`.
 */

type Settle = (value: unknown) => void;
type Reaction = ((value: never) => unknown) | null | undefined;
type Outcome = { status: 'fulfilled'; value: unknown } | { status: 'rejected'; reason: unknown };

let jobs: (() => void)[] = [];
const unhandled = new Set<QueuedPromise>();

export class QueuedPromise {
  outcome: Outcome | undefined;
  private readonly waiting: (() => void)[] = [];

  constructor(start: (resolve: Settle, reject: Settle) => void) {
    this.adopt(start);
  }

  static resolve(value?: unknown): QueuedPromise {
    return value instanceof QueuedPromise ? value : new QueuedPromise((resolve) => resolve(value));
  }

  static reject(reason: unknown): QueuedPromise {
    return new QueuedPromise((_, reject) => reject(reason));
  }

  static race(items: Iterable<unknown>): QueuedPromise {
    return new QueuedPromise((resolve, reject) => {
      for (const item of items) QueuedPromise.resolve(item).then(resolve, reject);
    });
  }

  static all(items: Iterable<unknown>): QueuedPromise {
    return new QueuedPromise((resolve, reject) => {
      const values = [...items];
      let left = values.length;
      if (left === 0) resolve(values);
      values.forEach((item, i) => {
        const keep = (value: unknown): void => {
          values[i] = value;
          if (--left === 0) resolve(values);
        };
        QueuedPromise.resolve(item).then(keep, reject);
      });
    });
  }

  static allSettled(items: Iterable<unknown>): QueuedPromise {
    const outcomeOf = (promise: QueuedPromise) => promise.catch(() => undefined).then(() => promise.outcome);
    return QueuedPromise.all(Array.from(items, (item) => outcomeOf(QueuedPromise.resolve(item))));
  }

  static any(items: Iterable<unknown>): QueuedPromise {
    return new QueuedPromise((resolve, reject) => {
      const reasons = Array.from(items, (item) => QueuedPromise.resolve(item).then(resolve, (reason) => reason));
      QueuedPromise.all(reasons).then((all: unknown[]) =>
        reject(new AggregateError(all, 'All promises were rejected')),
      );
    });
  }

  // biome-ignore lint/suspicious/noThenProperty: it is a promise
  then(onFulfilled?: Reaction, onRejected?: Reaction): QueuedPromise {
    unhandled.delete(this);
    return new QueuedPromise((resolve, reject) => {
      const react = (): void => {
        const outcome = this.outcome as Outcome;
        const [value, reaction, pass] =
          outcome.status === 'fulfilled' ? [outcome.value, onFulfilled, resolve] : [outcome.reason, onRejected, reject];
        try {
          if (typeof reaction === 'function') resolve(reaction(value as never));
          else pass(value);
        } catch (error) {
          reject(error);
        }
      };
      (this.outcome ? jobs : this.waiting).push(react);
    });
  }

  catch(onRejected?: Reaction): QueuedPromise {
    return this.then(undefined, onRejected);
  }

  finally(cleanUp?: () => unknown): QueuedPromise {
    const afterwards = () => QueuedPromise.resolve(cleanUp?.()).then(() => this);
    return this.then(afterwards, afterwards);
  }

  private adopt(start: (resolve: Settle, reject: Settle) => void): void {
    let isDecided = false;
    const once = (decide: Settle) => (value: unknown) => {
      if (isDecided) return;
      isDecided = true;
      decide(value);
    };
    const reject = once((reason) => this.settle({ status: 'rejected', reason }));
    const resolve = once((value) => {
      const then = (value as { then?: unknown } | null | undefined)?.then;
      if (typeof then === 'function') jobs.push(() => this.adopt(then.bind(value)));
      else this.settle({ status: 'fulfilled', value });
    });
    try {
      start(resolve, reject);
    } catch (error) {
      reject(error);
    }
  }

  private settle(outcome: Outcome): void {
    this.outcome = outcome;
    if (outcome.status === 'rejected' && this.waiting.length === 0) unhandled.add(this);
    jobs.push(...this.waiting.splice(0));
  }
}

/** Runs every job, and returns what the value settled to. As in Node, a rejection that nothing handled is a failure. */
export function finish(value: unknown): unknown {
  const promise = QueuedPromise.resolve(value);
  while (jobs.length > 0) {
    const due = jobs;
    jobs = [];
    for (const job of due) job();
  }
  for (const { outcome } of [promise, ...unhandled]) if (outcome?.status === 'rejected') throw outcome.reason;
  if (promise.outcome?.status === 'fulfilled') return promise.outcome.value;
  throw new Error('The procedure waits for a promise that nothing will settle.');
}
