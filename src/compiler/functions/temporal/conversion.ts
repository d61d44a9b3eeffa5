/** TO_DATE, TO_TIME, the TO_TIMESTAMP family, their TRY_ forms, and TO_CHAR with a date format. */

import { argumentNotConstant } from '../../../errors/binding.js';
import { invalidConversionCall } from '../../../errors/temporal.js';
import {
  baseTypeName,
  DATE,
  type DataType,
  INTEGER,
  isNumeric,
  TIME,
  timestampType,
  typeName,
  VARCHAR,
} from '../../../types/data-type.js';
import { canCast, cast, tryCast } from '../../values/cast.js';
import { castTemporal, epochToTimestamp } from '../../values/temporal/index.js';
import { scaleOf } from '../../values/temporal/moment.js';
import { constant, isConstant, type Typed } from '../../values/typed.js';
import { type CallSite, scalar } from '../entry.js';
import { any, optional, text } from '../params.js';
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

function convert(value: Typed, site: CallSite): Typed {
  const target = targetOf(site);
  if (value.type.kind === 'number' && TIMESTAMP_NAMES.includes(site.name)) return fromEpoch(value, 0, site);
  // DATE alone takes a number, which it reads as it does the same digits in text.
  if (site.name === 'DATE' && isNumeric(value.type)) return cast(cast(value, VARCHAR, site), DATE, site);
  return (isLenient(site) && canCast(value.type, target) ? tryCast : cast)(value, target, site);
}

/** The second argument is a format for text, and a scale for a number. */
function convertWith(value: Typed, option: Typed, site: CallSite): Typed {
  const target = targetOf(site);
  if (value.type.kind === 'null') return constant(null, target);
  if (value.type.kind === 'text') {
    return castTemporal(value, target, site, { lenient: isLenient(site), format: cast(option, VARCHAR, site) });
  }
  if (value.type.kind === 'number' && TIMESTAMP_NAMES.includes(site.name)) {
    if (!isConstant(option)) throw argumentNotConstant(2, site.name, site.span);
    return fromEpoch(value, digitsOfSecond(cast(option, INTEGER, site), site), site);
  }
  const call = `${site.name}(${typeName(value.type)}, ${typeName(option.type)})`;
  throw invalidConversionCall(call, `TO_${baseTypeName(target)}`, site.span);
}

const toTemporal = scalar({
  names: [...STRICT_NAMES, ...LENIENT_NAMES],
  params: [any, optional(any)],
  bind: ([value, option], site) => (option ? convertWith(value, option, site) : convert(value, site)),
});

const toChar = scalar({
  names: ['TO_CHAR', 'TO_VARCHAR'],
  params: [{ ...temporal, coerces: [] }, text],
  bind: ([value, format], site) => castTemporal(value, VARCHAR, site, { format }),
});

export const conversionFunctions = [toTemporal, toChar];
