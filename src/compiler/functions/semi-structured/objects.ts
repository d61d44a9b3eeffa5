/** Functions that build and change OBJECT values. */

import { quote, type Sql, sql } from '../../../engine/sql.js';
import { argumentNotConstant } from '../../../errors/binding.js';
import { at, fail } from '../../../errors/sql-error.js';
import {
  duplicateKey,
  existingField,
  invalidKeyType,
  keyNotText,
  unequalArrays,
  unpairedArguments,
} from '../../../errors/variant.js';
import {
  ARRAY,
  BOOLEAN,
  type DataType,
  type Field,
  OBJECT,
  typeName,
  VARCHAR,
  VARIANT,
} from '../../../types/data-type.js';
import { quoteJson } from '../../../types/variant/encoding.js';
import type { Variant, VariantObject } from '../../../types/variant/index.js';
import { compareText } from '../../../types/variant/tree.js';
import { cast } from '../../values/cast.js';
import { once } from '../../values/once.js';
import { constant, type Typed, typed } from '../../values/typed.js';
import { textListToArray, toVariant } from '../../values/variant/index.js';
import { keyPath } from '../../values/variant/paths.js';
import { asText } from '../../values/variant/stored.js';
import { type CallSite, type Entry, scalar } from '../entry.js';
import { array, boolean, object, optional, text } from '../params.js';
import { memberType } from './access.js';
import { isStructured, looseMember, member, notNull, overTrees, storedMember } from './define.js';

export interface Pair {
  readonly key: Typed;
  readonly value: Typed;
}

export function pairsOf(args: readonly Typed[], site: CallSite): Pair[] {
  if (args.length % 2 === 1) throw unpairedArguments(site.name, args.length, site.span);
  return args.flatMap((key, i) => (i % 2 === 0 ? [{ key, value: at(args, i + 1) }] : []));
}

function textKey(key: Typed, site: CallSite): Typed {
  if (key.type.kind === 'text') return key;
  if (key.type.kind === 'variant' || key.type.kind === 'null') return cast(key, VARCHAR, site);
  throw invalidKeyType(site.name, typeName(key.type), site.span);
}

export function addMember(members: VariantObject, key: string, value: Variant): void {
  if (members.has(key)) throw duplicateKey(key);
  members.set(key, value);
}

/** With keys that are known and distinct, the stored text is a concatenation in which NULL members vanish. */
function concatenated(pairs: readonly Pair[], keepNulls: boolean): Sql | undefined {
  const keys = new Set(pairs.map(({ key }) => key.constant).filter((key) => typeof key === 'string'));
  if (keys.size < pairs.length) return undefined;
  const members = pairs
    .map(({ key, value }) => ({ name: key.constant as string, value }))
    .sort((a, b) => compareText(a.name, b.name))
    .map(
      ({ name, value }) =>
        sql`${quote(`${quoteJson(name)}:`)} || ${keepNulls ? sql`coalesce(${value}, 'null')` : value}`,
    );
  return sql`concat('{', concat_ws(',', ${members}), '}')`;
}

/** The object of text keys and VARIANT values. A NULL key leaves its pair out. */
export function buildObject(pairs: readonly Pair[], returns: DataType, keepNulls: boolean, site: CallSite): Typed {
  const built = overTrees(
    site,
    pairs.flatMap(({ key, value }) => [key, value]),
    {
      returns,
      seesNulls: true,
      exact(...args: Variant[]) {
        const members: VariantObject = new Map();
        for (let i = 0; i < args.length; i += 2) {
          const [key, value] = [args[i], args[i + 1]];
          if (typeof key === 'string' && (keepNulls || value !== undefined)) addMember(members, key, value);
        }
        return members;
      },
      lower: (exact) => concatenated(pairs, keepNulls) ?? exact().sql,
    },
  );
  return notNull(built);
}

const fieldsOf = ({ type }: Typed): readonly Field[] | undefined => (type.kind === 'object' ? type.fields : undefined);

const constantKey = (key: Typed, site: CallSite): string =>
  typeof key.constant === 'string' ? key.constant : fail(argumentNotConstant(2, site.name, site.span));

/** The fields of a structured object that the keys name. */
const namedFields = (source: Typed, keys: readonly Typed[], site: CallSite): Field[] =>
  [...new Set(keys.map((key) => constantKey(key, site)))].map((name) => ({
    name,
    type: memberType(source.type, name, site) as DataType,
  }));

/** The selection in SQL, if every key is a constant. */
function selectedByPath(source: Typed, keys: readonly Typed[], keep: boolean): Sql | undefined {
  const paths = keys.flatMap((key) => (key.type.kind === 'text' && keyPath(key)) || []);
  if (paths.length < keys.length) return undefined;
  if (!keep) return asText(paths.reduce((rest, path) => sql`json_remove(${rest}, ${path})`, source.sql));
  const pairs = keys.map((key, i) => ({
    key,
    value: typed(asText(sql`json_extract(${source}, ${at(paths, i)})`), VARIANT),
  }));
  const picked = concatenated(pairs, false);
  return picked && sql`CASE WHEN ${source} IS NOT NULL THEN ${picked} END`;
}

/** The members whose keys are, or are not, among the arguments. An ARRAY stands for its elements. */
export function selectMembers(
  source: Typed,
  keys: readonly Typed[],
  keep: boolean,
  returns: DataType,
  site: CallSite,
): Typed {
  return overTrees(site, [source, ...keys], {
    returns,
    seesNulls: true,
    exact(members: VariantObject | undefined, ...named: Variant[]) {
      const names = new Set(named.flat().map((name) => (typeof name === 'bigint' ? String(name) : name)));
      return members && new Map([...members].filter(([key]) => names.has(key) === keep));
    },
    lower: (exact) => selectedByPath(source, keys, keep) ?? exact().sql,
  });
}

/**
 * In a semi-structured object, a NULL key changes nothing, and a NULL value adds nothing and removes the member
 * that it would have updated. A structured one keeps NULL values.
 */
export function insertMember(args: readonly [Typed, Typed, Typed, Typed], returns: DataType, site: CallSite): Typed {
  const structured = isStructured(returns);
  return once(args, (held) =>
    overTrees(site, held, {
      returns,
      seesNulls: true,
      exact(members: VariantObject | undefined, key: string | undefined, value: Variant, update: boolean | undefined) {
        if (!members || key === undefined) return structured ? undefined : members;
        if (update) members.delete(key);
        if (value !== undefined || structured) addMember(members, key, value);
        return members;
      },
      lower(exact) {
        const [source, key, value, update] = held;
        const path = keyPath(key);
        if (!path) return exact().sql;
        const allowed = sql`${value} IS NOT NULL AND (${update} OR NOT json_exists(${source}, ${path}))`;
        const changed = asText(sql`json_normalize(json_set(${source}, ${path}, ${value}))`);
        return sql`CASE WHEN ${allowed} THEN ${changed} WHEN ${source} IS NOT NULL THEN ${exact()} END`;
      },
    }),
  );
}

function objectInsert(source: Typed, key: Typed, value: Typed, update: Typed, site: CallSite): Typed {
  const fields = fieldsOf(source);
  if (!fields) return insertMember([source, key, looseMember(value, site), update], OBJECT, site);
  const name = constantKey(key, site);
  if (update.constant === undefined) throw argumentNotConstant(4, site.name, site.span);
  if (update.constant) {
    const replacement = storedMember(value, memberType(source.type, name, site), site);
    return insertMember([source, key, replacement, update], source.type, site);
  }
  if (fields.some((field) => field.name === name)) throw existingField(site.name, name, site.span);
  const returns: DataType = { kind: 'object', fields: [...fields, { name, type: value.type }] };
  return insertMember([source, key, toVariant(value, site), update], returns, site);
}

function objectPick(source: Typed, keys: readonly Typed[], site: CallSite): Typed {
  const returns: DataType = fieldsOf(source) ? { kind: 'object', fields: namedFields(source, keys, site) } : OBJECT;
  return selectMembers(source, keys, true, returns, site);
}

function objectDelete(source: Typed, keys: readonly Typed[], site: CallSite): Typed {
  const fields = fieldsOf(source);
  if (!fields) return selectMembers(source, keys, false, OBJECT, site);
  const removed = namedFields(source, keys, site).map(({ name }) => name);
  const kept = fields.filter(({ name }) => !removed.includes(name));
  return selectMembers(source, keys, false, { kind: 'object', fields: kept }, site);
}

function arraysToObject(keys: Variant[], values: Variant[]): VariantObject {
  if (keys.length !== values.length) throw unequalArrays();
  const members: VariantObject = new Map();
  for (const [i, key] of keys.entries()) {
    if (typeof key === 'string') addMember(members, key, values[i]);
    else if (key !== undefined && key !== null) throw keyNotText();
  }
  return members;
}

export const objectFunctions: readonly Entry[] = [
  scalar({
    names: ['OBJECT_CONSTRUCT', 'OBJECT_CONSTRUCT_KEEP_NULL'],
    params: [],
    rest: member,
    bind(args, site) {
      const pairs = pairsOf(args, site).map(({ key, value }) => ({
        key: textKey(key, site),
        value: looseMember(value, site),
      }));
      return buildObject(pairs, OBJECT, site.name !== 'OBJECT_CONSTRUCT', site);
    },
  }),
  scalar({
    names: ['OBJECT_CONSTRUCT_KEEP_NULL_STRUCTURED'],
    params: [],
    rest: member,
    bind(args, site) {
      const given = pairsOf(args, site);
      const fields = given.map(({ key, value }) => ({ name: constantKey(key, site), type: value.type }));
      const pairs = given.map(({ key, value }) => ({ key, value: toVariant(value, site) }));
      return buildObject(pairs, { kind: 'object', fields }, true, site);
    },
  }),
  scalar({
    names: ['OBJECT_INSERT'],
    params: [object, text, member, optional(boolean)],
    bind: ([source, key, value, update = constant(false, BOOLEAN)], site) =>
      objectInsert(source, key, value, update, site),
  }),
  scalar({
    names: ['OBJECT_DELETE'],
    params: [object, text],
    rest: text,
    bind: ([source, ...keys], site) => objectDelete(source, keys, site),
  }),
  scalar({
    names: ['OBJECT_PICK'],
    params: [object, { ...array, coerces: [] }],
    bind: ([source, keys], site) => objectPick(source, [keys], site),
  }),
  scalar({
    names: ['OBJECT_PICK'],
    params: [object, text],
    rest: text,
    bind: ([source, ...keys], site) => objectPick(source, keys, site),
  }),
  scalar({
    names: ['OBJECT_KEYS'],
    params: [object],
    bind([source], site) {
      const declared = fieldsOf(source)?.map(({ name }) => name);
      return overTrees(site, [source], {
        returns: declared ? { kind: 'array', element: VARCHAR } : ARRAY,
        exact: (members: VariantObject) => declared ?? [...members.keys()],
        lower: (exact) => (declared ? exact().sql : textListToArray(sql`json_keys(${source})`)),
      });
    },
  }),
  scalar({
    names: ['ARRAYS_TO_OBJECT'],
    params: [array, array],
    bind: (lists, site) => overTrees(site, lists, { returns: OBJECT, exact: arraysToObject }),
  }),
];
