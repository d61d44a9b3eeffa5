/** The OBJECTs in which estimating functions keep their state between queries. */

import { invalidState } from '../../../errors/aggregate.js';
import { fail } from '../../../errors/sql-error.js';
import { decodeVariant, encodeVariant, type Variant } from '../../../types/variant/index.js';
import { exactDigits } from '../../../types/variant/tree.js';

export const writeState = (fields: Readonly<Record<string, Variant>>): string | null =>
  encodeVariant(new Map(Object.entries(fields)));

/** The states that an aggregate gathered. */
export const gatheredStates = (items: string): Variant[] => decodeVariant(items) as Variant[];

export const fieldOf = (state: Variant, name: string): Variant => (state instanceof Map ? state.get(name) : undefined);

/** A member of a state that must be an array. `kind` names the state in the error. */
export const arrayIn = (member: Variant, kind: string): Variant[] =>
  Array.isArray(member) ? member : fail(invalidState(kind));

export const numberIn = (member: Variant, kind: string): number =>
  typeof member === 'number' ? member : Number(exactDigits(member) ?? fail(invalidState(kind)));
