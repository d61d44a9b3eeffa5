/** Applies the `stream_maps` setting to a stream, by the rules of the Meltano SDK. */

import { type Schema, withProperties } from '../catalog.js';
import { type Datum, datumOf, type Members } from '../datum.js';
import { JSON_SCHEMA } from '../discover.js';
import { TapError } from '../errors.js';
import type { Settings } from '../settings.js';
import { compile, type Expression } from './expression.js';
import { flattened } from './flatten.js';
import { isTrue } from './operators.js';
import type { Output } from './output.js';

interface Rules {
  readonly __source__?: string;
  readonly __alias__?: string;
  readonly __filter__?: string | null;
  readonly __else__?: unknown;
  readonly __key_properties__?: readonly string[] | null;
  readonly [property: string]: unknown;
}

const RESULT_TYPES: Readonly<Record<string, string>> = {
  'float(': 'number',
  'int(': 'integer',
  'str(': 'string',
  'bool(': 'boolean',
};

const isRemoval = (rule: unknown): boolean => rule === null || rule === '__NULL__';

function matches(pattern: string, name: string): boolean {
  const source = pattern
    .replace(/[.+^${}()|\\]/g, '\\$&')
    .replaceAll('*', '.*')
    .replaceAll('?', '.')
    .replaceAll('[!', '[^');
  return pattern === name || new RegExp(`^${source}$`, 's').test(name);
}

/** A cast at the start of the expression gives the type. Otherwise a property keeps its own, or that of the one it copies. */
function schemaFor(name: string, expression: string, source: Schema, isKept: boolean): Schema {
  const properties = new Map(Object.entries(source.properties ?? {}));
  const cast =
    RESULT_TYPES[/^\w+\(/.exec(expression)?.[0] ?? ''] ?? (/^'.*'$/s.test(expression) ? 'string' : undefined);
  const known =
    expression === 'record' ? source : ((isKept ? properties.get(name) : undefined) ?? properties.get(expression));
  const schema = (!cast && known) || { type: cast ?? 'string' };
  return { ...schema, type: [...new Set([schema.type ?? [], 'null'].flat())] };
}

function mapped(source: Output, stream: string, rules: Rules, settings: Settings): Output {
  const {
    __source__,
    __alias__,
    __filter__,
    __else__,
    __key_properties__: keyProperties = source.keyProperties,
    ...properties
  } = rules;
  if (__else__ !== undefined && !isRemoval(__else__))
    throw new TapError(`In the stream map for ${stream}, __else__ must be null.`);
  const keepsRest = __else__ === undefined;
  const original = new Map(Object.entries(source.schema.properties ?? {}));
  const fixed = new Map([
    ['config', datumOf(settings.stream_map_config ?? {})],
    ['__stream_name__', stream],
    ['__original_stream_name__', source.stream],
  ]);

  const evaluator = (property: string, text: unknown): ((record: Members) => Datum) => {
    if (typeof text !== 'string')
      throw new TapError(`In the stream map for ${stream}, ${property} must be a string or null.`);
    const own = (name: string): string => (name === 'self' && original.has(property) ? property : name);
    const isRecord = (name: string): boolean => name === '_' || name === 'record';
    const expression: Expression = compile(
      text,
      `${stream}.${property}`,
      (name) => isRecord(name) || fixed.has(name) || original.has(own(name)),
    );
    return (record) =>
      expression((name) => (isRecord(name) ? record : (fixed.get(name) ?? record.get(own(name)) ?? null)));
  };

  const schemas = new Map([...original].filter(([name]) => keepsRest || keyProperties?.includes(name)));
  const computed = new Map<string, (record: Members) => Datum>();
  for (const [name, rule] of Object.entries(properties)) {
    if (isRemoval(rule)) {
      schemas.delete(name);
      continue;
    }
    computed.set(name, evaluator(name, rule));
    schemas.set(name, schemaFor(name, String(rule), source.schema, keepsRest));
  }
  const lost = keyProperties?.find((name) => !schemas.has(name));
  if (lost) throw new TapError(`The stream map for ${stream} leaves no key property ${lost}. Set __key_properties__.`);
  const filter = __filter__ ? evaluator('__filter__', __filter__) : undefined;
  const names = [...schemas.keys()];
  const transform = (record: Members): Members | undefined => {
    if (filter && !isTrue(filter(record))) return undefined;
    return new Map(
      names.map((name) => [
        name,
        computed.has(name) ? (computed.get(name)?.(record) ?? null) : (record.get(name) ?? null),
      ]),
    );
  };
  const isUnchanged = !filter && computed.size === 0 && schemas.size === original.size;
  const schema = withProperties(keepsRest ? source.schema : { type: 'object', $schema: JSON_SCHEMA }, schemas);
  return { stream, schema, keyProperties, transform: isUnchanged ? undefined : transform };
}

/** An alias is a plain name, or an expression on `__stream_name__`. */
function aliasOf(alias: string, stream: string): string {
  if (!/__stream_name__|^(['"]).*\1$/.test(alias)) return alias;
  return String(compile(alias, `${stream}.__alias__`, (name) => name === '__stream_name__')(() => stream));
}

export function outputsOf(source: Output, settings: Settings): Output[] {
  const { __else__, ...maps } = settings.stream_maps ?? {};
  if (__else__ !== undefined && !isRemoval(__else__)) throw new TapError('In stream_maps, __else__ must be null.');
  let primary = __else__ === undefined ? source : undefined;
  const copies: Output[] = [];
  for (const [key, given] of Object.entries(maps)) {
    if (key.startsWith('__')) throw new TapError(`stream_maps has no option ${key}.`);
    if (!isRemoval(given) && typeof given !== 'object')
      throw new TapError(`The stream map for ${key} must be an object or null.`);
    const rules = isRemoval(given) ? undefined : (given as Rules);
    if (!matches(rules?.__source__ ?? key, source.stream)) continue;
    if (rules?.__source__) copies.push(mapped(source, key, rules, settings));
    else primary = rules && mapped(source, aliasOf(rules.__alias__ ?? source.stream, source.stream), rules, settings);
  }
  return [...(primary ? [primary] : []), ...copies].map((output) => flattened(output, settings));
}
