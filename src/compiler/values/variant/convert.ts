/** The rules of casts out of VARIANT, in JavaScript. `from-variant.ts` has quicker SQL for the usual values. */

import { fail } from '../../../errors/sql-error.js';
import { notAVector, schemaMismatch, variantCastFailed } from '../../../errors/variant.js';
import {
  BOOLEAN,
  type DataType,
  type Field,
  FLOAT,
  INTEGER,
  isNumeric,
  isSemiStructured,
  isTimestamp,
  logicalTypeName,
  TIMESTAMP_LTZ,
  VARCHAR,
} from '../../../types/data-type.js';
import type { TypedValue, Value } from '../../../types/value.js';
import { plainText } from '../../../types/variant/format.js';
import { encodeVariant, jsonText, type Variant, type VariantObject, variantOf } from '../../../types/variant/index.js';
import { exactDigits, isTypedScalar } from '../../../types/variant/tree.js';
import { cast } from '../cast.js';
import { constant, type Site, type Typed } from '../typed.js';
import { computedOverTrees } from './trees.js';

function castFailed(variant: Variant, type: DataType, site: Site): never {
  const target = logicalTypeName(type);
  throw variantCastFailed(jsonText(variant, site.env.parameters), target);
}

/** SQL's own cast, which folds for a constant unless it fails. */
const folded = ({ value, type }: TypedValue, target: DataType, site: Site): Value | undefined =>
  cast(constant(value, type), target, site).constant;

function scalarOf(variant: Variant): TypedValue | undefined {
  if (typeof variant === 'string') return { type: VARCHAR, value: variant };
  if (typeof variant === 'bigint') return { type: INTEGER, value: variant };
  if (typeof variant === 'number') return { type: FLOAT, value: variant };
  if (typeof variant === 'boolean') return { type: BOOLEAN, value: variant };
  return isTypedScalar(variant) ? variant : undefined;
}

/** Whether both are numbers, both timestamps, or of one kind. A DATE in a VARIANT is no TIMESTAMP, nor the reverse. */
export const areAlike = (a: DataType, b: DataType): boolean =>
  a.kind === b.kind || (isNumeric(a) && isNumeric(b)) || (isTimestamp(a) && isTimestamp(b));

/** A number is seconds since 1970, read in the session's zone even for NTZ. */
function timestampOfNumber(seconds: TypedValue, type: DataType, site: Site): Value | undefined {
  const instant = folded(seconds, TIMESTAMP_LTZ, site);
  return instant && folded({ type: TIMESTAMP_LTZ, value: instant }, type, site);
}

function scalarValue(variant: Variant, type: DataType, site: Site): Value | undefined {
  if (type.kind === 'text')
    return folded({ type: VARCHAR, value: plainText(variant, site.env.parameters) }, type, site);
  const held = scalarOf(typeof variant === 'boolean' && isNumeric(type) ? BigInt(variant) : variant);
  if (held?.type.kind === 'number' && isTimestamp(type)) return timestampOfNumber(held, type, site);
  return held && (held.type.kind === 'text' || areAlike(held.type, type)) ? folded(held, type, site) : undefined;
}

function vectorValue(variant: Variant, type: DataType & { kind: 'vector' }): number[] {
  if (!Array.isArray(variant) || variant.length !== type.dimension) throw notAVector();
  return variant.map((element) => {
    const number = typeof element === 'number' ? element : Number(exactDigits(element) ?? fail(notAVector()));
    if (type.element === 'float') return Math.fround(number);
    return typeof element === 'bigint' && BigInt.asIntN(32, element) === element ? number : fail(notAVector());
  });
}

/** A member of a structured value, converted to its declared type. */
function member(variant: Variant, type: DataType, site: Site): Variant {
  if (isSemiStructured(type)) return container(variant, type, site);
  if (variant === null || variant === undefined) return undefined;
  return variantOf(scalarValue(variant, type, site) ?? fail(schemaMismatch()), type);
}

function structuredObject(object: VariantObject, fields: readonly Field[], site: Site): VariantObject {
  if (object.size !== fields.length || !fields.every(({ name }) => object.has(name))) throw schemaMismatch();
  return new Map(fields.map(({ name, type }) => [name, member(object.get(name), type, site)]));
}

function container(variant: Variant, type: DataType, site: Site): Variant {
  if (type.kind === 'variant') return variant;
  if (variant === null || variant === undefined) return undefined;
  if (type.kind === 'array') {
    const { element } = type;
    if (!element) return Array.isArray(variant) ? variant : [variant];
    return Array.isArray(variant) ? variant.map((item) => member(item, element, site)) : fail(schemaMismatch());
  }
  if (type.kind === 'object' && !type.fields) return variant instanceof Map ? variant : castFailed(variant, type, site);
  if (!(variant instanceof Map)) throw schemaMismatch();
  if (type.kind !== 'map') return structuredObject(variant, (type.kind === 'object' && type.fields) || [], site);
  return new Map(
    [...variant].map(([key, value]) => [String(member(key, type.key, site)), member(value, type.value, site)]),
  );
}

/** The value of a cast to any type. It throws if the cast fails. */
export function convertVariant(variant: Variant, type: DataType, site: Site): Value {
  if (isSemiStructured(type)) return encodeVariant(container(variant, type, site));
  if (variant === null || variant === undefined) return null;
  if (type.kind === 'vector') return vectorValue(variant, type);
  return scalarValue(variant, type, site) ?? castFailed(variant, type, site);
}

/** `CAST(... RENAME FIELDS)`, which matches fields by position, and `ADD FIELDS`, which makes new ones NULL. */
export function castFields(value: Typed, type: DataType, mode: 'rename' | 'add', site: Site): Typed {
  const adapt = (variant: Variant, from: DataType | undefined, to: DataType): Variant => {
    if (Array.isArray(variant) && from?.kind === 'array' && to.kind === 'array' && to.element) {
      const { element } = to;
      return variant.map((item) => adapt(item, from.element, element));
    }
    if (!(variant instanceof Map)) return variant;
    if (from?.kind === 'map' && to.kind === 'map') {
      return new Map([...variant].map(([key, item]) => [key, adapt(item, from.value, to.value)]));
    }
    if (from?.kind !== 'object' || to.kind !== 'object' || !from.fields || !to.fields) return variant;
    const { fields } = from;
    if (mode === 'rename' && fields.length !== to.fields.length) throw schemaMismatch();
    const adapted = to.fields.map(({ name, type: target }, i): [string, Variant] => {
      const source = mode === 'rename' ? fields[i] : fields.find((field) => field.name === name);
      return [name, source && adapt(variant.get(source.name), source.type, target)];
    });
    return new Map(mode === 'add' ? [...variant, ...adapted] : adapted);
  };
  return computedOverTrees(site, [value], type, (variant: Variant) =>
    container(adapt(variant, value.type, type), type, site),
  );
}
