/** Moves a DATE, TIME or TIMESTAMP by a number of units: DATEADD, and INTERVAL constants. */

import { invalidDatePart, invalidInterval } from '../../../errors/temporal.js';
import {
  type DataType,
  isTemporal,
  isTimestamp,
  TIME,
  TIMESTAMP_NTZ,
  timestampType,
  typeName,
} from '../../../types/data-type.js';
import { cast } from '../cast.js';
import { once } from '../once.js';
import { integerConstant, type Site, type Typed } from '../typed.js';
import { addDays, addMonths, MONTHS_IN, offsetIn } from './calendar.js';
import { type Int, intOf, minus, plus, split, times } from './integers.js';
import { atWallClock, dateOf, type Moment, momentOf, onDay, temporalResult, wallClockOf } from './moment.js';
import { findPart, isClockUnit, isPeriod, MICROS_IN, partAmong, UNITS, type Unit } from './parts.js';

/** Date functions answer with nine digits of a second, whatever their argument has. */
export function fullPrecision(type: DataType): DataType {
  if (isTimestamp(type)) return timestampType(type.kind);
  return type.kind === 'time' ? TIME : type;
}

export function addNanos(moment: Moment, count: Int): Moment {
  const [micros, spare] = split(plus(count, moment.spare), 1000n);
  return { ...moment, micros: plus(moment.micros, micros), spare };
}

export function shifted(moment: Moment, unit: Unit, count: Int, site: Site): Moment {
  if (unit === 'nanosecond') return addNanos(moment, count);
  if (isPeriod(unit)) return atWallClock(moment, addMonths(wallClockOf(moment), times(count, MONTHS_IN[unit])));
  const { micros, zone } = moment;
  const moved = plus(micros, times(count, MICROS_IN[unit]));
  if (!zone || isClockUnit(unit) || site.env.parameters.TIMESTAMP_DAY_IS_ALWAYS_24H)
    return { ...moment, micros: moved };
  // Whole days keep the time of day across a change of the clocks.
  return { ...moment, micros: plus(moved, minus(offsetIn(zone, micros), offsetIn(zone, moved))) };
}

/** Both arguments must be cheap to repeat. A TIME wraps round midnight, and takes no unit of a day or more. */
export function addUnits(value: Typed, unit: Unit, count: Typed, site: Site): Typed {
  const isDate = value.type.kind === 'date';
  const type = isDate && isClockUnit(unit) ? TIMESTAMP_NTZ : fullPrecision(value.type);
  return temporalResult([value, count], type, () => {
    const moment = momentOf(value, site);
    if (!isDate || (unit !== 'day' && unit !== 'week')) return shifted(moment, unit, intOf(count), site);
    return onDay(addDays(dateOf(moment), times(intOf(count), unit === 'week' ? 7n : 1n)));
  });
}

export interface IntervalStep {
  readonly count: bigint;
  readonly unit: Unit;
}

/** The steps of `INTERVAL '1 year, 2 days'`, in order. A fraction is rounded, and a bare number counts seconds. */
export function parseInterval(text: string, site: Site): IntervalStep[] {
  return text.split(',').map((step) => {
    const [, sign, whole, tenths = '0', word] = /^\s*([+-]?)\s*(\d+)(?:\.(\d)\d*)?\s*(\w*)\s*$/.exec(step) ?? [];
    if (whole === undefined) throw invalidInterval(text, site.span);
    const size = BigInt(whole) + (tenths >= '5' ? 1n : 0n);
    const name = word ? word.toUpperCase() : 'SECOND';
    const unit = findPart(name) === 'weekofyear' ? 'week' : partAmong(UNITS, name, 'DATEADD', site.span);
    return { count: sign === '-' ? -size : size, unit };
  });
}

/** `value + INTERVAL 'text'`, or with a `sign` of -1 the same subtracted. */
export function addInterval(value: Typed, text: string, sign: number, site: Site): Typed {
  const steps = parseInterval(text, site);
  const start = isTemporal(value.type) ? value : cast(value, TIMESTAMP_NTZ, site);
  return steps.reduce((sum, { count, unit }, i) => {
    if (sum.type.kind === 'time' && !isClockUnit(unit)) {
      const operator = sign < 0 ? '-' : '+';
      const name = i === steps.length - 1 ? operator : 'DATEADD';
      throw invalidDatePart(`'${unit.toUpperCase()}'`, name, site.span, typeName(sum.type));
    }
    return once([sum], ([held]) => addUnits(held, unit, integerConstant(count * BigInt(sign)), site));
  }, start);
}
