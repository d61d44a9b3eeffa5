/** How text, VARIANT and a bare NULL become numbers where one is expected. */

import { FLOAT, numberType, type TypeKind } from '../../../types/data-type.js';
import { cast, textAsNumber } from '../../values/cast.js';
import type { Site, Typed } from '../../values/typed.js';
import { numeric, type Param } from '../params.js';

/** The only argument of a function: text or a VARIANT is read as a FLOAT. */
export const numberOrFloat: Param = {
  ...numeric,
  convert: (arg, site) =>
    arg.type.kind === 'number' ? arg : cast(arg, arg.type.kind === 'null' ? numberType(2) : FLOAT, site),
};

/** One of two operands, left as it is since its conversion depends on the other. */
export const operand: Param = { ...numeric, convert: (arg) => arg };

/** The precision that text or a bare NULL takes beside a NUMBER. */
const IMPLIED_PRECISION = 18;

function asNumber(value: Typed, site: Site): Typed {
  if (value.type.kind === 'null') return cast(value, numberType(IMPLIED_PRECISION), site);
  if (value.type.kind !== 'text') return value;
  const number = textAsNumber(value, site);
  const { type } = number;
  if (type.kind !== 'number' || type.precision >= IMPLIED_PRECISION) return number;
  return cast(number, numberType(IMPLIED_PRECISION, type.scale), site);
}

/** Arithmetic is exact when one operand is a NUMBER and the other a NUMBER, text or NULL. Otherwise it is on FLOATs. */
export function numericOperands(left: Typed, right: Typed, site: Site): readonly [Typed, Typed] {
  const kinds: readonly TypeKind[] = [left.type.kind, right.type.kind];
  const exact = kinds.includes('number') || !kinds.some((kind) => kind !== 'null');
  return exact && !kinds.includes('float') && !kinds.includes('variant')
    ? [asNumber(left, site), asNumber(right, site)]
    : [cast(left, FLOAT, site), cast(right, FLOAT, site)];
}
