/** Casts a VARIANT, ARRAY, OBJECT, MAP or VECTOR. SQL converts the usual values, and `convert.ts` the others. */

import { quote, type Sql, sql, storageSql } from '../../../engine/sql.js';
import { SqlError } from '../../../errors/sql-error.js';
import { type DataType, MAX_TEXT_LENGTH, sameType, textType, VARCHAR, VARIANT } from '../../../types/data-type.js';
import type { Value } from '../../../types/value.js';
import { tagPrefix } from '../../../types/variant/encoding.js';
import { XML_PREFIX } from '../../../types/variant/format.js';
import { decodeVariant } from '../../../types/variant/index.js';
import { tryCast } from '../cast.js';
import { once } from '../once.js';
import { computed, isConstant, retyped, type Site, type Typed, typed } from '../typed.js';
import { convertVariant } from './convert.js';
import { extractionOf, storedAt } from './paths.js';
import { hasTag, isPlainString, mayHoldTags, startsWith, unquoted } from './stored.js';
import { toVariant } from './to-variant.js';

interface Options {
  /** A value that does not convert becomes NULL. */
  readonly lenient?: boolean;
}

const ANY_TEXT = textType(MAX_TEXT_LENGTH);

function converted(value: Typed, type: DataType, site: Site, lenient = false): Typed {
  return computed(site, [value], type, (stored: string): Value => {
    try {
      return convertVariant(decodeVariant(stored), type, site);
    } catch (error) {
      if (lenient && error instanceof SqlError) return null;
      throw error;
    }
  });
}

/** Reads the text straight out of the enclosing document, if the value is a path into one. */
function asPlainText(value: Typed, site: Site): Typed {
  if (isConstant(value)) return converted(value, ANY_TEXT, site);
  const { document, path } = extractionOf(value);
  return once([document], ([whole]) =>
    once([typed(sql`json_extract_string(${whole}, ${quote(path)})`, ANY_TEXT)], ([text]) => {
      const exact = converted(typed(storedAt(whole, path), VARIANT), ANY_TEXT, site);
      return typed(
        sql`CASE WHEN ${mayHoldTags(text)} OR ${startsWith(text, XML_PREFIX)} THEN ${exact} ELSE ${text} END`,
        ANY_TEXT,
      );
    }),
  );
}

const payloadOf = (value: Typed): Sql => sql`${value}[${tagPrefix('number').length + 1}:-2]`;

/** The cast's result for the values that SQL converts exactly, and NULL for the others. */
function usualCase(value: Typed, type: DataType, site: Site): Sql | undefined {
  const ofString = (): Typed =>
    tryCast(typed(sql`CASE WHEN ${isPlainString(value)} THEN ${unquoted(value)} END`, VARCHAR), type, site);
  switch (type.kind) {
    case 'number':
    case 'float': {
      const isDigits = sql`regexp_full_match(${value}, '"-?\\d+(\\.\\d+)?"')`;
      const isExact =
        type.kind === 'float' ? sql`${hasTag(value, 'number')} OR ${hasTag(value, 'float')}` : hasTag(value, 'number');
      const digits = sql`CASE WHEN NOT ${startsWith(value, '"')} THEN ${value} WHEN ${isExact} THEN ${payloadOf(value)}
        WHEN ${isDigits} THEN ${value}[2:-2] END`;
      return sql`TRY_CAST(${digits} AS ${storageSql(type)})`;
    }
    case 'boolean':
      return sql`CASE ${value} WHEN 'true' THEN true WHEN 'false' THEN false END`;
    case 'date':
      return sql`CASE WHEN ${hasTag(value, 'date')} THEN DATE '1970-01-01' + ${payloadOf(value)}::INTEGER ELSE ${ofString()} END`;
    case 'time':
    case 'timestamp_ntz':
    case 'timestamp_ltz':
    case 'timestamp_tz':
      return ofString().sql;
    case 'array':
      if (type.element) return undefined;
      return sql`CASE WHEN ${startsWith(value, '[')} THEN ${value} WHEN ${value} <> 'null' THEN '[' || ${value} || ']' END`;
    case 'object':
      return type.fields ? undefined : sql`CASE WHEN ${startsWith(value, '{')} THEN ${value} END`;
    default:
      return undefined;
  }
}

/** Whether every value of the first type is stored just as the second would store it. */
function isStoredAlike(from: DataType, to: DataType): boolean {
  if (to.kind === 'variant' || sameType(from, to)) return true;
  if (to.kind === 'array') return from.kind === 'array' && !to.element;
  return to.kind === 'object' && !to.fields && (from.kind === 'object' || from.kind === 'map');
}

export function fromVariant(value: Typed, type: DataType, site: Site, { lenient = false }: Options = {}): Typed {
  if (value.type.kind === 'vector') {
    return sameType(value.type, type) ? value : fromVariant(toVariant(value, site), type, site, { lenient });
  }
  if (isStoredAlike(value.type, type)) return retyped(value, type);
  // `cast` checks the length.
  if (type.kind === 'text') return retyped(asPlainText(value, site), type);
  if (isConstant(value)) return converted(value, type, site, lenient);
  return once([value], ([stored]) => {
    const exact = converted(stored, type, site, lenient);
    const usual = usualCase(stored, type, site);
    return typed(usual ? sql`coalesce(${usual}, CASE WHEN ${stored} <> 'null' THEN ${exact} END)` : exact.sql, type);
  });
}
