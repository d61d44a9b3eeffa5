/** What the semi-structured functions share: parameters, and ways to declare a function over trees. */

import { type Sql, sql } from '../../../engine/sql.js';
import { invalidArgumentTypes } from '../../../errors/binding.js';
import { structuredArgument } from '../../../errors/variant.js';
import { type DataType, isSemiStructured, TIMESTAMP_KINDS, typeName, VARIANT } from '../../../types/data-type.js';
import type { Value } from '../../../types/value.js';
import type { Variant } from '../../../types/variant/index.js';
import { cast } from '../../values/cast.js';
import { commonType } from '../../values/common-type.js';
import { type ComputeOptions, constant, isConstant, type Site, type Typed, typed } from '../../values/typed.js';
import { areAlike } from '../../values/variant/convert.js';
import { fromVariant, toVariant } from '../../values/variant/index.js';
import { computedOverTrees } from '../../values/variant/trees.js';
import type { CallSite } from '../entry.js';
import { type Param, param } from '../params.js';

export const isStructured = (type: DataType): boolean =>
  type.kind === 'map' || (type.kind === 'array' && !!type.element) || (type.kind === 'object' && !!type.fields);

export const elementType = (type: DataType): DataType | undefined => (type.kind === 'array' ? type.element : undefined);

/** A document that is only read: its kind is checked row by row, and the wrong kind gives NULL. */
export const document = param(
  'VARIANT',
  ['variant', 'array', 'object', 'map'],
  ['number', 'float', 'boolean'],
  VARIANT,
);

/** A value that a function stores in a document, and converts to VARIANT itself. */
export const member: Param = {
  label: 'VARIANT',
  exact: [
    'variant',
    'array',
    'object',
    'map',
    'number',
    'float',
    'boolean',
    'text',
    'binary',
    'date',
    'time',
    'vector',
    ...TIMESTAMP_KINDS,
  ],
  coerces: [],
  convert: (arg) => arg,
};

/** A semi-structured value cannot hold a structured one. */
export function looseMember(value: Typed, site: CallSite): Typed {
  if (isStructured(value.type)) throw structuredArgument(site.name, typeName(value.type), site.span);
  return toVariant(value, site);
}

/** A value as a container stores it whose members have the declared type, if any. */
export const storedMember = (value: Typed, declared: DataType | undefined, site: CallSite): Typed =>
  declared ? toVariant(cast(value, declared, site), site) : looseMember(value, site);

/** A member of a container as a value of its declared type, if it has one. */
export function declaredMember(value: Typed, declared: DataType | undefined, site: Site): Typed {
  if (!declared || declared.kind === 'variant') return value;
  if (!isSemiStructured(declared)) return fromVariant(value, declared, site);
  // The member was converted when it was stored; only a NULL is spelled differently.
  const loose = fromVariant(value, { kind: declared.kind === 'array' ? 'array' : 'object' }, site);
  return isConstant(loose) ? constant(loose.constant, declared) : typed(loose.sql, declared);
}

export interface TreeFunction<Args extends readonly (Variant | Value)[]> extends ComputeOptions {
  readonly returns: DataType;
  /** The definition. */
  exact(...args: Args): Variant | Value;
  /** The same in SQL, which may use `exact` as an expression for unusual rows. */
  lower?(exact: () => Typed): Sql;
}

/** Folds constants with the definition, and runs the SQL over rows if there is any. */
export function overTrees<Args extends readonly (Variant | Value)[]>(
  site: Site,
  args: readonly Typed[],
  { returns, exact, lower, ...options }: TreeFunction<Args>,
): Typed {
  const definition = (): Typed => computedOverTrees(site, args, returns, exact, options);
  return !lower || args.every(isConstant) ? definition() : typed(sql`(${lower(definition)})`, returns);
}

export const notNull = (value: Typed): Typed => (isConstant(value) ? value : { ...value, nullable: false });

/** Two arrays as arrays of one type. A structured array goes only with another. */
export function arrayPair(first: Typed, second: Typed, site: CallSite): readonly [Typed, Typed] {
  const [a, b] = [elementType(first.type), elementType(second.type)];
  if (a && b && areAlike(a, b)) {
    const element = commonType([typed(first.sql, a), typed(second.sql, b)], site);
    return [
      fromVariant(first, { kind: 'array', element }, site),
      fromVariant(second, { kind: 'array', element }, site),
    ];
  }
  if (!(a || b) || first.constant === null || second.constant === null) return [first, second];
  throw invalidArgumentTypes(site.name, [typeName(first.type), typeName(second.type)], site.span);
}
