/** Dates and times from their parts, each of which may overflow into the next, and from the clock. */

import { at } from '../../../errors/sql-error.js';
import {
  DATE,
  type DataType,
  TIME,
  TIMESTAMP_KINDS,
  TIMESTAMP_LTZ,
  TIMESTAMP_NTZ,
  TIMESTAMP_TZ,
  timestampType,
} from '../../../types/data-type.js';
import { cast } from '../../values/cast.js';
import { addDays, firstDayOf, HOUR, MINUTE, midnight, SECOND } from '../../values/temporal/calendar.js';
import { type Int, intOf, minus, plus, times } from '../../values/temporal/integers.js';
import {
  type Moment,
  momentOf,
  onDay,
  placedResult,
  sessionZone,
  temporalResult,
} from '../../values/temporal/moment.js';
import { addNanos } from '../../values/temporal/shift.js';
import { constant, type Typed } from '../../values/typed.js';
import { type CallSite, type Entry, scalar } from '../entry.js';
import { date, fixed, integer, optional, param, text } from '../params.js';
import { digitsOfSecond, timestampNamed } from './arguments.js';
import { withZones } from './zones.js';

function dayFrom(parts: readonly Typed[]): Int {
  const [year, month, day] = [intOf(at(parts, 0)), intOf(at(parts, 1)), intOf(at(parts, 2))];
  return addDays(firstDayOf(plus(times(minus(year, 1970n), 12n), month, -1n)), minus(day, 1n));
}

/** Hours, minutes, seconds and perhaps nanoseconds after `start`. */
function clockFrom(parts: readonly Typed[], start: Int): Moment {
  const terms = [HOUR, MINUTE, SECOND].map((unit, i) => times(intOf(at(parts, i)), unit));
  const whole = { micros: plus(start, ...terms), spare: 0n };
  return parts[3] ? addNanos(whole, intOf(parts[3])) : whole;
}

const wallClockFrom = (parts: readonly Typed[]): Moment => clockFrom(parts.slice(3), midnight(dayFrom(parts)));

const given = (args: readonly (Typed | undefined)[]): Typed[] => args.filter((arg) => arg !== undefined);

const DATE_PARTS = [integer, integer, integer] as const;
const TIME_PARTS = [integer, integer, integer, optional(integer)] as const;

const dateFromParts = scalar({
  names: ['DATE_FROM_PARTS', 'DATEFROMPARTS'],
  params: DATE_PARTS,
  bind: (parts) => temporalResult(parts, DATE, () => onDay(dayFrom(parts))),
});

const timeFromParts = scalar({
  names: ['TIME_FROM_PARTS', 'TIMEFROMPARTS'],
  params: TIME_PARTS,
  bind: (parts) => temporalResult(given(parts), TIME, () => clockFrom(given(parts), 0n)),
});

const fromPartsNames = (...types: string[]): string[] =>
  types.flatMap((type) => [`${type}_FROM_PARTS`, `${type.replace('_', '')}FROMPARTS`]);

const timestampFromParts = scalar({
  names: fromPartsNames('TIMESTAMP', 'TIMESTAMP_NTZ', 'TIMESTAMP_LTZ', 'TIMESTAMP_TZ'),
  params: [...DATE_PARTS, ...TIME_PARTS],
  bind: (parts, site) =>
    placedResult(
      given(parts),
      timestampNamed(site),
      () => sessionZone(site),
      () => wallClockFrom(given(parts)),
    ),
});

const timestampFromPartsInZone = scalar({
  names: fromPartsNames('TIMESTAMP', 'TIMESTAMP_TZ'),
  params: [...DATE_PARTS, integer, integer, integer, integer, text],
  bind(args, site) {
    const inZone = withZones(args.slice(7), args.slice(0, 7), TIMESTAMP_TZ, site, (zones, parts) =>
      placedResult(
        parts,
        TIMESTAMP_TZ,
        () => at(zones, 0),
        () => wallClockFrom(parts),
      ),
    );
    return cast(inZone, timestampNamed(site), site);
  },
});

const timestampFromDateAndTime = scalar({
  names: fromPartsNames('TIMESTAMP', 'TIMESTAMP_NTZ'),
  params: [date, param('TIME', ['time'], ['text', 'variant', ...TIMESTAMP_KINDS], TIME)],
  bind: ([day, time], site) =>
    temporalResult([day, time], TIMESTAMP_NTZ, () => {
      const { micros, spare } = momentOf(time, site);
      return { micros: plus(momentOf(day, site).micros, micros), spare };
    }),
});

const now = (site: CallSite, type = TIMESTAMP_LTZ): Typed => constant({ nanos: site.env.session.now, offset: 0 }, type);

const nowTo = (names: readonly string[], typeOf: (scale: number) => DataType): Entry =>
  scalar({
    names,
    params: [optional(fixed(integer))],
    bind: ([digits], site) => cast(now(site), typeOf(digits ? digitsOfSecond(digits, site) : 9), site),
  });

export const constructionFunctions = [
  dateFromParts,
  timeFromParts,
  timestampFromParts,
  timestampFromPartsInZone,
  timestampFromDateAndTime,
  nowTo(['CURRENT_TIMESTAMP', 'LOCALTIMESTAMP', 'GETDATE', 'SYSTIMESTAMP'], (scale) =>
    timestampType('timestamp_ltz', scale),
  ),
  nowTo(['CURRENT_TIME', 'LOCALTIME'], (scale) => ({ kind: 'time', scale })),
  scalar({ names: ['CURRENT_DATE'], params: [], bind: (_, site) => cast(now(site), DATE, site) }),
  scalar({ names: ['SYSDATE'], params: [], bind: (_, site) => now(site, TIMESTAMP_NTZ) }),
];
