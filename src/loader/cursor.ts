/** An incremental cursor: it drops the records that earlier loads took, and works out where the next load starts. */

import { DAY, SECOND } from '../common/durations.js';
import { dateText } from '../dataframe/values/literals.js';
import { parseDecimal, rescale } from '../types/decimal.js';
import { checkChoice, checkOptions, LoadError } from './errors.js';
import { listOf, type TableHints } from './hints.js';
import { documentDigest } from './records/digest.js';
import { valueAt } from './records/json.js';
import { hasTimeOfDay, timestampText, utcText } from './records/timestamps.js';

export type CursorValue = string | number | bigint;

export interface Incremental {
  /** The field that rises as records are added or changed, such as `fields.updated`. */
  readonly cursor: string;
  /** Where the first load starts. */
  readonly initial?: CursorValue | Date | undefined;
  /** Loads from `initial` up to, but not including, this value. Such a backfill neither reads nor moves the cursor. */
  readonly end?: CursorValue | Date | undefined;
  /** Reads this far back again: seconds for a timestamp, days for a date, or else the cursor's own units. */
  readonly lag?: number | undefined;
  /** What to do with a record that has no cursor value. By default it is an error. */
  readonly onMissing?: 'error' | 'include' | 'exclude' | undefined;
}

export interface CursorState {
  readonly path: string;
  readonly last: CursorValue;
  /** The hashes of the records loaded with exactly that value. */
  readonly boundary: readonly string[];
}

/** A cursor value beside its instant, if it is a date or timestamp. */
interface Position {
  readonly value: CursorValue;
  readonly instant: string | undefined;
}

export function checkIncremental(incremental: Incremental, hints: TableHints): void {
  checkOptions('incremental', incremental, ['cursor', 'initial', 'end', 'lag', 'onMissing']);
  checkChoice('value of onMissing', incremental.onMissing, ['error', 'include', 'exclude']);
  if (incremental.lag && (hints.disposition !== 'merge' || incremental.lag < 0)) {
    throw new LoadError('A lag reads rows again, so it must be positive and needs the disposition merge.');
  }
  if (hints.strategy === 'scd2' && listOf(hints.mergeKey).length === 0) {
    throw new LoadError(
      'An incremental scd2 load needs a merge key, or it would retire every row that did not change.',
    );
  }
}

function positionOf(given: unknown): Position {
  const value = given instanceof Date ? dateText(given) : given;
  if (typeof value === 'bigint' || Number.isFinite(value)) return { value: value as number, instant: undefined };
  if (typeof value !== 'string') throw new LoadError('a cursor value must be a number, a text or a Date');
  const timestamp = /^\d+$/.test(value) ? undefined : timestampText(value);
  return { value, instant: timestamp && utcText(timestamp) };
}

const order = <T>(a: T, b: T): number => (a < b ? -1 : Number(a > b));

/** Times compare as instants and digits as numbers, however they are written. */
function compare(a: Position, b: Position): number {
  if (a.instant && b.instant) return order(a.instant, b.instant);
  if (typeof a.value !== 'string' && typeof b.value !== 'string') return order(a.value, b.value);
  const [x, y] = [parseDecimal(String(a.value)), parseDecimal(String(b.value))];
  if (x && y) {
    const scale = Math.max(x.scale, y.scale);
    return order(rescale(x.unscaled, x.scale, scale), rescale(y.unscaled, y.scale, scale));
  }
  if (typeof a.value === typeof b.value && !a.instant && !b.instant) return order(a.value, b.value);
  throw new LoadError(`the cursor values '${a.value}' and '${b.value}' cannot be compared`);
}

function lagged({ value, instant }: Position, lag: number): CursorValue {
  if (typeof value === 'number') return value - lag;
  if (!instant) {
    if (!/^-?\d+$/.test(String(value))) throw new LoadError(`A lag cannot be taken from the cursor value '${value}'.`);
    return BigInt(value) - BigInt(Math.ceil(lag));
  }
  const isDate = !hasTimeOfDay(String(value));
  const moved = new Date(Date.parse(`${instant}Z`) - lag * (isDate ? DAY : SECOND)).toISOString();
  return isDate ? moved.slice(0, 10) : moved.replace('.000', '');
}

export class Cursor {
  private readonly start: Position | undefined;
  private readonly end: Position | undefined;
  private last: Position | undefined;
  /** How many records with each hash were loaded at `start`. */
  private readonly loaded = new Map<string, number>();
  private boundary: string[] = [];
  /** Records at `last`. Most are soon passed, so they are hashed only by `settle`. */
  private unhashed: unknown[] = [];
  private readonly deduplicates: boolean;

  constructor(
    private readonly options: Incremental,
    private readonly hints: TableHints,
    saved: CursorState | undefined,
  ) {
    const { initial, end, lag } = options;
    // A merge key replaces whole groups of rows, so none of a group's rows may be held back.
    this.deduplicates = !lag && !(hints.disposition === 'merge' && listOf(hints.mergeKey).length > 0);
    this.start = initial === undefined ? undefined : positionOf(initial);
    this.end = end === undefined ? undefined : positionOf(end);
    if (!saved || this.end) return;
    if (saved.path !== options.cursor) {
      throw new LoadError(`The cursor was '${saved.path}' and is now '${options.cursor}'. Reset the pipeline first.`);
    }
    this.last = positionOf(saved.last);
    const resumed = lag ? positionOf(lagged(this.last, lag)) : this.last;
    if (!this.start || compare(resumed, this.start) > 0) this.start = resumed;
    if (!this.deduplicates) return;
    this.boundary = [...saved.boundary];
    for (const hash of saved.boundary) this.loaded.set(hash, (this.loaded.get(hash) ?? 0) + 1);
  }

  /** The lowest value that this load wants. */
  get since(): CursorValue | undefined {
    return this.start?.value;
  }

  /** Undefined if there is nothing new to remember. */
  get state(): CursorState | undefined {
    if (!this.last || this.end) return undefined;
    return { path: this.options.cursor, last: this.last.value, boundary: this.boundary };
  }

  admits(record: unknown): boolean {
    const { cursor, onMissing = 'error' } = this.options;
    const value = valueAt(record, cursor) ?? null;
    if (value === null) {
      if (onMissing === 'error') throw new LoadError(`it has no value for the cursor '${cursor}'`);
      return onMissing === 'include';
    }
    const position = positionOf(value);
    const fromStart = this.start ? compare(position, this.start) : 1;
    if (fromStart < 0 || (this.end && compare(position, this.end) >= 0)) return false;
    if (fromStart === 0 && this.wasLoaded(record)) return false;
    const fromLast = this.last ? compare(position, this.last) : 1;
    if (fromLast > 0) [this.last, this.boundary, this.unhashed] = [position, [], []];
    if (fromLast >= 0 && this.deduplicates) this.unhashed.push(record);
    return true;
  }

  /** Call before the source runs again, since it may reuse its objects. */
  settle(): void {
    for (const record of this.unhashed) this.boundary.push(this.hashOf(record));
    this.unhashed = [];
  }

  private wasLoaded(record: unknown): boolean {
    if (this.loaded.size === 0) return false;
    const hash = this.hashOf(record);
    const count = this.loaded.get(hash) ?? 0;
    if (count > 0) this.loaded.set(hash, count - 1);
    return count > 0;
  }

  /** A merge wants a record that changed again within one tick of the cursor, so there the key alone does not do. */
  private hashOf(record: unknown): string {
    const key = listOf(this.hints.primaryKey).map((name) => valueAt(record, name));
    const isKeyEnough = this.hints.disposition !== 'merge' && key.length > 0 && !key.includes(undefined);
    return documentDigest(isKeyEnough ? key : record);
  }
}
