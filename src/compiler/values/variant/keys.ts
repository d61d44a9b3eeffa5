/** The keys by which VARIANT values are compared. SQL gives the same keys as `types/variant/keys.ts` for usual values. */

import { quote, type Sql, sql } from '../../../engine/sql.js';
import { VARCHAR } from '../../../types/data-type.js';
import { decodeVariant, type Variant } from '../../../types/variant/index.js';
import { EXACT_DOUBLE, equalityText, orderText, RANKS } from '../../../types/variant/keys.js';
import { once } from '../once.js';
import { computed, isConstant, type Site, type Typed, typed } from '../typed.js';
import { isPlainNumber, isPlainString, mayHoldTags, unquoted } from './stored.js';

/** A double holds every number of this many digits. */
const DOUBLE_DIGITS = 15;

function keyOf(value: Typed, site: Site, text: (variant: Variant) => string, usual: (stored: Typed) => Sql): Typed {
  const exact = (stored: Typed): Typed =>
    computed(site, [stored], VARCHAR, (json: string) => text(decodeVariant(json)));
  if (isConstant(value)) return exact(value);
  return once([value], ([stored]) =>
    typed(sql`CASE ${usual(stored)} WHEN ${stored} IS NOT NULL THEN ${exact(stored)} END`, VARCHAR, value.nullable),
  );
}

/** Text that is equal for equal values. */
export const variantEqualityKey = (value: Typed, site: Site): Sql =>
  keyOf(value, site, equalityText, (stored) => sql`WHEN NOT ${mayHoldTags(stored)} THEN ${stored}`).sql;

/** Text that sorts as the values do. */
export const variantOrderKey = (value: Typed, site: Site): Sql =>
  keyOf(value, site, orderText, (stored) => {
    const double = sql`hex(create_sort_key(${stored}::DOUBLE, 'ASC NULLS LAST'))`;
    return sql`WHEN ${isPlainString(stored)} THEN ${quote(RANKS.text)} || ${unquoted(stored)}
      WHEN ${isPlainNumber(stored)} AND strlen(${stored}) <= ${DOUBLE_DIGITS}
      THEN ${quote(RANKS.number)} || ${double} || ${quote(EXACT_DOUBLE)}`;
  }).sql;
