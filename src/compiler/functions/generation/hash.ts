/**
 * HASH. Snowflake does not publish its algorithm, so the numbers differ from its own, but they keep its guarantees:
 * equal values hash alike whatever their numeric type, and NULL hashes too. People store them, so they rest on
 * MD5 and not on DuckDB's hash, which may change between versions.
 */

import { type Sql, sql, stored } from '../../../engine/sql.js';
import { isTimestamp, numberType, TIMESTAMP_NTZ, timestampType, VARCHAR } from '../../../types/data-type.js';
import { cast } from '../../values/cast.js';
import { equalityKey } from '../../values/keys.js';
import type { Site, Typed } from '../../values/typed.js';
import { type Entry, scalar } from '../entry.js';
import { any } from '../params.js';

/** Text that is the same exactly for equal values, and the same as a VARIANT's key for numbers and plain strings. */
function canonicalText(value: Typed, site: Site): Sql {
  const { type } = value;
  if (type.kind === 'number') {
    const digits = cast(value, VARCHAR, site);
    return type.scale === 0 ? digits.sql : sql`rtrim(rtrim(${digits}, '0'), '.')`;
  }
  if (type.kind === 'float') {
    const whole = sql`CASE WHEN ${value} = trunc(${value}) THEN TRY_CAST(${value} AS DECIMAL(38,0)) END`;
    return sql`coalesce(${stored(whole, VARCHAR)}, ${stored(value, VARCHAR)})`;
  }
  // One `concat` copies the text once, where two `||` would twice.
  if (type.kind === 'text')
    return sql`CASE WHEN ${value} IS NOT NULL THEN concat('"', ${equalityKey(value, site)}, '"') END`;
  if (type.kind === 'timestamp_ntz') return stored(cast(value, TIMESTAMP_NTZ, site), VARCHAR);
  if (isTimestamp(type)) return stored(cast(value, timestampType('timestamp_ltz'), site), VARCHAR);
  return stored(equalityKey(value, site), VARCHAR);
}

export const hashFunctions: readonly Entry[] = [
  scalar({
    names: ['HASH'],
    params: [any],
    rest: any,
    returns: numberType(19),
    nullable: false,
    lower(args, site) {
      const parts = args.map((arg) => sql`coalesce(${canonicalText(arg, site)}, chr(1))`);
      const digest = sql`md5_number(concat_ws(chr(0), ${parts}))`;
      return sql`CAST(${digest} >> 64 AS HUGEINT) - ${1n << 63n}`;
    },
  }),
];
