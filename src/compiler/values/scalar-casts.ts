/** Casts among NUMBER, FLOAT, BOOLEAN, VARCHAR and BINARY. A lenient cast gives NULL for a value that does not convert. */

import { joinSql, quote, raise, SLOT, type Sql, sql, storageSql, stored } from '../../engine/sql.js';
import {
  binaryTooLong,
  booleanNotRecognized,
  illegalEncoding,
  invalidUtf8,
  numberNotRecognized,
  numberOutOfRange,
  numericTextOutOfRange,
  stringTooLong,
} from '../../errors/conversion.js';
import { fail, type SqlError } from '../../errors/sql-error.js';
import { type BinaryFormat, decodeBinary, encodeBinary } from '../../types/binary.js';
import { FALSE_WORDS, parseBoolean, TRUE_WORDS } from '../../types/boolean.js';
import {
  BINARY,
  BOOLEAN,
  type DataType,
  DEFAULT_BINARY_LENGTH,
  DEFAULT_TEXT_LENGTH,
  FLOAT,
  type NumberType,
  numberType,
  type TextType,
  VARCHAR,
} from '../../types/data-type.js';
import {
  type Decimal,
  fitDecimal,
  formatDecimal,
  leadingDigits,
  parseDecimal,
  powerOfTen,
  rescale,
} from '../../types/decimal.js';
import {
  decimalToFloat,
  floatToDecimal,
  formatFloat,
  MAX_FLOAT_DIGITS,
  MIN_FLOAT_DIGITS,
  parseFloatText,
} from '../../types/float.js';
import { accelerated, doubleLiteral, folded, NARROW_PRECISION, roundedIfCertain } from './folding.js';
import { constant, isConstant, retyped, type Site, type Typed, typed } from './typed.js';

export interface CastSite extends Site {
  readonly lenient?: boolean;
}

const reject = (site: CastSite, error: () => SqlError): null => (site.lenient ? null : fail(error()));

/** `attempt`, which is NULL for a value that does not convert. The error's SLOT takes `shown`. */
const orRaise = (site: CastSite, attempt: Sql, value: Typed, error: SqlError, shown = value.sql): Sql =>
  site.lenient ? attempt : sql`coalesce(${attempt}, CASE WHEN ${value} IS NOT NULL THEN ${raise(error, shown)} END)`;

const tryStored = (value: Typed, type: DataType): Sql => sql`TRY_CAST(${value} AS ${storageSql(type)})`;

const hexOf = (bytes: Uint8Array): string => encodeBinary(bytes, 'HEX') ?? '';

function numberText(value: Typed): Sql {
  const from = value.type as NumberType;
  if (leadingDigits(from) > 0) return stored(value, VARCHAR);
  // DuckDB leaves out the zero before the point when the type has no digit there.
  return stored(stored(value, numberType(from.precision + 1, from.scale)), VARCHAR);
}

export function numberToNumber(value: Typed, type: NumberType, site: CastSite): Typed {
  const from = value.type as NumberType;
  const carry = type.scale < from.scale ? 1 : 0;
  if (!isConstant(value) && leadingDigits(from) + carry <= leadingDigits(type)) {
    return typed(stored(value, type), type, value.nullable);
  }
  const tooLarge = (text: string): SqlError => numberOutOfRange(text, type, value.nullable);
  return folded(site, [value], {
    returns: type,
    exact: (unscaled: bigint) =>
      fitDecimal({ unscaled, scale: from.scale }, type) ??
      reject(site, () => tooLarge(formatDecimal(unscaled, from.scale))),
    lower: ([number]) => orRaise(site, tryStored(number, type), number, tooLarge(SLOT), numberText(number)),
  });
}

export const floatToNumber = (value: Typed, type: NumberType, site: CastSite): Typed =>
  accelerated(site, [value], {
    returns: type,
    exact: (float: number) =>
      (Number.isFinite(float) ? fitDecimal(floatToDecimal(float), type) : undefined) ??
      reject(site, () => numberOutOfRange(formatFloat(float), type, value.nullable)),
    // DuckDB scales by a power of ten first, which rounds.
    lower: ([float]) => (type.scale === 0 ? tryStored(float, type) : roundedIfCertain(float.sql, type)),
  });

/** Snowflake reads the digits into a 64- or 128-bit integer, and does not recognise those that overflow it. */
function textTooLarge(text: string, { unscaled, scale }: Decimal, type: NumberType): SqlError {
  const digits = rescale(unscaled, scale, type.scale);
  const bits = type.precision <= NARROW_PRECISION ? 64 : 128;
  return BigInt.asIntN(bits, digits) === digits ? numericTextOutOfRange(text) : numberNotRecognized(text);
}

export const textToNumber = (value: Typed, type: NumberType, site: CastSite): Typed =>
  accelerated(site, [value], {
    returns: type,
    exact(text: string) {
      const decimal = parseDecimal(text);
      if (!decimal) return reject(site, () => numberNotRecognized(text));
      return fitDecimal(decimal, type) ?? reject(site, () => textTooLarge(text, decimal, type));
    },
    // DuckDB reads underscores as separators, and rounds before it applies an exponent.
    lower: ([text]) =>
      sql`CASE WHEN NOT (contains(${text}, '_') OR contains(${text}, 'e') OR contains(${text}, 'E'))
        THEN ${tryStored(text, type)} END`,
  });

export const booleanToNumber = (value: Typed, type: NumberType, site: CastSite): Typed => {
  const digit = numberType(1);
  const number = folded(site, [value], {
    returns: digit,
    exact: (truth: boolean) => BigInt(truth),
    lower: ([truth]) => stored(truth, digit),
  });
  return numberToNumber(number, type, site);
};

/** Up to this many digits, a DOUBLE holds a NUMBER's integer exactly, and DuckDB's division by the scale rounds once. */
const EXACT_FLOAT_DIGITS = 15;

/** The largest power of ten that a DOUBLE holds exactly. */
const EXACT_FLOAT_SCALE = 22;

export function numberToFloat(value: Typed, site: Site): Typed {
  const { precision, scale } = value.type as NumberType;
  return folded(site, [value], {
    returns: FLOAT,
    exact: (unscaled: bigint) => decimalToFloat({ unscaled, scale }),
    lower([number]) {
      const direct = stored(number, FLOAT);
      const viaText = stored(stored(number, VARCHAR), FLOAT);
      if (scale > EXACT_FLOAT_SCALE) return viaText;
      if (precision <= EXACT_FLOAT_DIGITS) return direct;
      const limit = constant(powerOfTen(scale === 0 ? Math.min(precision - 1, 18) : EXACT_FLOAT_DIGITS), number.type);
      return sql`CASE WHEN abs(${number}) < ${limit} THEN ${direct} ELSE ${viaText} END`;
    },
  });
}

export const textToFloat = (value: Typed, site: CastSite): Typed =>
  accelerated(site, [value], {
    returns: FLOAT,
    exact: (text: string) => parseFloatText(text) ?? reject(site, () => numberNotRecognized(text)),
    lower: ([text]) =>
      sql`CASE WHEN NOT (contains(${text}, '_') OR contains(${text}, '(')) THEN ${tryStored(text, FLOAT)} END`,
  });

export const numberToBoolean = (value: Typed, site: Site): Typed =>
  folded(site, [value], {
    returns: BOOLEAN,
    exact: (unscaled: bigint) => unscaled !== 0n,
    lower: ([number]) => sql`(${number} <> ${constant(0n, number.type)})`,
  });

export const floatToBoolean = (value: Typed, site: Site): Typed =>
  accelerated(site, [value], {
    returns: BOOLEAN,
    exact: (float: number) => (Number.isFinite(float) ? float !== 0 : fail(booleanNotRecognized(formatFloat(float)))),
    lower: ([float]) => sql`CASE WHEN isfinite(${float}) THEN ${float} <> 0 END`,
  });

export const textToBoolean = (value: Typed, site: CastSite): Typed =>
  accelerated(site, [value], {
    returns: BOOLEAN,
    exact: (text: string) => parseBoolean(text) ?? reject(site, () => booleanNotRecognized(text)),
    lower: ([text]) =>
      sql`CASE WHEN lower(${text}) IN (${TRUE_WORDS.map(quote)}) THEN true
        WHEN lower(${text}) IN (${FALSE_WORDS.map(quote)}) THEN false END`,
  });

export function numberToText(value: Typed, site: Site): Typed {
  const { scale } = value.type as NumberType;
  const exact = (unscaled: bigint): string => formatDecimal(unscaled, scale);
  return folded(site, [value], { returns: VARCHAR, exact, lower: ([number]) => numberText(number) });
}

export const floatToText = (value: Typed, site: Site): Typed =>
  folded(site, [value], {
    returns: VARCHAR,
    exact: formatFloat,
    lower([float]) {
      const formats = Array.from({ length: MAX_FLOAT_DIGITS - MIN_FLOAT_DIGITS }, (_, extra) => {
        const format = quote(`%.${MIN_FLOAT_DIGITS + extra}g`);
        return sql`WHEN abs(${float}) < ${doubleLiteral(10 ** (extra + 1))} THEN ${format}`;
      });
      const format = sql`CASE ${joinSql(formats, ' ')} ELSE '%.${MAX_FLOAT_DIGITS}g' END`;
      return sql`CASE WHEN isnan(${float}) THEN 'NaN' ELSE printf(${format}, ${float}) END`;
    },
  });

export const booleanToText = (value: Typed, site: Site): Typed =>
  folded(site, [value], { returns: VARCHAR, exact: String, lower: ([truth]) => stored(truth, VARCHAR) });

export function binaryToText(value: Typed, format: BinaryFormat, site: CastSite): Typed {
  const exact = (bytes: Uint8Array): string | null =>
    encodeBinary(bytes, format) ?? reject(site, () => invalidUtf8(hexOf(bytes)));
  if (format === 'UTF-8') {
    return accelerated(site, [value], { returns: VARCHAR, exact, lower: ([bytes]) => sql`try(decode(${bytes}))` });
  }
  const lower = ([bytes]: readonly [Typed]): Sql => (format === 'HEX' ? sql`hex(${bytes})` : sql`base64(${bytes})`);
  return folded(site, [value], { returns: VARCHAR, exact, lower });
}

export const textToBinary = (value: Typed, format: BinaryFormat, site: CastSite): Typed =>
  accelerated(site, [value], {
    returns: BINARY,
    exact: (text: string) => decodeBinary(text, format) ?? reject(site, () => illegalEncoding(text, format)),
    lower([text]) {
      if (format === 'UTF-8') return sql`encode(${text})`;
      return format === 'HEX'
        ? sql`CASE WHEN regexp_full_match(${text}, '([[:xdigit:]]{2})*') THEN unhex(${text}) END`
        : sql`CASE WHEN strlen(${text}) % 4 = 0 AND regexp_full_match(${text}, '[[:alnum:]+/]*={0,2}')
            THEN from_base64(${text}) END`;
    },
  });

/** Gives text another length or collation, checking that it fits. */
export function textToText(value: Typed, type: TextType, site: CastSite): Typed {
  const { length } = type;
  if (length >= Math.min((value.type as TextType).length, DEFAULT_TEXT_LENGTH)) return retyped(value, type);
  return folded(site, [value], {
    returns: type,
    exact: (text: string) =>
      text.length <= length || [...text].length <= length ? text : reject(site, () => stringTooLong(text)),
    lower: ([text]) =>
      orRaise(site, sql`CASE WHEN length(${text}) <= ${length} THEN ${text} END`, text, stringTooLong(SLOT)),
  });
}

type BinaryType = Extract<DataType, { kind: 'binary' }>;

export function binaryToBinary(value: Typed, type: BinaryType, site: CastSite): Typed {
  const { length } = type;
  if (length >= Math.min((value.type as BinaryType).length, DEFAULT_BINARY_LENGTH)) return retyped(value, type);
  return folded(site, [value], {
    returns: type,
    exact: (bytes: Uint8Array) => (bytes.length <= length ? bytes : reject(site, () => binaryTooLong(hexOf(bytes)))),
    lower([bytes]) {
      const fitting = sql`CASE WHEN octet_length(${bytes}) <= ${length} THEN ${bytes} END`;
      return orRaise(site, fitting, bytes, binaryTooLong(SLOT), sql`hex(${bytes})`);
    },
  });
}
