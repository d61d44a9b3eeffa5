/** Casts to and from DATE, TIME and TIMESTAMP, and what else the binder needs of those types. */

import { type Sql, sql, stored } from '../../../engine/sql.js';
import { type DataType, type NumberType, numberType, TIMESTAMP_LTZ } from '../../../types/data-type.js';
import { isStructTimestamp } from '../../../types/storage.js';
import { once } from '../once.js';
import { isConstant, retyped, type Site, type Typed } from '../typed.js';
import { textToTemporal } from './from-text.js';
import { asBigint, type Int, split, times } from './integers.js';
import {
  type Moment,
  momentOf,
  placed,
  scaleOf,
  seenFrom,
  sessionZone,
  temporalResult,
  wallClockOf,
  withScale,
} from './moment.js';
import { temporalToText } from './to-text.js';

export { addInterval } from './shift.js';

const hasZone = ({ kind }: DataType): boolean => kind === 'timestamp_ltz' || kind === 'timestamp_tz';

function converted(moment: Moment, from: DataType, to: DataType, site: Site): Moment {
  if (from.kind === to.kind) return moment;
  if (!hasZone(from) || !hasZone(to)) return placed(to.kind, site, wallClockOf(moment), moment.spare);
  const { micros, spare } = moment;
  return to.kind === 'timestamp_tz' ? seenFrom(sessionZone(site), moment) : { micros, spare };
}

function betweenTemporals(value: Typed, type: DataType, site: Site): Typed {
  const from = value.type;
  const keepsDigits = scaleOf(type) >= scaleOf(from);
  if (from.kind === type.kind && keepsDigits && isStructTimestamp(from) === isStructTimestamp(type)) {
    return retyped(value, type);
  }
  return once([value], ([held]) =>
    temporalResult([held], type, () => {
      const moment = converted(momentOf(held, site), from, type, site);
      return keepsDigits ? moment : withScale(moment, type);
    }),
  );
}

/** A NUMBER times ten to its scale. */
function unscaled(value: Typed): Int {
  if (isConstant(value)) return value.constant as bigint;
  const { scale } = value.type as NumberType;
  if (scale === 0) return { sql: sql`CAST(${value} AS HUGEINT)` };
  const [whole, factor] = [sql`trunc(${value})`, 10n ** BigInt(scale)];
  const fraction = sql`CAST(${stored(sql`${value} - ${whole}`, numberType(38, scale))} * ${factor} AS HUGEINT)`;
  return { sql: sql`(CAST(${whole} AS HUGEINT) * ${factor} + ${fraction})` };
}

function epochMoment(value: Typed, digits: number): Moment {
  const { scale } = value.type as NumberType;
  if (digits + scale <= 6) {
    const count = scale === 0 && !isConstant(value) ? asBigint(value) : split(unscaled(value), 1n)[0];
    return { micros: times(count, 10n ** BigInt(6 - digits - scale)), spare: 0n };
  }
  const [micros, rest] = split(unscaled(value), 10n ** BigInt(digits + scale - 6));
  const excess = digits + scale - 9;
  return { micros, spare: excess > 0 ? split(rest, 10n ** BigInt(excess))[0] : times(rest, 10n ** BigInt(-excess)) };
}

/** The timestamp at a NUMBER of seconds since 1970 in UTC, or with `digits` of 3 milliseconds, and so on. */
export function epochToTimestamp(value: Typed, digits: number, type: DataType, site: Site): Typed {
  return once([value], ([held]) =>
    temporalResult([held], type, () => {
      const moment = withScale(epochMoment(held, digits), type);
      return type.kind === 'timestamp_tz' ? seenFrom(sessionZone(site), moment) : moment;
    }),
  );
}

export interface TemporalCastOptions {
  /** Text that is not recognized becomes NULL. */
  readonly lenient?: boolean;
  /** A format model, in place of the session's. */
  readonly format?: Typed | undefined;
}

/** Converts between a temporal type and text, a NUMBER or another temporal type. The caller has checked the pair. */
export function castTemporal(value: Typed, type: DataType, site: Site, options: TemporalCastOptions = {}): Typed {
  if (type.kind === 'text') return temporalToText(value, type, site, options.format);
  if (value.type.kind === 'text') return textToTemporal(value, type, site, options.lenient ?? false, options.format);
  return value.type.kind === 'number' ? epochToTimestamp(value, 0, type, site) : betweenTemporals(value, type, site);
}

/** What a value compares and groups by: a TIMESTAMP_TZ loses its offset, since one instant is equal in all. */
export const temporalKey = (value: Typed): Sql =>
  value.type.kind === 'timestamp_tz' ? stored(value, TIMESTAMP_LTZ) : value.sql;
