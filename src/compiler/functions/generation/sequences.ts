/** SEQ1 to SEQ8: row numbers that wrap around at the size of an integer. */

import { sql } from '../../../engine/sql.js';
import { invalidArgumentValue } from '../../../errors/string.js';
import { numberType } from '../../../types/data-type.js';
import { digitCount } from '../../../types/decimal.js';
import { type Entry, scalar } from '../entry.js';
import { fixed, integer, optional } from '../params.js';

function sequence(bytes: number): Entry {
  const limit = 1n << BigInt(8 * bytes - 1);
  return scalar({
    names: [`SEQ${bytes}`],
    params: [optional(fixed(integer))],
    returns: numberType(digitCount(limit)),
    nullable: false,
    lower([sign], site) {
      const signed = sign ? sign.constant : 0n;
      if (signed !== 0n && signed !== 1n) throw invalidArgumentValue(String(signed), 'sign must be 0 or 1');
      const row = site.rowNumber();
      if (bytes === 8) return row;
      return signed ? sql`((${row} + ${limit}) & ${2n * limit - 1n}) - ${limit}` : sql`${row} & ${limit - 1n}`;
    },
  });
}

export const sequenceFunctions: readonly Entry[] = [1, 2, 4, 8].map(sequence);
