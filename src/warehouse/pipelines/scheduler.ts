/** Starts tasks and refreshes when they fall due, and knows what is running in the background. */

import { setMaxListeners } from 'node:events';
import { canceled } from '../../errors/engine.js';
import type { TimeSource } from '../clock.js';
import type { Services } from '../services.js';
import type { Saved } from '../snapshots/snapshot.js';
import { type Agenda, ManualClock } from './manual-clock.js';
import { Refresher } from './refresher.js';
import { TaskRunner } from './task-runner.js';

/** Work that is to start at a time. Once `start` has been called, even before it ends, it is no longer offered. */
export interface Appointment {
  readonly time: number;
  start(): Promise<void>;
}

/** Timers stand still while the machine sleeps, so none is trusted for longer than this. */
const LONGEST_SLEEP = 60_000;

/** Every statement that runs in the background listens to it. */
function newController(): AbortController {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  return controller;
}

export class Scheduler implements Agenda {
  readonly tasks: TaskRunner;
  readonly refresher: Refresher;
  /** The paths that wait to be loaded, by pipe. */
  readonly pendingFiles = new Map<number, Set<string>>();
  private stopping = newController();
  private readonly running = new Set<Promise<void>>();
  private readonly requested = new Set<Promise<void>>();
  private timer: NodeJS.Timeout | undefined;
  private keepsTime = false;
  private detach: (() => void) | undefined;

  constructor(private readonly services: Services) {
    this.tasks = new TaskRunner(services);
    this.refresher = new Refresher(services);
  }

  /** Aborts when the warehouse closes or returns to a snapshot. */
  get signal(): AbortSignal {
    return this.stopping.signal;
  }

  /** A manual clock says itself when to start what is due. */
  async start(source: TimeSource): Promise<void> {
    await this.tasks.journal.load();
    await this.refresher.journal.load();
    if (source instanceof ManualClock) this.detach = source.attach(this);
    else this.keepsTime = true;
    this.review();
  }

  async stop(): Promise<void> {
    this.keepsTime = false;
    await this.interrupt();
    this.detach?.();
  }

  /** Cancels what is running, and starts nothing until `work` is done. */
  async pausing(work: () => Promise<void>): Promise<void> {
    await this.interrupt();
    try {
      await work();
    } finally {
      this.stopping = newController();
      this.review();
    }
  }

  /** For a snapshot: the histories as they are now. */
  save(): Saved {
    const returns = [this.tasks.journal.mark(), this.refresher.journal.mark()];
    return {
      restore: async () => {
        for (const restore of returns) await restore();
        this.tasks.forgetTimetables();
      },
    };
  }

  /** Sets the timer anew, after anything that may change what is due. It does not keep the process alive. */
  review(): void {
    if (!this.keepsTime) return;
    clearTimeout(this.timer);
    const due = this.nextDue();
    if (due === undefined) return;
    const delay = Math.min(Math.max(due - this.services.clock.now(), 0), LONGEST_SLEEP);
    this.timer = setTimeout(() => this.startDue(), delay).unref();
  }

  now(): number {
    return this.services.clock.latest;
  }

  nextDue(): number | undefined {
    const times = this.appointments().map(({ time }) => time);
    return times.length ? Math.min(...times) : undefined;
  }

  startDue(): void {
    const now = this.services.clock.now();
    for (const { time, start } of this.appointments()) if (time <= now) this.follow(start());
    this.review();
  }

  /** Follows background work that a statement has asked for. */
  request(work: Promise<void>): void {
    this.follow(work, this.requested);
  }

  async idle(): Promise<void> {
    while (this.running.size + this.requested.size > 0) await Promise.all([...this.running, ...this.requested]);
  }

  /** Waits for the work that statements have asked for, and not for what a schedule has started. */
  async finishRequested(): Promise<void> {
    while (this.requested.size > 0) await Promise.all(this.requested);
  }

  private async interrupt(): Promise<void> {
    this.stopping.abort(canceled());
    clearTimeout(this.timer);
    await this.idle();
  }

  private appointments(): Appointment[] {
    return this.signal.aborted ? [] : [...this.tasks.appointments(), ...this.refresher.appointments()];
  }

  /** A failure that arrives here is one that no history shows. */
  private follow(work: Promise<void>, group = this.running): void {
    const followed: Promise<void> = work
      .catch((error) => {
        if (!this.signal.aborted) this.services.notice(`Background work failed: ${error.message}`);
      })
      .finally(() => {
        group.delete(followed);
        this.review();
      });
    group.add(followed);
  }
}
