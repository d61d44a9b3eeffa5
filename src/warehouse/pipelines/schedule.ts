/** Reads the SCHEDULE of a task and the TARGET_LAG of a dynamic table. Times are milliseconds since 1970. */

import { createRequire } from 'node:module';
import type { Cron } from 'croner';
import { DAY, HOUR, MINUTE, nanosFromMillis, SECOND } from '../../common/durations.js';
import { invalidSchedule } from '../../errors/pipelines.js';
import { findZone, type Zone } from '../../types/temporal/zone.js';

const UNITS: Readonly<Record<string, number>> = { S: SECOND, M: MINUTE, H: HOUR, D: DAY };
const DURATION = /^(\d+)\s*(S|SECONDS?|M|MINS?|MINUTES?|H|HOURS?|DAYS?)$/;
const SHORTEST_INTERVAL = 10 * SECOND;
const LONGEST_INTERVAL = 8 * DAY;

/** Croner also takes `?`, `#`, `W` and a field for seconds, which Snowflake does not. */
const CRON = /^USING\s+CRON\s+([\d*,/-]+\s+[\d*,/-]+\s+[\dL*,/-]+\s+[\dA-Z*,/-]+)\s+([\dA-Z*,/-]+)\s+(\S+)$/;

/** The first run after a time, if there is ever one. An interval counts from when the task was resumed. */
export type Schedule = (after: number, resumedAt: number) => number | undefined;

/** The length of `5 minutes` and the like. */
export function durationOf(text: string): number | undefined {
  const [, count, unit = ''] = DURATION.exec(text.trim().toUpperCase()) ?? [];
  return count === undefined ? undefined : Number(count) * (UNITS[unit.charAt(0)] ?? 0);
}

const every =
  (interval: number): Schedule =>
  (after, resumedAt) => {
    const start = resumedAt - (resumedAt % SECOND);
    return start + (Math.floor((after - start) / interval) + 1) * interval;
  };

const offsetIn = (zone: Zone, time: number): number =>
  Number(zone.offsetAt(nanosFromMillis(time)) / nanosFromMillis(1));

/** The last moment, from `low` on, at which the zone still has the offset that it no longer has at `high`. */
function lastWithOffset(zone: Zone, low: number, high: number): number {
  const middle = Math.floor((low + high) / 2);
  if (middle === low) return low;
  return offsetIn(zone, middle) === offsetIn(zone, low)
    ? lastWithOffset(zone, middle, high)
    : lastWithOffset(zone, low, middle);
}

/**
 * A task runs whenever the zone's clocks show a matching time: twice if they repeat it, and not at all if they skip
 * it. Croner runs such a job exactly once, so it is given wall-clock times, one stretch of constant offset at a time.
 */
function byClocksOf(zone: Zone, cron: Cron): Schedule {
  return (after) => {
    for (let time = after; ; ) {
      const offset = offsetIn(zone, time + 1);
      const match = cron.nextRun(new Date(time + offset));
      if (!match) return undefined;
      const due = match.getTime() - offset;
      const reach = Math.min(due, time + 7 * DAY);
      if (offsetIn(zone, reach) !== offset) time = lastWithOffset(zone, time + 1, reach);
      else if (reach === due) return due;
      else time = reach;
    }
  };
}

function cronOf(pattern: string): Cron {
  const croner: typeof import('croner') = createRequire(import.meta.url)('croner');
  try {
    return new croner.Cron(pattern, { utcOffset: 0, sloppyRanges: true });
  } catch {
    throw invalidSchedule();
  }
}

export function parseSchedule(text: string): Schedule {
  const interval = durationOf(text) ?? 0;
  if (interval >= SHORTEST_INTERVAL && interval <= LONGEST_INTERVAL && !/DAY/i.test(text)) return every(interval);
  const [, date, weekdays, zoneName = ''] = CRON.exec(text.trim().toUpperCase()) ?? [];
  const zone = findZone(zoneName);
  if (!zone) throw invalidSchedule();
  return byClocksOf(zone, cronOf(`${date} ${weekdays === 'L' ? 'SAT' : weekdays}`));
}
