/** Which types convert to which, explicitly and implicitly, and who performs each conversion. */

import { stored } from '../../engine/sql.js';
import {
  columnTypeMismatch,
  incompatibleTypes,
  invalidCast,
  invalidIntermediateType,
  invalidTryCast,
} from '../../errors/conversion.js';
import { fail } from '../../errors/sql-error.js';
import { type BinaryFormat, binaryFormat } from '../../types/binary.js';
import {
  type DataType,
  isContainer,
  isTemporal,
  isTimestamp,
  isYearMonth,
  MAX_PRECISION,
  numberType,
  sameType,
  type TypeKind,
  textType,
  typeName,
  VARCHAR,
} from '../../types/data-type.js';
import { parseDecimal, trimDecimal } from '../../types/decimal.js';
import { decimalConstant } from './literals.js';
import {
  binaryToBinary,
  binaryToText,
  booleanToNumber,
  booleanToText,
  type CastSite,
  floatToBoolean,
  floatToNumber,
  floatToText,
  numberToBoolean,
  numberToFloat,
  numberToNumber,
  numberToText,
  textToBinary,
  textToBoolean,
  textToFloat,
  textToNumber,
  textToText,
} from './scalar-casts.js';
import { castTemporal } from './temporal/index.js';
import { intervalToNumber, intervalToText, numberToInterval, textToInterval } from './temporal/intervals.js';
import { constant, isConstant, retyped, type Site, type Typed, typed } from './typed.js';
import { fromVariant, toVariant } from './variant/index.js';

/** The three kinds of timestamp convert alike. */
export type Family = Exclude<TypeKind, `timestamp${string}`> | 'timestamp';

const familyOf = (type: DataType): Family => (isTimestamp(type) ? 'timestamp' : (type.kind as Family));

/** For each source, the other families that it converts to by itself, and those that need a cast. */
const CONVERSIONS: Readonly<Record<Family, { implicit: readonly Family[]; explicit: readonly Family[] }>> = {
  null: { implicit: [], explicit: [] },
  number: { implicit: ['float', 'boolean', 'text', 'variant'], explicit: ['timestamp', 'interval', 'array'] },
  float: { implicit: ['number', 'boolean', 'text', 'variant'], explicit: ['array'] },
  boolean: { implicit: ['text', 'variant'], explicit: ['number', 'array'] },
  text: {
    implicit: ['number', 'float', 'boolean', 'binary', 'date', 'time', 'timestamp', 'interval'],
    explicit: ['variant', 'array'],
  },
  binary: { implicit: [], explicit: ['text', 'variant', 'array'] },
  date: { implicit: ['timestamp', 'text'], explicit: ['variant', 'array'] },
  time: { implicit: ['text'], explicit: ['variant', 'array'] },
  timestamp: { implicit: ['date', 'time', 'text'], explicit: ['variant', 'array'] },
  interval: { implicit: [], explicit: ['text', 'number'] },
  variant: {
    implicit: ['number', 'float', 'boolean', 'text', 'date', 'time', 'timestamp', 'array', 'object'],
    explicit: ['binary', 'map', 'vector'],
  },
  array: { implicit: ['variant', 'vector'], explicit: ['text'] },
  object: { implicit: ['variant'], explicit: ['text', 'array', 'map'] },
  map: { implicit: [], explicit: ['variant', 'object'] },
  vector: { implicit: [], explicit: ['array'] },
};

export function canCoerce(from: DataType, to: DataType): boolean {
  if (from.kind === 'interval' && to.kind === 'interval') return isYearMonth(from) === isYearMonth(to);
  const [source, target] = [familyOf(from), familyOf(to)];
  return source === target || source === 'null' || CONVERSIONS[source].implicit.includes(target);
}

export const canCast = (from: DataType, to: DataType): boolean =>
  canCoerce(from, to) || CONVERSIONS[familyOf(from)].explicit.includes(familyOf(to));

const sessionFormat = (name: string): BinaryFormat => binaryFormat(name) ?? 'HEX';

function scalarToText(value: Typed, site: CastSite): Typed {
  switch (value.type.kind) {
    case 'number':
      return numberToText(value, site);
    case 'float':
      return floatToText(value, site);
    case 'boolean':
      return booleanToText(value, site);
    case 'binary':
      return binaryToText(value, sessionFormat(site.env.parameters.BINARY_OUTPUT_FORMAT), site);
    default:
      return value;
  }
}

function convertScalar(value: Typed, type: DataType, site: CastSite): Typed {
  const from = value.type.kind;
  switch (type.kind) {
    case 'number':
      if (from === 'number') return numberToNumber(value, type, site);
      if (from === 'float') return floatToNumber(value, type, site);
      return from === 'text' ? textToNumber(value, type, site) : booleanToNumber(value, type, site);
    case 'float':
      return from === 'text' ? textToFloat(value, site) : numberToFloat(value, site);
    case 'boolean':
      if (from === 'text') return textToBoolean(value, site);
      return from === 'float' ? floatToBoolean(value, site) : numberToBoolean(value, site);
    case 'text':
      return textToText(scalarToText(value, site), type, site);
    case 'binary': {
      const format = sessionFormat(site.env.parameters.BINARY_INPUT_FORMAT);
      return binaryToBinary(from === 'text' ? textToBinary(value, format, site) : value, type, site);
    }
    default:
      return refuseCast(value.type, type, site);
  }
}

/** Where two types of interval meet, a value keeps even what the fields of its new type do not show. */
function convertInterval(value: Typed, type: DataType, site: CastSite): Typed {
  if (type.kind === 'text') return textToText(intervalToText(value, VARCHAR, site), type, site);
  if (type.kind !== 'interval') return convert(intervalToNumber(value, site), type, site);
  if (value.type.kind === 'interval') return retyped(value, type);
  return (value.type.kind === 'text' ? textToInterval : numberToInterval)(value, type, site);
}

function refuseCast(from: DataType, to: DataType, { span }: Site): never {
  if (from.kind === 'time' && isTimestamp(to)) throw incompatibleTypes(typeName(from), typeName(to), span);
  const target = { text: 'VARCHAR', float: 'DOUBLE' }[to.kind as string] ?? to.kind.toUpperCase();
  return fail(invalidCast(typeName(from), typeName(to), `TO_${target}`, span));
}

function convert(value: Typed, type: DataType, site: CastSite): Typed {
  const from = value.type;
  if (sameType(from, type)) return value;
  if (from.kind === 'null') {
    // A column of bare NULLs is read all the same, since it may come from a subquery that fails.
    return isConstant(value) ? constant(null, type) : typed(stored(value, type), type);
  }
  if (!canCast(from, type)) refuseCast(from, type, site);
  if (value.constant === null) return constant(null, type);
  if (from.kind === 'interval' || type.kind === 'interval') return convertInterval(value, type, site);
  const options = { lenient: site.lenient ?? false };
  if (type.kind === 'variant') return toVariant(value, site);
  if (isContainer(type)) return fromVariant(isContainer(from) ? value : toVariant(value, site), type, site, options);
  if (!isContainer(from) && !isTemporal(from) && !isTemporal(type)) return convertScalar(value, type, site);
  const delegate = isContainer(from) ? fromVariant : castTemporal;
  if (type.kind === 'text') return textToText(delegate(value, VARCHAR, site, options), type, site);
  return delegate(value, type, site, options);
}

/** Text keeps its collation unless the type has its own. */
const collatedLike = (type: DataType, source: DataType): DataType =>
  type.kind === 'text' && source.kind === 'text' && source.collation && !type.collation
    ? textType(type.length, source.collation)
    : type;

export const cast = (value: Typed, type: DataType, site: Site): Typed =>
  convert(value, collatedLike(type, value.type), { env: site.env, span: site.span });

/** Like `cast`, but a value that does not convert becomes NULL. Only text changes its family this way. */
export function tryCast(value: Typed, type: DataType, site: Site): Typed {
  const from = value.type;
  const allowed =
    from.kind === 'null' || (from.kind === 'text' ? !isContainer(type) : familyOf(from) === familyOf(type));
  if (!allowed && !(isContainer(from) && isContainer(type)))
    throw invalidTryCast(typeName(from), typeName(type), site.span);
  return mayBeNull(convert(value, collatedLike(type, from), { env: site.env, span: site.span, lenient: true }));
}

export const mayBeNull = (value: Typed): Typed => (isConstant(value) ? value : { ...value, nullable: true });

/** Converts a value for storing in a column, which only an implicit conversion may do. */
export function assign(value: Typed, type: DataType, site: Site, column?: string): Typed {
  if (canCoerce(value.type, type)) return convert(value, type, site);
  if (value.type.kind === 'time' && isTimestamp(type)) refuseCast(value.type, type, site);
  throw columnTypeMismatch(typeName(type), typeName(value.type), column, site.span);
}

/** Text where a number is expected: a constant has the type of its digits, and anything else is NUMBER(18,5). */
export function textAsNumber(value: Typed, site: Site): Typed {
  const decimal = typeof value.constant === 'string' ? parseDecimal(value.constant) : undefined;
  const scale = decimal ? trimDecimal(decimal).scale : 0;
  if (scale > MAX_PRECISION) throw invalidIntermediateType(scale, site.span);
  const number = decimal && decimalConstant(decimal);
  return number && (number.type.kind === 'number' || scale > 0) ? number : cast(value, numberType(18, 5), site);
}
