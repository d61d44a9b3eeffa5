/** Casts to and from DATE, TIME and TIMESTAMP, and what else the binder needs of those types. */

import type { DataType, NumberType } from '../../../types/data-type.js';
import { isStructTimestamp } from '../../../types/storage.js';
import type { Zone } from '../../../types/temporal/zone.js';
import { once } from '../once.js';
import { retyped, type Site, type Typed } from '../typed.js';
import { textToTemporal } from './from-text.js';
import { intOf, split, times, unscaled } from './integers.js';
import {
  hasZone,
  type Moment,
  momentOf,
  placedResult,
  scaleOf,
  seenFrom,
  sessionZone,
  temporalResult,
  wallClockOf,
  withScale,
} from './moment.js';
import { temporalToText } from './to-text.js';

export { orderTimestamps, temporalKey } from './compare.js';
export { addInterval } from './shift.js';

/** The same instant, with an offset only for TIMESTAMP_TZ: its own, or else the session's. */
function rezoned(moment: Moment, { kind }: DataType, site: Site): Moment {
  if (kind !== 'timestamp_tz') return { micros: moment.micros, spare: moment.spare };
  return moment.offset === undefined ? seenFrom(sessionZone(site), moment) : moment;
}

function betweenTemporals(value: Typed, type: DataType, site: Site): Typed {
  const from = value.type;
  const keepsDigits = scaleOf(type) >= scaleOf(from);
  if (from.kind === type.kind && keepsDigits && isStructTimestamp(from) === isStructTimestamp(type)) {
    return retyped(value, type);
  }
  const zone = (): Zone => sessionZone(site);
  return once([value], ([held]) => {
    const source = (): Moment => momentOf(held, site);
    const kept = (moment: Moment): Moment => (keepsDigits ? moment : withScale(moment, type));
    if (hasZone(from) && hasZone(type)) return temporalResult([held], type, () => kept(rezoned(source(), type, site)));
    return placedResult([held], type, zone, () => kept({ micros: wallClockOf(source()), spare: source().spare }));
  });
}

function epochMoment(value: Typed, digits: number): Moment {
  const { scale } = value.type as NumberType;
  if (digits + scale <= 6) {
    const count = scale === 0 ? intOf(value) : split(unscaled(value), 1n)[0];
    return { micros: times(count, 10n ** BigInt(6 - digits - scale)), spare: 0n };
  }
  const [micros, rest] = split(unscaled(value), 10n ** BigInt(digits + scale - 6));
  const excess = digits + scale - 9;
  return { micros, spare: excess > 0 ? split(rest, 10n ** BigInt(excess))[0] : times(rest, 10n ** BigInt(-excess)) };
}

/** The timestamp at a NUMBER of seconds since 1970 in UTC, or with `digits` of 3 milliseconds, and so on. */
export function epochToTimestamp(value: Typed, digits: number, type: DataType, site: Site): Typed {
  return once([value], ([held]) =>
    temporalResult([held], type, () => rezoned(withScale(epochMoment(held, digits), type), type, site)),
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
