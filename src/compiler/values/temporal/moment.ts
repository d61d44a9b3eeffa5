/** Takes a DATE, TIME or TIMESTAMP apart into integers, and puts results back into their storage types. */

import { joinSql, raise, raw, type Sql, sql, stored } from '../../../engine/sql.js';
import { temporalOutOfRange } from '../../../errors/temporal.js';
import { type DataType, type NumberType, numberType } from '../../../types/data-type.js';
import { formatDecimal } from '../../../types/decimal.js';
import { isStructTimestamp } from '../../../types/storage.js';
import { floorDiv, floorMod } from '../../../types/temporal/calendar.js';
import { type Zone, zoneNamed } from '../../../types/temporal/zone.js';
import type { Timestamp, Value } from '../../../types/value.js';
import { constant, isConstant, type Site, type Typed, typed } from '../typed.js';
import {
  DAY,
  dateSql,
  dayOf,
  fromDate,
  fromTimestamp,
  instantIn,
  MINUTE,
  midnight,
  offsetIn,
  SECOND,
  timestampSql,
  wallClockIn,
} from './calendar.js';
import {
  asBigint,
  holding,
  type Int,
  isKnown,
  minus,
  plus,
  remainder,
  roundDown,
  times,
  truncated,
  truncatedRest,
  widened,
} from './integers.js';

export interface Moment {
  /** Microseconds since 1970: in UTC if the type has a zone, else on the wall clock. A TIME is on the first day. */
  readonly micros: Int;
  /** The 0 to 999 nanoseconds left over. */
  readonly spare: Int;
  /** The session's zone for LTZ, or for TZ the minutes east of UTC. */
  readonly zone?: Zone;
  readonly offset?: Int;
}

export const hasZone = ({ kind }: DataType): boolean => kind === 'timestamp_ltz' || kind === 'timestamp_tz';

export const sessionZone = (site: Site): Zone => zoneNamed(site.env.parameters.TIMEZONE);

function partsOfNanos(nanos: bigint): Moment {
  return { micros: floorDiv(nanos, 1000n), spare: floorMod(nanos, 1000n) };
}

function partsOfTimestamp(value: Typed): Moment {
  const hasOffset = value.type.kind === 'timestamp_tz';
  if (isConstant(value)) {
    const { nanos, offset } = value.constant as Timestamp;
    return { ...partsOfNanos(nanos), ...(hasOffset && { offset: BigInt(offset) }) };
  }
  if (!isStructTimestamp(value.type)) return { micros: fromTimestamp(value.sql), spare: 0n };
  const parts = { micros: fromTimestamp(sql`(${value}).us`), spare: asBigint(sql`(${value}).ns`) };
  return { ...parts, ...(hasOffset && { offset: asBigint(sql`(${value}).tz`) }) };
}

/** The value must be cheap to repeat, and not the constant NULL. */
export function momentOf(value: Typed, site: Site): Moment {
  switch (value.type.kind) {
    case 'date':
      return {
        micros: midnight(isConstant(value) ? BigInt(value.constant as number) : fromDate(value.sql)),
        spare: 0n,
      };
    case 'time':
      if (isConstant(value)) return partsOfNanos(value.constant as bigint);
      return { micros: truncated(value, 1000n), spare: truncatedRest(value, 1000n) };
    case 'timestamp_ltz':
      return { ...partsOfTimestamp(value), zone: sessionZone(site) };
    default:
      return partsOfTimestamp(value);
  }
}

export const wallClockOf = ({ micros, zone, offset = 0n }: Moment): Int =>
  zone ? wallClockIn(zone, micros) : plus(micros, times(offset, MINUTE));

/** The day on the wall clock. */
export const dateOf = (moment: Moment): Int => dayOf(wallClockOf(moment));

/** Minutes east of UTC. */
export const offsetOf = ({ micros, zone, offset }: Moment): Int =>
  offset ?? (zone ? truncated(offsetIn(zone, micros), MINUTE) : times(micros, 0n));

/** Another wall-clock time in the same zone, or at the same offset. */
export function atWallClock(moment: Moment, wall: Int, spare: Int = moment.spare): Moment {
  const { zone, offset = 0n } = moment;
  return { ...moment, micros: zone ? instantIn(zone, wall) : minus(wall, times(offset, MINUTE)), spare };
}

export const onDay = (days: Int): Moment => ({ micros: midnight(days), spare: 0n });

/** The instant as a TIMESTAMP_TZ with the offset that the zone has then. */
export const seenFrom = (zone: Zone, { micros, spare }: Moment): Moment => ({
  micros,
  spare,
  offset: offsetOf({ micros, spare, zone }),
});

export const scaleOf = (type: DataType): number => ('scale' in type ? type.scale : 0);

/** Drops the digits of a second that the type does not keep. */
export function withScale(moment: Moment, type: DataType): Moment {
  if (type.kind === 'date') return moment;
  const scale = scaleOf(type);
  if (scale > 6) return { ...moment, spare: roundDown(moment.spare, 10n ** BigInt(9 - scale)) };
  return { ...moment, micros: roundDown(moment.micros, 10n ** BigInt(6 - scale)), spare: 0n };
}

/** About 146,000 years either side of 1970. */
const MAX_MICROS = 2n ** 62n;

export const nanosOfSecond = ({ micros, spare }: Moment): Int => plus(times(remainder(micros, SECOND), 1000n), spare);

export const nanosSinceEpoch = ({ micros, spare }: Moment): Int => plus(times(widened(micros), 1000n), spare);

const nanosOfDay = ({ micros, spare }: Moment): Int => plus(times(remainder(micros, DAY), 1000n), spare);

function knownValue({ micros, spare, offset = 0n }: Moment, { kind }: DataType): Value | undefined {
  if (!isKnown(micros) || !isKnown(spare) || !isKnown(offset)) return undefined;
  if (kind === 'date') return Number(dayOf(micros));
  if (kind === 'time') return nanosOfDay({ micros, spare }) as bigint;
  return { nanos: micros * 1000n + spare, offset: Number(offset) };
}

function storedSql(moment: Moment, type: DataType, args: readonly Typed[]): Sql {
  if (type.kind === 'date') return dateSql(dayOf(moment.micros));
  if (type.kind === 'time') return sql`${nanosOfDay(moment)}`;
  if (!isStructTimestamp(type)) return timestampSql(moment.micros);
  const offset = moment.offset === undefined ? [] : [sql`tz: CAST(${moment.offset} AS SMALLINT)`];
  const fields = [sql`us: ${timestampSql(moment.micros)}`, sql`ns: CAST(${moment.spare} AS SMALLINT)`, ...offset];
  const present = args.filter((arg) => !isConstant(arg)).map((arg) => sql`${arg} IS NOT NULL`);
  return sql`(CASE WHEN ${joinSql(present, ' AND ')} THEN {${fields}} END)`;
}

const hasNull = (args: readonly Typed[]): boolean => args.some((arg) => arg.constant === null);
const anyNullable = (args: readonly Typed[]): boolean => args.some((arg) => arg.nullable);

/** A DATE, TIME or TIMESTAMP that `build` computes from `args`, or NULL if one of them is. */
export function temporalResult(args: readonly Typed[], type: DataType, build: () => Moment): Typed {
  if (hasNull(args)) return constant(null, type);
  const moment = build();
  const value = knownValue(moment, type);
  if (value === undefined) return typed(storedSql(moment, type, args), type, anyNullable(args));
  const micros = moment.micros as bigint;
  const fits = type.kind === 'time' || (micros > -MAX_MICROS && micros < MAX_MICROS);
  return fits ? constant(value, type) : typed(stored(raise(temporalOutOfRange()), type), type);
}

/** As `temporalResult`, where `build` gives a wall-clock time, to be read in `zone` if the type has one. */
export function placedResult(args: readonly Typed[], type: DataType, zone: () => Zone, build: () => Moment): Typed {
  if (!hasZone(type) || hasNull(args)) return temporalResult(args, type, build);
  const { micros: wall, spare } = build();
  const micros = instantIn(zone(), wall);
  if (type.kind === 'timestamp_ltz') return temporalResult(args, type, () => ({ micros, spare }));
  // The offset holds whole minutes, so the instant absorbs the seconds of local mean time.
  const withOffset = (instant: Int, shift: Int): Typed =>
    temporalResult(args, type, () => ({
      micros: plus(instant, truncatedRest(shift, MINUTE)),
      spare,
      offset: truncated(shift, MINUTE),
    }));
  return holding(micros, (instant) => holding(offsetIn(zone(), instant), (shift) => withOffset(instant, shift)));
}

/** A NUMBER whose unscaled digits `build` computes from `args`, or NULL if one of them is. */
export function numberResult(args: readonly Typed[], type: NumberType, build: () => Int): Typed {
  if (hasNull(args)) return constant(null, type);
  const digits = build();
  if (isKnown(digits)) return constant(digits, type);
  const unit = sql`${stored(digits, numberType(19))} * ${raw(formatDecimal(1n, type.scale))}`;
  return typed(stored(type.scale === 0 ? digits : unit, type), type, anyNullable(args));
}
