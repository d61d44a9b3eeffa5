/** Compares timestamps that are stored as structs. */

import { raw, type Sql, sql, stored } from '../../../engine/sql.js';
import { BOOLEAN, TIMESTAMP_LTZ } from '../../../types/data-type.js';
import { once } from '../once.js';
import { type Typed, typed } from '../typed.js';

/** What a TIMESTAMP_TZ compares and groups by: it loses its offset, since one instant is equal in all. */
export const temporalKey = (value: Typed): Sql => stored(value, TIMESTAMP_LTZ);

/**
 * An inequality between two struct timestamps of one type, written on their fields. DuckDB merges two bounds on a
 * whole struct into a BETWEEN that it cannot run, whereas a bound on the microseconds lets it skip blocks of rows.
 */
export function orderTimestamps(operator: '<' | '<=' | '>' | '>=', left: Typed, right: Typed): Typed {
  const strictly = operator.charAt(0);
  return once([left, right], ([a, b]) => {
    const test = (field: string, symbol: string): Sql => sql`(${a}).${raw(field)} ${raw(symbol)} (${b}).${raw(field)}`;
    const decided = sql`(${test('us', strictly)} OR ${test('ns', operator)})`;
    return typed(sql`(${test('us', `${strictly}=`)} AND ${decided})`, BOOLEAN, a.nullable || b.nullable);
  });
}
