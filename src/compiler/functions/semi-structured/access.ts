/** Functions that read one member of a document: GET, which path notation calls, and its relatives. */

import { sql } from '../../../engine/sql.js';
import { argumentNotConstant } from '../../../errors/binding.js';
import { fail } from '../../../errors/sql-error.js';
import { invalidIndex, unknownField } from '../../../errors/variant.js';
import { type DataType, INTEGER, OBJECT, VARCHAR, VARIANT } from '../../../types/data-type.js';
import type { Variant } from '../../../types/variant/index.js';
import { isXml, sortedKeys } from '../../../types/variant/tree.js';
import { contentOf } from '../../../types/variant/xml.js';
import { cast } from '../../values/cast.js';
import { once } from '../../values/once.js';
import { constant, isConstant, type Typed, typed } from '../../values/typed.js';
import { extract, memberAt, parsePath, type Step } from '../../values/variant/paths.js';
import { asText, fromElement, startsWith } from '../../values/variant/stored.js';
import { computedOverTrees } from '../../values/variant/trees.js';
import { type CallSite, type Entry, scalar } from '../entry.js';
import { integer, optional, param, text } from '../params.js';
import { declaredMember, document, isStructured } from './define.js';

/** The declared type of a structured value's member. */
export function memberType(type: DataType, step: Step | undefined, site: CallSite): DataType | undefined {
  if (type.kind === 'array') return type.element;
  if (type.kind === 'map') return type.value;
  if (type.kind !== 'object' || !type.fields) return undefined;
  if (step === undefined) throw argumentNotConstant(2, site.name, site.span);
  return type.fields.find(({ name }) => name === step)?.type ?? fail(unknownField(site.name, `${step}`, site.span));
}

/** The declared type at the end of a path into a structured value. */
export const typeAt = (type: DataType, steps: readonly Step[], site: CallSite): DataType | undefined =>
  steps.reduce<DataType | undefined>((outer, step) => outer && memberType(outer, step, site), type);

const followPath = (value: Typed, steps: readonly Step[], site: CallSite): Typed =>
  declaredMember(extract(value, steps, site), steps.length > 0 ? typeAt(value.type, steps, site) : undefined, site);

function lookUp(variant: Variant, step: Variant): Variant {
  if (typeof step === 'bigint' && step < 0n) throw invalidIndex(step);
  return typeof step === 'bigint' || typeof step === 'string' ? memberAt(variant, step) : undefined;
}

/** A member under a key or index that differs from row to row. */
function varyingMember(args: readonly [Typed, Typed], site: CallSite): Typed {
  return once(args, ([container, step]) => {
    const exact = computedOverTrees(site, [container, step], VARIANT, lookUp);
    if (step.type.kind === 'variant' || step.constant === null || isConstant(exact)) return exact;
    if (step.type.kind === 'text') {
      const pointer = sql`'/' || replace(replace(${step}, '~', '~0'), '/', '~1')`;
      const found = asText(sql`json_extract(${container}, ${pointer})`);
      const cases = sql`WHEN contains(${step}, chr(0)) THEN ${exact} WHEN ${startsWith(container, '{')} THEN ${found}`;
      return typed(sql`CASE ${cases} END`, VARIANT);
    }
    const found = typed(asText(sql`json_extract(${container}, TRY_CAST(${step} AS INTEGER))`), VARIANT);
    const element = once([found], ([held]) => typed(fromElement(held), VARIANT));
    return typed(sql`CASE WHEN ${step} < 0 THEN ${exact} ELSE ${element} END`, VARIANT);
  });
}

function get(container: Typed, given: Typed, site: CallSite): Typed {
  const isIndex = given.type.kind === 'number' || given.type.kind === 'float';
  const key = isIndex ? integer.convert(given, site) : given;
  const step = container.type.kind === 'map' ? cast(key, VARCHAR, site) : key;
  const known = step.type.kind === 'variant' ? undefined : step.constant;
  if (typeof known === 'string' || (typeof known === 'bigint' && known >= 0n))
    return followPath(container, [known], site);
  return declaredMember(varyingMember([container, step], site), memberType(container.type, undefined, site), site);
}

function getPath(container: Typed, path: Typed, site: CallSite): Typed {
  if (typeof path.constant === 'string') return followPath(container, parsePath(path.constant, site.name), site);
  if (isStructured(container.type) && !isConstant(path)) throw argumentNotConstant(2, site.name, site.span);
  return computedOverTrees(site, [container, path], VARIANT, (variant: Variant, steps: string) =>
    parsePath(steps, site.name).reduce(memberAt, variant),
  );
}

/** An exact match wins over one that differs in case. */
const matchingKey = (keys: readonly string[], wanted: string): string =>
  keys.includes(wanted) ? wanted : (keys.find((key) => key.toUpperCase() === wanted.toUpperCase()) ?? wanted);

function getIgnoreCase(container: Typed, key: Typed, site: CallSite): Typed {
  const { type } = container;
  if (type.kind === 'object' && type.fields && typeof key.constant === 'string') {
    const names = type.fields.map(({ name }) => name);
    return followPath(container, [matchingKey(names, key.constant)], site);
  }
  const found = computedOverTrees(site, [container, key], VARIANT, (object: Variant, wanted: string) =>
    object instanceof Map ? object.get(matchingKey(sortedKeys(object), wanted)) : undefined,
  );
  return declaredMember(found, memberType(type, undefined, site), site);
}

function xmlChild(element: Variant, tag: string, instance: bigint): Variant {
  if (!(element instanceof Map && isXml(element))) return undefined;
  return contentOf(element).filter((child) => memberAt(child, '@') === tag)[Number(instance)];
}

export const accessFunctions: readonly Entry[] = [
  scalar({
    names: ['GET'],
    params: [{ ...document, coerces: [] }, param('VARIANT', ['text', 'number', 'float', 'variant'], [], VARCHAR)],
    lazy: true,
    bind: ([container, key], site) => get(container, key, site),
  }),
  scalar({
    names: ['GET_PATH'],
    params: [document, text],
    lazy: true,
    bind: ([container, path], site) => getPath(container, path, site),
  }),
  scalar({
    names: ['GET_IGNORE_CASE'],
    params: [document, text],
    bind: ([container, key], site) => getIgnoreCase(container, key, site),
  }),
  scalar({
    names: ['JSON_EXTRACT_PATH_TEXT'],
    params: [{ ...text, coerces: [...text.coerces, 'object', 'array'] }, text],
    bind: ([json, path], site) => cast(getPath(site.call('PARSE_JSON', json), path, site), VARCHAR, site),
  }),
  scalar({
    names: ['XMLGET'],
    params: [document, text, optional(integer)],
    bind: ([element, tag, instance = constant(0n, INTEGER)], site) =>
      computedOverTrees(site, [element, tag, instance], OBJECT, xmlChild),
  }),
];
