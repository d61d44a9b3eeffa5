/** The TO_ and TRY_TO_ functions of numbers, text, BOOLEAN and BINARY, and SYSTEM$TYPEOF. */

import {
  type FormatUse,
  formatNotText,
  invalidTryCast,
  numericTextOutOfRange,
  storageBytes,
  unknownBinaryFormat,
  unparsableNumber,
} from '../../errors/conversion.js';
import { fail, SqlError } from '../../errors/sql-error.js';
import { type BinaryFormat, binaryFormat } from '../../types/binary.js';
import {
  BINARY,
  BOOLEAN,
  type DataType,
  FLOAT,
  isYearMonth,
  MAX_PRECISION,
  MAX_TEXT_LENGTH,
  type NumberType,
  sameType,
  shortTypeName,
  textType,
  typeName,
  VARCHAR,
} from '../../types/data-type.js';
import { type Decimal, fitDecimal } from '../../types/decimal.js';
import { decimalToFloat } from '../../types/float.js';
import { limitOf } from '../../types/interval.js';
import { numberParser } from '../../types/number-format/index.js';
import type { Value } from '../../types/value.js';
import { cast, mayBeNull, tryCast } from '../values/cast.js';
import { numberToText } from '../values/number-text.js';
import { binaryToText, type CastSite, textToBinary } from '../values/scalar-casts.js';
import { checkedNumberType } from '../values/type-names.js';
import { computed, constant, retyped, type Site, type Typed } from '../values/typed.js';
import { type Entry, scalar } from './entry.js';
import { any, binary, fixed, integer, numeric, optional, type Param, text } from './params.js';

const TEXT = textType(MAX_TEXT_LENGTH);

/** A format is told from a precision by its type alone. */
const format: Param = {
  ...text,
  coerces: [],
  convert: (arg, site) => (arg.type.kind === 'null' ? fail(formatNotText(site.span)) : arg),
};
const size = optional(fixed({ ...integer, coerces: [] }));

const sizedType = (precision: Typed | undefined, scale: Typed | undefined, site: Site): NumberType =>
  checkedNumberType(Number(precision?.constant ?? MAX_PRECISION), Number(scale?.constant ?? 0), site.span);

const formatNamed = (name: string): BinaryFormat => binaryFormat(name) ?? fail(unknownBinaryFormat(name));

const formatTarget = ({ kind }: DataType): FormatUse['target'] => (kind === 'float' ? 'REAL' : 'FIXED');

/** Reads text by a format model. `asValue` gives the value of the result's type, or undefined if it has none. */
function parsed(
  args: readonly Typed[],
  type: DataType,
  asValue: (number: Decimal) => Value | undefined,
  site: CastSite,
): Typed {
  const parse = numberParser(formatTarget(type));
  const strict = (input: string, model: string): Value => {
    const number = parse(input, model) ?? fail(unparsableNumber(input, model));
    return asValue(number) ?? fail(numericTextOutOfRange(input));
  };
  const lenient = (input: string, model: string): Value => {
    try {
      const number = parse(input, model);
      return (number && asValue(number)) ?? null;
    } catch (error) {
      // Even a bad model gives NULL.
      if (error instanceof SqlError) return null;
      throw error;
    }
  };
  return computed(site, args, type, site.lenient ? lenient : strict);
}

/** Unlike TRY_CAST, these take neither a bare NULL nor a number of another precision. */
const tryConvert = (value: Typed, type: DataType, site: Site): Typed =>
  value.type.kind === 'text' || sameType(value.type, type)
    ? tryCast(value, type, site)
    : fail(invalidTryCast(typeName(value.type), typeName(type), site.span));

/** The TO_ functions, or their TRY_TO_ forms. */
function converters(lenient: boolean): Entry[] {
  const named = (...targets: readonly string[]): string[] =>
    targets.map((target) => `${lenient ? 'TRY_' : ''}TO_${target}`);
  const convert = lenient ? tryConvert : cast;
  const withFormat = (site: Site, build: (site: CastSite) => Typed): Typed => {
    const result = build({ env: site.env, span: site.span, lenient });
    return lenient ? mayBeNull(result) : result;
  };
  const plain = (target: string, type: DataType): Entry =>
    scalar({ names: named(target), params: [any], bind: ([value], site) => convert(value, type, site) });
  const numberNames = named('NUMBER', 'DECIMAL', 'NUMERIC');
  return [
    plain('DOUBLE', FLOAT),
    plain('BOOLEAN', BOOLEAN),
    plain('BINARY', BINARY),
    scalar({
      names: numberNames,
      params: [any, size, size],
      bind: ([value, precision, scale], site) => convert(value, sizedType(precision, scale, site), site),
    }),
    scalar({
      names: numberNames,
      params: [text, format, size, size],
      bind([input, model, precision, scale], site) {
        const type = sizedType(precision, scale, site);
        return withFormat(site, (at) => parsed([input, model], type, (number) => fitDecimal(number, type), at));
      },
    }),
    scalar({
      names: named('DOUBLE'),
      params: [text, format],
      bind: (args, site) => withFormat(site, (at) => parsed(args, FLOAT, decimalToFloat, at)),
    }),
    scalar({
      names: named('BINARY'),
      params: [text, fixed(format)],
      bind: ([input, { constant: name }], site) =>
        typeof name === 'string'
          ? withFormat(site, (at) => textToBinary(input, formatNamed(name), at))
          : constant(null, BINARY),
    }),
  ];
}

/** The fewest bytes that hold the number with its sign. */
const bytesOf = (unscaled: bigint): number =>
  [1, 2, 4, 8].find((bytes) => BigInt.asIntN(8 * bytes, unscaled) === unscaled) ?? 16;

/** How Snowflake stores the value. For a NUMBER that is not a constant it looks at the data, which this does not. */
function physicalType({ type, constant: value }: Typed): string {
  switch (type.kind) {
    case 'number':
      return `SB${value === undefined ? storageBytes(type.precision) : bytesOf((value ?? 0n) as bigint)}`;
    case 'float':
      return 'DOUBLE';
    case 'boolean':
      return 'SB1';
    case 'date':
      return 'SB4';
    case 'time':
      return type.scale <= 4 ? 'SB4' : 'SB8';
    case 'timestamp_ntz':
    case 'timestamp_ltz':
      return type.scale <= 7 ? 'SB8' : 'SB16';
    case 'interval':
      return `SB${Math.max(bytesOf(limitOf(type) - 1n), isYearMonth(type) ? 2 : 8)}`;
    case 'timestamp_tz':
      return type.scale <= 3 ? 'SB8' : 'SB16';
    default:
      return 'LOB';
  }
}

const TO_CHAR = ['TO_CHAR', 'TO_VARCHAR'];

export const conversionFunctions: readonly Entry[] = [
  ...converters(false),
  ...converters(true),
  scalar({ names: TO_CHAR, params: [any], bind: ([value], site) => cast(value, TEXT, site) }),
  scalar({
    names: TO_CHAR,
    params: [{ ...numeric, coerces: [] }, format],
    bind: ([value, model], site) => numberToText(value, model, site),
  }),
  scalar({
    names: TO_CHAR,
    params: [{ ...binary, coerces: [] }, fixed(format)],
    bind: ([bytes, { constant: name }], site) =>
      typeof name === 'string' ? retyped(binaryToText(bytes, formatNamed(name), site), TEXT) : constant(null, TEXT),
  }),
  scalar({
    names: ['SYSTEM$TYPEOF'],
    params: [any],
    lazy: true,
    bind: ([value]) => constant(`${shortTypeName(value.type)}[${physicalType(value)}]`, VARCHAR),
  }),
];
