/** A VARIANT in memory. */

import { type DataType, MAX_PRECISION, numberType } from '../data-type.js';
import { formatDecimal } from '../decimal.js';
import type { TypedValue, Value } from '../value.js';

/**
 * `null` is JSON null and `undefined` is SQL NULL. A bigint is an INTEGER and a number is a DOUBLE. A DECIMAL,
 * BINARY, DATE, TIME or TIMESTAMP is a TypedValue.
 */
export type Variant = undefined | null | boolean | bigint | number | string | TypedValue | Variant[] | VariantObject;

/** In key order when it was decoded; encoding sorts the keys. */
export type VariantObject = Map<string, Variant>;

/** Arrays and objects nest no deeper than this in parsed text. */
export const MAX_DEPTH = 1000;

export const isTypedScalar = (variant: Variant): variant is TypedValue =>
  typeof variant === 'object' && variant !== null && 'type' in variant;

/** An XML element is any OBJECT that has a tag name and content. */
export const isXml = (variant: Variant): boolean =>
  variant instanceof Map && variant.has('$') && typeof variant.get('@') === 'string';

/** A scalar or a VECTOR as a VARIANT. */
export function variantOf(value: Value, type: DataType): Variant {
  if (value === null) return undefined;
  switch (type.kind) {
    case 'boolean':
    case 'float':
    case 'text':
      return value as boolean | number | string;
    case 'number':
      return type.scale === 0 ? (value as bigint) : { type, value };
    case 'vector':
      return (value as readonly number[]).map((element) => (type.element === 'int' ? BigInt(element) : element));
    default:
      return { type, value };
  }
}

/** The DECIMAL that plain digits spell. */
export function decimalOf(digits: string): TypedValue {
  const point = digits.indexOf('.');
  const scale = point < 0 ? 0 : digits.length - point - 1;
  return { type: numberType(MAX_PRECISION, scale), value: BigInt(digits.replace('.', '')) };
}

/** The digits of an INTEGER or a DECIMAL, without trailing zeros. */
export function exactDigits(variant: Variant): string | undefined {
  if (typeof variant === 'bigint') return variant.toString();
  if (!isTypedScalar(variant) || variant.type.kind !== 'number') return undefined;
  const digits = formatDecimal(variant.value as bigint, variant.type.scale);
  return variant.type.scale === 0 ? digits : digits.replace(/\.?0*$/, '');
}

/** What TYPEOF returns. */
export function variantTypeName(variant: Exclude<Variant, undefined>): string {
  if (variant === null) return 'NULL_VALUE';
  if (typeof variant === 'boolean') return 'BOOLEAN';
  if (typeof variant === 'bigint') return 'INTEGER';
  if (typeof variant === 'number') return 'DOUBLE';
  if (typeof variant === 'string') return 'VARCHAR';
  if (Array.isArray(variant)) return 'ARRAY';
  if (variant instanceof Map) return isXml(variant) ? 'XML' : 'OBJECT';
  return variant.type.kind === 'number' ? 'DECIMAL' : variant.type.kind.toUpperCase();
}

/** Orders by code point, as UTF-8 bytes do; `<` alone would put surrogate pairs before U+E000. */
export function compareText(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let i = 0; i < shared; i++) {
    if (a.charCodeAt(i) !== b.charCodeAt(i)) return (a.codePointAt(i) as number) - (b.codePointAt(i) as number);
  }
  return a.length - b.length;
}

export function sortedKeys(object: VariantObject): string[] {
  const keys = [...object.keys()];
  const inOrder = keys.every((key, i) => i === 0 || compareText(keys[i - 1] as string, key) < 0);
  return inOrder ? keys : keys.sort(compareText);
}
