/** CONVERT_TIMEZONE, and how a function takes time zones as arguments. */

import { at, fail } from '../../../errors/sql-error.js';
import { temporalOutOfRange, unknownTimeZone } from '../../../errors/temporal.js';
import { type DataType, TIMESTAMP_NTZ, TIMESTAMP_TZ } from '../../../types/data-type.js';
import { findZoneExactly, type Zone } from '../../../types/temporal/zone.js';
import type { Value } from '../../../types/value.js';
import { instantIn, wallClockIn } from '../../values/temporal/calendar.js';
import { momentOf, seenFrom, temporalResult } from '../../values/temporal/moment.js';
import { computed, constant, type Site, type Typed } from '../../values/typed.js';
import { scalar } from '../entry.js';
import { param, text } from '../params.js';

/** Zones that are known at compile time go into the SQL. Otherwise each row is computed as constants are. */
export function withZones(
  names: readonly Typed[],
  args: readonly Typed[],
  type: DataType,
  site: Site,
  build: (zones: readonly Zone[], args: readonly Typed[]) => Typed,
): Typed {
  const zones = names.map(({ constant: name }) => (typeof name === 'string' ? findZoneExactly(name) : undefined));
  if (zones.every((zone) => zone !== undefined)) return build(zones, args);
  return computed(site, [...names, ...args], type, (...values: Value[]) => {
    const rowZones = values
      .slice(0, names.length)
      .map((name) => findZoneExactly(name as string) ?? fail(unknownTimeZone(name as string)));
    const row = values.slice(names.length).map((value, i) => constant(value, at(args, i).type));
    return build(rowZones, row).constant ?? fail(temporalOutOfRange());
  });
}

const instant = param(
  'TIMESTAMP',
  ['timestamp_tz', 'timestamp_ltz'],
  ['timestamp_ntz', 'date', 'text', 'variant'],
  TIMESTAMP_TZ,
);
const wallClock = param('TIMESTAMP_NTZ', ['timestamp_ntz'], ['date', 'text', 'variant'], TIMESTAMP_NTZ);

const toZone = scalar({
  names: ['CONVERT_TIMEZONE'],
  params: [text, instant],
  bind: ([target, value], site) =>
    withZones([target], [value], TIMESTAMP_TZ, site, (zones, args) =>
      temporalResult(args, TIMESTAMP_TZ, () => seenFrom(at(zones, 0), momentOf(at(args, 0), site))),
    ),
});

const betweenZones = scalar({
  names: ['CONVERT_TIMEZONE'],
  params: [text, text, wallClock],
  bind: ([source, target, value], site) =>
    withZones([source, target], [value], TIMESTAMP_NTZ, site, (zones, args) =>
      temporalResult(args, TIMESTAMP_NTZ, () => {
        const { micros, spare } = momentOf(at(args, 0), site);
        return { micros: wallClockIn(at(zones, 1), instantIn(at(zones, 0), micros)), spare };
      }),
    ),
});

export const zoneFunctions = [toZone, betweenZones];
