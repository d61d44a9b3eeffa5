/** A clock that moves only when it is told to, so that tests need not wait for schedules. */

export interface Duration {
  readonly days?: number;
  readonly hours?: number;
  readonly minutes?: number;
  readonly seconds?: number;
}

/** A Date, text that `new Date` reads, or milliseconds since 1970. */
export type Instant = Date | string | number;

/** What a clock needs from a warehouse that runs by it. */
export interface Agenda {
  /** The warehouse's own time, which each commit moves on by a millisecond so that no two share one. */
  now(): number;
  nextDue(): number | undefined;
  startDue(): void;
  idle(): Promise<void>;
}

function millisecondsOf(instant: Instant): number {
  const time = new Date(instant).getTime();
  if (Number.isNaN(time)) throw new RangeError(`'${instant}' is not a time.`);
  return time;
}

/**
 * Give one to `Warehouse.open({ clock })`. CURRENT_TIMESTAMP, Time Travel, retention, tasks and dynamic tables all
 * follow it. Scheduled work starts only inside `advance`, `advanceTo` and `settle`, each run at its own time.
 */
export class ManualClock {
  private time: number;
  private readonly agendas = new Set<Agenda>();
  private moving: Promise<unknown> = Promise.resolve();

  constructor(start: Instant = Date.now()) {
    this.time = millisecondsOf(start);
  }

  /** Milliseconds since 1970. */
  now(): number {
    return Math.max(this.time, ...[...this.agendas].map((agenda) => agenda.now()));
  }

  /** Moves on by a duration, and resolves once every run that falls due in it has ended. */
  advance(duration: Duration): Promise<void> {
    return this.move(() => {
      const { days = 0, hours = 0, minutes = 0, seconds = 0, ...unknown } = duration;
      const length = Math.round((((days * 24 + hours) * 60 + minutes) * 60 + seconds) * 1000);
      if (typeof duration !== 'object' || Object.keys(unknown).length || !Number.isFinite(length) || length < 0) {
        throw new RangeError('A duration has days, hours, minutes or seconds, and is not negative.');
      }
      return this.now() + length;
    });
  }

  /** As `advance`, up to and including a time. */
  advanceTo(instant: Instant): Promise<void> {
    return this.move(() => {
      const target = millisecondsOf(instant);
      if (target < this.time) throw new RangeError(`The clock cannot go back to ${new Date(target).toISOString()}.`);
      return Math.max(target, this.now());
    });
  }

  /** Waits for the runs that are due now or under way, such as that of an EXECUTE TASK. */
  settle(): Promise<void> {
    return this.advance({});
  }

  /** For the warehouse. It returns the function that detaches the agenda again. */
  attach(agenda: Agenda): () => void {
    this.agendas.add(agenda);
    return () => {
      this.time = this.now();
      this.agendas.delete(agenda);
    };
  }

  /** One move follows another. */
  private move(target: () => number): Promise<void> {
    const moved = this.moving.then(() => this.runUntil(target()));
    this.moving = moved.catch(() => undefined);
    return moved;
  }

  private async runUntil(target: number): Promise<void> {
    for (;;) {
      const agendas = [...this.agendas];
      for (const agenda of agendas) await agenda.idle();
      const due = Math.min(...agendas.map((agenda) => agenda.nextDue() ?? Infinity));
      this.time = Math.max(this.time, Math.min(due, target));
      if (due > target) return;
      for (const agenda of agendas) agenda.startDue();
    }
  }
}
