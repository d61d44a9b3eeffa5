/** TO_DATE, TO_TIME, the TO_TIMESTAMP family, their TRY_ forms, and TO_CHAR with a date format. */

import { DATE, type DataType, INTEGER, TIME, timestampType, VARCHAR } from '../../../types/data-type.js';
import { cast, tryCast } from '../../values/cast.js';
import { castTemporal, epochToTimestamp } from '../../values/temporal/index.js';
import { scaleOf } from '../../values/temporal/moment.js';
import type { Typed } from '../../values/typed.js';
import { type CallSite, scalar } from '../entry.js';
import { any, fixed, integer, param, text } from '../params.js';
import { digitsOfSecond, temporal, timestampNamed } from './arguments.js';

const TIMESTAMP_NAMES = ['TO_TIMESTAMP', 'TO_TIMESTAMP_NTZ', 'TO_TIMESTAMP_LTZ', 'TO_TIMESTAMP_TZ'];
const STRICT_NAMES = ['TO_DATE', 'DATE', 'TO_TIME', 'TIME', ...TIMESTAMP_NAMES];
const LENIENT_NAMES = ['TO_DATE', 'TO_TIME', ...TIMESTAMP_NAMES].map((name) => `TRY_${name}`);

function targetOf(site: CallSite): DataType {
  if (site.name.endsWith('DATE')) return DATE;
  return site.name.endsWith('TIME') ? TIME : timestampNamed(site);
}

const isLenient = (site: CallSite): boolean => site.name.startsWith('TRY_');

/** The result keeps as many digits of a second as the count has. */
function fromEpoch(count: Typed, digits: number, site: CallSite): Typed {
  const type = timestampType(timestampNamed(site).kind, Math.min(digits + scaleOf(count.type), 9));
  return epochToTimestamp(count, digits, type, site);
}

const withoutFormat = scalar({
  names: [...STRICT_NAMES, ...LENIENT_NAMES],
  params: [any],
  bind([value], site) {
    if (isLenient(site)) return tryCast(value, targetOf(site), site);
    if (value.type.kind === 'number') {
      if (TIMESTAMP_NAMES.includes(site.name)) return fromEpoch(value, 0, site);
      // DATE alone takes a number, which it reads as it does the same digits in text.
      if (site.name === 'DATE') return cast(cast(value, VARCHAR, site), DATE, site);
    }
    return cast(value, targetOf(site), site);
  },
});

const withFormat = scalar({
  names: [...STRICT_NAMES, ...LENIENT_NAMES],
  params: [param('VARCHAR', ['text'], [], VARCHAR), param('VARCHAR', ['text'], [], VARCHAR)],
  bind: ([value, format], site) => castTemporal(value, targetOf(site), site, { lenient: isLenient(site), format }),
});

const withScale = scalar({
  names: TIMESTAMP_NAMES,
  params: [param('NUMBER', ['number'], [], INTEGER), fixed(integer)],
  bind: ([count, digits], site) => fromEpoch(count, digitsOfSecond(digits, site), site),
});

const toChar = scalar({
  names: ['TO_CHAR', 'TO_VARCHAR'],
  params: [{ ...temporal, coerces: [] }, text],
  bind: ([value, format], site) => castTemporal(value, VARCHAR, site, { format }),
});

export const conversionFunctions = [withoutFormat, withFormat, withScale, toChar];
