/** Reads a request's bindings, in which every value is text beside the name of its type. */

import { DAY } from '../common/durations.js';
import { plainValues } from '../compiler/dml/insert.js';
import { decimalConstant } from '../compiler/values/literals.js';
import { constant, NULL, type Typed, textConstant } from '../compiler/values/typed.js';
import type { Binds, ExecuteOptions, Result } from '../connection/connection.js';
import { badRequest, invalidBindValue, unevenBatch } from '../errors/protocol.js';
import { fail, unsupported } from '../errors/sql-error.js';
import { tokensOf } from '../sql/lexer.js';
import { parseStatement } from '../sql/parse.js';
import { decodeBinary } from '../types/binary.js';
import { parseBoolean } from '../types/boolean.js';
import {
  BOOLEAN,
  binaryType,
  DATE,
  type DataType,
  FLOAT,
  TIME,
  TIMESTAMP_LTZ,
  TIMESTAMP_NTZ,
  TIMESTAMP_TZ,
  VARCHAR,
  VARIANT,
} from '../types/data-type.js';
import { divideRounded, magnitude, parseDecimal } from '../types/decimal.js';
import { parseFloatText } from '../types/float.js';
import { NANOS_PER_DAY } from '../types/temporal/calendar.js';
import { OFFSET_BIAS, type TypedValue, type Value } from '../types/value.js';
import { encodeVariant, parseJson } from '../types/variant/index.js';
import { field, isJson, type Json } from './http.js';
import { rowType } from './results/row-type.js';

type Reader = (text: string) => Typed | undefined;

/** Python sends the far dates of a batch in nanoseconds. As milliseconds they would lie past the year 300,000. */
const FIRST_NANOSECOND_DATE = 10n ** 16n;
/** Just past the year 9999, the last that any client's dates reach. */
const MAX_DAYS = 2_932_897n;

const integer = (text: string): bigint | undefined => (/^-?\d{1,21}$/.test(text) ? BigInt(text) : undefined);

const reading =
  (type: DataType, parse: (text: string) => Value | undefined): Reader =>
  (text) => {
    const value = parse(text);
    return value === undefined ? undefined : constant(value, type);
  };

function days(text: string): number | undefined {
  const since = integer(text);
  if (since === undefined) return undefined;
  const day = divideRounded(since, magnitude(since) < FIRST_NANOSECOND_DATE ? BigInt(DAY) : NANOS_PER_DAY, 'floor');
  return magnitude(day) <= MAX_DAYS ? Number(day) : undefined;
}

function timeOfDay(text: string): bigint | undefined {
  const nanos = integer(text);
  return nanos !== undefined && nanos >= 0n && nanos < NANOS_PER_DAY ? nanos : undefined;
}

const timestamp = (type: DataType): Reader =>
  reading(type, (text) => {
    const [, since = '', zone = OFFSET_BIAS] = /^(\S+)(?: (\d{1,4}))?$/.exec(text) ?? [];
    const nanos = integer(since);
    const offset = type.kind === 'timestamp_tz' ? Number(zone) - OFFSET_BIAS : 0;
    return nanos === undefined || offset > OFFSET_BIAS ? undefined : { nanos, offset };
  });

const document = reading(VARIANT, (text) => encodeVariant(parseJson(text)));

/** Numbers, text and bytes get the types that they would have as literals. */
const READERS = new Map<string, Reader>([
  [
    'FIXED',
    (text) => {
      const decimal = parseDecimal(text);
      return decimal && decimalConstant(decimal);
    },
  ],
  [
    'BINARY',
    (text) => {
      const bytes = decodeBinary(text, 'HEX');
      return bytes && constant(bytes, binaryType(Math.max(bytes.length, 1)));
    },
  ],
  ['TEXT', textConstant],
  ['ANY', textConstant],
  ['REAL', reading(FLOAT, parseFloatText)],
  ['BOOLEAN', reading(BOOLEAN, parseBoolean)],
  ['DATE', reading(DATE, days)],
  ['TIME', reading(TIME, timeOfDay)],
  ['TIMESTAMP', timestamp(TIMESTAMP_NTZ)],
  ['TIMESTAMP_NTZ', timestamp(TIMESTAMP_NTZ)],
  ['TIMESTAMP_LTZ', timestamp(TIMESTAMP_LTZ)],
  ['TIMESTAMP_TZ', timestamp(TIMESTAMP_TZ)],
  ['VARIANT', document],
  ['OBJECT', document],
  ['ARRAY', document],
]);

function readValue(given: unknown, typeName: string, invalid: typeof invalidBindValue): TypedValue {
  if (typeof given === 'object' && given !== null) throw badRequest('a bound value is no string');
  if (given === null || given === undefined) return { type: NULL.type, value: null };
  const read = READERS.get(typeName) ?? fail(unsupported(`binding of type ${typeName}`));
  const { type, constant: value = null } = read(String(given)) ?? fail(invalid(String(given), typeName));
  return { type, value };
}

/** A binding whose value is an array makes the statement run once for each element. */
export function readBindings(bindings: Json = {}, invalid = invalidBindValue): Pick<ExecuteOptions, 'binds' | 'batch'> {
  const columns = Object.entries(bindings).map(([name, binding]) => {
    if (!isJson(binding)) throw badRequest(`binding ${name} is no object`);
    const type = field(binding, 'type', 'string')?.toUpperCase() ?? 'TEXT';
    const { value } = binding;
    const values: readonly unknown[] = Array.isArray(value) ? value : [value];
    return { name: name.toUpperCase(), type, values, isArray: Array.isArray(value) };
  });
  const row = (index: number): Binds => {
    const binds: Record<string, TypedValue> = {};
    for (const { name, type, values } of columns) binds[name] = readValue(values[index], type, invalid);
    return binds;
  };
  const size = columns.find(({ isArray }) => isArray)?.values.length;
  if (size === undefined) return { binds: row(0) };
  if (size === 0) throw badRequest('its batch of bindings is empty');
  const uneven = columns.find(({ values }) => values.length !== size);
  if (uneven) throw unevenBatch(uneven.name, size, uneven.values.length);
  return { batch: Array.from({ length: size }, (_, index) => row(index)) };
}

export function questionMarks(text: string): number {
  if (!text.includes('?')) return 0;
  let count = 0;
  for (const token of tokensOf(text)) if (token.key === '?') count++;
  return count;
}

/** What JDBC learns of a prepared statement. It sends a batch as arrays only if each row will insert one. */
export function describeBindings(text: string, { statementType }: Result): Json {
  const count = questionMarks(text);
  const statement = count > 0 && statementType === 'insert' ? parseStatement(text) : undefined;
  return {
    numberOfBinds: count,
    metaDataOfBinds: rowType(Array.from({ length: count }, () => ({ name: '', type: VARCHAR, nullable: true }))),
    arrayBindSupported: statement?.kind === 'insert' && plainValues(statement.source) !== undefined,
  };
}
