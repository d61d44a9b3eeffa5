/** Time zones and daylight saving, from the IANA database that `Intl` carries. */

import { remembering } from '../../common/remembering.js';
import { fail } from '../../errors/sql-error.js';
import { unknownTimeZone } from '../../errors/temporal.js';
import { floorDiv, NANOS_PER_DAY, NANOS_PER_SECOND } from './calendar.js';

const SECONDS_PER_DAY = 86_400;
/** The range of `Date`, less a margin. */
const MAX_SECONDS = 8e12;
const MAX_CACHED_DAYS = 100_000;
const OFFSET = /GMT([+-])(\d+):(\d+)(?::(\d+))?$/;

export class Zone {
  readonly #format: Intl.DateTimeFormat | undefined;
  readonly #midnightOffset = remembering(MAX_CACHED_DAYS, (day: number) => this.#lookUp(day * SECONDS_PER_DAY));
  /** The IANA name, in its own letter case. */
  readonly name: string;

  constructor(name: string) {
    // Intl takes tens of milliseconds to start, which sessions in UTC need not pay.
    if (name !== 'UTC') this.#format = new Intl.DateTimeFormat('en-US', { timeZone: name, timeZoneName: 'longOffset' });
    this.name = this.#format?.resolvedOptions().timeZone ?? name;
  }

  /** Nanoseconds east of UTC at an instant. Before standard time, this is not a whole number of minutes. */
  offsetAt(instant: bigint): bigint {
    const seconds = Number(floorDiv(instant, NANOS_PER_SECOND));
    const day = Math.floor(seconds / SECONDS_PER_DAY);
    const offset = this.#midnightOffset(day);
    return BigInt(offset === this.#midnightOffset(day + 1) ? offset : this.#lookUp(seconds)) * NANOS_PER_SECOND;
  }

  /** The instant of a wall-clock time: the earlier one if the clocks repeat it, past the gap if they skip it. */
  instantOf(wall: bigint): bigint {
    const before = this.offsetAt(wall - NANOS_PER_DAY);
    const after = this.offsetAt(wall - before);
    return wall - (this.offsetAt(wall - after) === after ? after : before);
  }

  #lookUp(seconds: number): number {
    const millis = Math.max(-MAX_SECONDS, Math.min(seconds, MAX_SECONDS)) * 1000;
    const [, sign, hours = 0, minutes = 0, rest = 0] = this.#format?.format(millis).match(OFFSET) ?? [];
    return (sign === '-' ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(rest));
  }
}

const zones = new Map<string, Zone>();

/** The zone with this IANA name, in any letter case. */
export function findZone(name: string): Zone | undefined {
  const key = name.toUpperCase();
  // Newer versions of Intl also take offsets such as +05:30, which are not zone names.
  if (!zones.has(key) && /^[A-Z]/.test(key)) {
    try {
      zones.set(key, new Zone(key));
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
    }
  }
  return zones.get(key);
}

/** The only names of three letters in the IANA database. Intl also knows abbreviations such as PST. */
const SHORT_NAMES = new Set('CET EET EST GMT HST MET MST PRC ROC ROK UCT UTC WET'.split(' '));

/** As `findZone`, for an argument of a function, whose letter case counts. */
export function findZoneExactly(name: string): Zone | undefined {
  const zone = findZone(name);
  if (name.length === 3) return SHORT_NAMES.has(name) ? zone : undefined;
  const miscased = zone?.name !== name && zone?.name.toUpperCase() === name.toUpperCase();
  return miscased || /(^|\/)[a-z]/.test(name) ? undefined : zone;
}

export const zoneNamed = (name: string): Zone => findZone(name) ?? fail(unknownTimeZone(name));
