/** Casts any value to VARIANT. */

import { quote, type Sql, sql, stored } from '../../../engine/sql.js';
import { invalidCast } from '../../../errors/conversion.js';
import { isSemiStructured, type NumberType, numberType, typeName, VARIANT } from '../../../types/data-type.js';
import { isStructTimestamp } from '../../../types/storage.js';
import type { Value } from '../../../types/value.js';
import { MARK, PLAIN_DECIMAL_LENGTH, storeValue, TAGS, TINY_DECIMAL } from '../../../types/variant/encoding.js';
import { once } from '../once.js';
import { computed, isConstant, retyped, type Site, type Typed, typed } from '../typed.js';
import { asText, startsWith, tagged } from './stored.js';

function storeDecimal(value: Typed, { precision, scale }: NumberType): Sql {
  // DuckDB writes no zero before the point unless the type has room for one.
  const text = asText(precision > scale ? value : stored(value, numberType(precision + 1, scale)));
  return once([typed(sql`rtrim(rtrim(${text}, '0'), '.')`, VARIANT)], ([digits]) => {
    const size = sql`ltrim(${digits}, '-')`;
    let plain = sql`contains(${digits}, '.')`;
    if (precision + '0.'.length > PLAIN_DECIMAL_LENGTH)
      plain = sql`${plain} AND strlen(${size}) <= ${PLAIN_DECIMAL_LENGTH}`;
    if (scale + '0.'.length > TINY_DECIMAL.length) plain = sql`${plain} AND NOT ${startsWith(size, TINY_DECIMAL)}`;
    return typed(sql`CASE WHEN ${plain} THEN ${digits} ELSE ${tagged('number', digits)} END`, VARIANT);
  }).sql;
}

function nanosText(timestamp: Typed): Sql {
  if (!isStructTimestamp(timestamp.type)) return asText(sql`epoch_us(${timestamp})::HUGEINT * 1000`);
  return asText(sql`epoch_us((${timestamp}).us)::HUGEINT * 1000 + (${timestamp}).ns`);
}

function storeScalar(value: Typed): Sql {
  const { type } = value;
  switch (type.kind) {
    case 'text': {
      const escaped = sql`${quote(MARK + TAGS.text)} || ${value}`;
      return asText(sql`to_json(CASE WHEN ${startsWith(value, MARK)} THEN ${escaped} ELSE ${value} END)`);
    }
    case 'number':
      return type.scale === 0 ? asText(value) : storeDecimal(value, type);
    case 'float':
      return tagged(type.kind, sql`replace(${asText(value)}, '-nan', 'nan')`);
    case 'time':
      return tagged(type.kind, asText(value));
    case 'binary':
      return tagged(type.kind, sql`hex(${value})`);
    case 'date':
      return tagged(type.kind, asText(sql`${value} - DATE '1970-01-01'`));
    case 'timestamp_ntz':
    case 'timestamp_ltz':
      return tagged(type.kind, nanosText(value));
    case 'timestamp_tz':
      return tagged(type.kind, sql`${nanosText(value)} || ',' || (${value}).tz`);
    default:
      return asText(value);
  }
}

export function toVariant(value: Typed, site: Site): Typed {
  const { type } = value;
  if (type.kind === 'variant') return value;
  if (type.kind === 'interval') throw invalidCast(typeName(type), 'VARIANT', 'TO_VARIANT', site.span);
  if (isSemiStructured(type) || type.kind === 'null') return retyped(value, VARIANT);
  if (isConstant(value) || type.kind === 'vector') {
    return computed(site, [value], VARIANT, (scalar: Value) => storeValue(scalar, type));
  }
  return once([value], ([scalar]) => typed(storeScalar(scalar), VARIANT, value.nullable));
}
