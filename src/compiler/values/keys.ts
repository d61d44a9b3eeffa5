/** What DuckDB compares in place of a value, so that grouping, joining and sorting follow Snowflake's rules. */

import type { Sql } from '../../engine/sql.js';
import { isSemiStructured } from '../../types/data-type.js';
import { collationKey } from './collation.js';
import { temporalKey } from './temporal/index.js';
import type { Site, Typed } from './typed.js';
import { variantEqualityKey, variantOrderKey } from './variant/index.js';

function scalarKey(value: Typed, site: Site): Sql {
  const { type } = value;
  if (type.kind === 'text' && type.collation) return collationKey(value, site);
  return type.kind === 'timestamp_tz' ? temporalKey(value) : value.sql;
}

/** Equal exactly when the values are. It is `value.sql` itself where the storage already compares rightly. */
export const equalityKey = (value: Typed, site: Site): Sql =>
  isSemiStructured(value.type) ? variantEqualityKey(value, site) : scalarKey(value, site);

/** Sorts as the values do. It is `value.sql` itself where the storage already sorts rightly. */
export const orderKey = (value: Typed, site: Site): Sql =>
  isSemiStructured(value.type) ? variantOrderKey(value, site) : scalarKey(value, site);
