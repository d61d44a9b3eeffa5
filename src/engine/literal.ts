/** Writes a value as DuckDB SQL of exactly its storage type. */

import type { DataType } from '../types/data-type.js';
import { formatDecimal } from '../types/decimal.js';
import { isStructTimestamp } from '../types/storage.js';
import type { Timestamp, Value } from '../types/value.js';
import { quote, raw, type Sql, sql, stored } from './sql.js';

function timestampLiteral({ nanos, offset }: Timestamp, type: DataType): Sql {
  const spare = ((nanos % 1000n) + 1000n) % 1000n;
  const micros = sql`make_timestamp(${(nanos - spare) / 1000n})`;
  if (!isStructTimestamp(type)) return micros;
  return type.kind === 'timestamp_tz'
    ? sql`{us: ${micros}, ns: ${spare}::SMALLINT, tz: ${offset}::SMALLINT}`
    : sql`{us: ${micros}, ns: ${spare}::SMALLINT}`;
}

const floatText = (value: number): Sql => quote(Object.is(value, -0) ? '-0' : String(value));

export function literal(value: Value, type: DataType): Sql {
  if (value === null) return stored(raw('NULL'), type);
  switch (type.kind) {
    case 'number':
      return stored(quote(formatDecimal(value as bigint, type.scale)), type);
    case 'float':
      return stored(floatText(value as number), type);
    case 'boolean':
      return raw(value ? 'true' : 'false');
    case 'binary':
      return sql`unhex(${quote(Buffer.from(value as Uint8Array).toString('hex'))})`;
    case 'date':
      return sql`(DATE '1970-01-01' + ${value as number})`;
    case 'time':
    case 'interval':
      return stored(value as bigint, type);
    case 'timestamp_ntz':
    case 'timestamp_ltz':
    case 'timestamp_tz':
      return timestampLiteral(value as Timestamp, type);
    case 'vector':
      return stored(sql`[${(value as readonly number[]).map(floatText)}]`, type);
    default:
      return quote(value as string);
  }
}
