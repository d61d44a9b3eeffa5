/** Functions that ask what a VARIANT holds, or put a value into one: TYPEOF, IS_*, AS_* and TO_*. */

import { joinSql, quote, type Sql, sql } from '../../../engine/sql.js';
import { invalidParameterValue } from '../../../errors/session.js';
import { invalidParameterType } from '../../../errors/variant.js';
import {
  ARRAY,
  BINARY,
  BOOLEAN,
  DATE,
  type DataType,
  FLOAT,
  INTEGER,
  MAX_PRECISION,
  numberType,
  OBJECT,
  TIME,
  type TimestampKind,
  timestampType,
  typeName,
  VARCHAR,
  VARIANT,
} from '../../../types/data-type.js';
import type { Tag } from '../../../types/variant/encoding.js';
import { XML_PREFIX } from '../../../types/variant/format.js';
import { type Variant, variantTypeName } from '../../../types/variant/index.js';
import { cast } from '../../values/cast.js';
import type { Typed } from '../../values/typed.js';
import { fromVariant, toVariant } from '../../values/variant/index.js';
import { hasTag, isPlainNumber, isPlainString, startsWith } from '../../values/variant/stored.js';
import { type CallSite, type Entry, scalar } from '../entry.js';
import { any, fixed, integer, optional, param } from '../params.js';
import { document, looseMember, overTrees } from './define.js';

type Present = Exclude<Variant, undefined>;

const taggedAs =
  (tag: Tag) =>
  (stored: Typed): Sql =>
    hasTag(stored, tag);

/** How stored text shows each name that TYPEOF returns. An XML element passes as an OBJECT. */
const TESTS = {
  VARCHAR: (stored: Typed) => sql`${isPlainString(stored)} OR ${hasTag(stored, 'text')}`,
  INTEGER: (stored: Typed) => sql`${isPlainNumber(stored)} AND NOT contains(${stored}, '.')`,
  OBJECT: (stored: Typed) => startsWith(stored, '{'),
  ARRAY: (stored: Typed) => startsWith(stored, '['),
  BOOLEAN: (stored: Typed) => sql`${stored} IN ('true', 'false')`,
  NULL_VALUE: (stored: Typed) => sql`${stored} = 'null'`,
  DECIMAL: (stored: Typed) => sql`${isPlainNumber(stored)} AND contains(${stored}, '.') OR ${hasTag(stored, 'number')}`,
  DOUBLE: taggedAs('float'),
  BINARY: taggedAs('binary'),
  DATE: taggedAs('date'),
  TIME: taggedAs('time'),
  TIMESTAMP_NTZ: taggedAs('timestamp_ntz'),
  TIMESTAMP_LTZ: taggedAs('timestamp_ltz'),
  TIMESTAMP_TZ: taggedAs('timestamp_tz'),
};

type Held = keyof typeof TESTS;

const isAmong = (variant: Present, kinds: readonly Held[]): boolean =>
  kinds.includes(variant instanceof Map ? 'OBJECT' : (variantTypeName(variant) as Held));

const holds = (stored: Typed, kinds: readonly Held[]): Sql =>
  joinSql(
    kinds.map((kind) => TESTS[kind](stored)),
    ' OR ',
  );

function only(value: Typed, kinds: readonly Held[], type: DataType, site: CallSite): Typed {
  const stored = looseMember(value, site);
  const kept = overTrees(site, [stored], {
    returns: VARIANT,
    exact: (variant: Present) => (isAmong(variant, kinds) ? variant : undefined),
    lower: () => sql`CASE WHEN ${holds(stored, kinds)} THEN ${stored} END`,
  });
  return fromVariant(kept, type, site);
}

const isFunction = (suffixes: readonly string[], kinds: readonly Held[]): Entry =>
  scalar({
    names: suffixes.map((suffix) => `IS_${suffix}`),
    params: [document],
    bind([value], site) {
      const stored = looseMember(value, site);
      return overTrees(site, [stored], {
        returns: BOOLEAN,
        exact: (variant: Present) => isAmong(variant, kinds),
        lower: () => holds(stored, kinds),
      });
    },
  });

const isAndAs = (suffixes: readonly string[], kinds: readonly Held[], type: DataType): Entry[] => [
  isFunction(suffixes, kinds),
  scalar({
    names: suffixes.map((suffix) => `AS_${suffix}`),
    params: [document],
    bind: ([value], site) => only(value, kinds, type, site),
  }),
];

/** The AS_ functions that may state a size convert nothing to VARIANT, and `variantOnly` says so. */
const uncoerced = { ...any, label: 'VARIANT' };

function variantOnly(value: Typed, { name, span }: CallSite): Typed {
  if (value.type.kind === 'variant') return value;
  throw invalidParameterType(typeName(value.type), `${name}(variantValue...)`, span);
}

/** A precision or scale, which is `most` by default. */
function sizeOf(given: Typed | undefined, most: number, place: string, { name }: CallSite): number {
  const size = Number(given?.constant ?? most);
  if (size < 0 || size > most) throw invalidParameterValue(`${name}(?, ${place})`, size);
  return size;
}

function decimalType(precision: Typed | undefined, scale: Typed | undefined, site: CallSite): DataType {
  const digits = sizeOf(precision, MAX_PRECISION, 'precision...', site) || MAX_PRECISION;
  return numberType(digits, scale ? sizeOf(scale, Math.min(digits, MAX_PRECISION - 1), '?, scale', site) : 0);
}

function timestampFunctions(kind: TimestampKind): Entry[] {
  const held = kind.toUpperCase() as Held;
  return [
    isFunction([held], [held]),
    scalar({
      names: [`AS_${held}`],
      params: [uncoerced, optional(fixed(integer))],
      bind: ([value, scale], site) =>
        only(variantOnly(value, site), [held], timestampType(kind, sizeOf(scale, 9, '?, scale', site)), site),
    }),
  ];
}

function typeOf(stored: Typed, site: CallSite): Typed {
  const cases = Object.entries(TESTS).map(([name, test]) => sql`WHEN ${test(stored)} THEN ${quote(name)}`);
  return overTrees(site, [stored], {
    returns: VARCHAR,
    exact: variantTypeName,
    lower: (exact) => sql`CASE WHEN ${startsWith(stored, XML_PREFIX)} THEN ${exact()} ${joinSql(cases, ' ')} END`,
  });
}

export const kindFunctions: readonly Entry[] = [
  ...isAndAs(['ARRAY'], ['ARRAY'], ARRAY),
  ...isAndAs(['OBJECT'], ['OBJECT'], OBJECT),
  ...isAndAs(['BINARY'], ['BINARY'], BINARY),
  ...isAndAs(['BOOLEAN'], ['BOOLEAN'], BOOLEAN),
  ...isAndAs(['CHAR', 'VARCHAR'], ['VARCHAR'], VARCHAR),
  ...isAndAs(['DATE'], ['DATE'], DATE),
  ...isAndAs(['DOUBLE', 'REAL'], ['INTEGER', 'DECIMAL', 'DOUBLE'], FLOAT),

  ...isAndAs(['TIME'], ['TIME'], TIME),
  ...timestampFunctions('timestamp_ltz'),
  ...timestampFunctions('timestamp_ntz'),
  ...timestampFunctions('timestamp_tz'),
  isFunction(['INTEGER'], ['INTEGER']),
  isFunction(['DATE_VALUE'], ['DATE']),
  isFunction(['DECIMAL'], ['INTEGER', 'DECIMAL']),
  isFunction(['NULL_VALUE'], ['NULL_VALUE']),
  scalar({
    names: ['AS_INTEGER'],
    params: [uncoerced],
    bind: ([value], site) => only(variantOnly(value, site), ['INTEGER'], INTEGER, site),
  }),
  scalar({
    names: ['AS_DECIMAL', 'AS_NUMBER'],
    params: [uncoerced, optional(fixed(integer)), optional(fixed(integer))],
    bind: ([value, precision, scale], site) =>
      only(variantOnly(value, site), ['INTEGER', 'DECIMAL'], decimalType(precision, scale, site), site),
  }),
  scalar({ names: ['TYPEOF'], params: [document], bind: ([value], site) => typeOf(looseMember(value, site), site) }),
  scalar({
    names: ['STRIP_NULL_VALUE'],
    params: [document],
    bind: ([value], site) =>
      overTrees(site, [value], {
        returns: VARIANT,
        exact: (variant: Variant) => variant ?? undefined,
        lower: () => sql`CASE WHEN ${value} <> 'null' THEN ${value} END`,
      }),
  }),
  scalar({ names: ['TO_VARIANT'], params: [any], bind: ([value], site) => toVariant(value, site) }),
  scalar({
    names: ['TO_ARRAY'],
    params: [any],
    bind: ([value], site) => fromVariant(toVariant(value, site), ARRAY, site),
  }),
  scalar({
    names: ['TO_OBJECT'],
    params: [param('VARIANT', ['variant', 'object', 'map'], [], VARIANT)],
    bind: ([value], site) => cast(value, OBJECT, site),
  }),
];
