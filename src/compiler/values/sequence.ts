/** The next value of a sequence. */

import type { Sequence } from '../../catalog/objects.js';
import { counterName } from '../../catalog/physical.js';
import { quote, sql, stored } from '../../engine/sql.js';
import { numberType } from '../../types/data-type.js';
import { type Typed, typed } from './typed.js';

const SEQUENCE_TYPE = numberType(19);

export function nextValue(sequence: Sequence): Typed {
  const count = sql`nextval(${quote(counterName(sequence))})::HUGEINT`;
  const value = sql`${BigInt(sequence.base)} + ${count} * ${BigInt(sequence.increment)}`;
  return typed(stored(sql`(${value})::BIGINT`, SEQUENCE_TYPE), SEQUENCE_TYPE, false);
}
