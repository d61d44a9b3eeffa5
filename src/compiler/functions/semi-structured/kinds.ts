/** Functions that ask what a VARIANT holds, or put a value into one: TYPEOF, IS_*, AS_* and TO_*. */

import { joinSql, quote, type Sql, sql } from '../../../engine/sql.js';
import { invalidTypeSize } from '../../../errors/conversion.js';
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
  TIMESTAMP_LTZ,
  TIMESTAMP_NTZ,
  TIMESTAMP_TZ,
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

function decimalType(precision: Typed | undefined, scale: Typed | undefined, { span }: CallSite): DataType {
  const digits = Number(precision?.constant ?? MAX_PRECISION);
  const decimals = Number(scale?.constant ?? 0);
  const mostDecimals = Math.min(digits, MAX_PRECISION - 1);
  if (digits < 1 || digits > MAX_PRECISION) throw invalidTypeSize('number precision', digits, 1, MAX_PRECISION, span);
  if (decimals < 0 || decimals > mostDecimals) throw invalidTypeSize('number scale', decimals, 0, mostDecimals, span);
  return numberType(digits, decimals);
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
  ...isAndAs(['INTEGER'], ['INTEGER'], INTEGER),
  ...isAndAs(['TIME'], ['TIME'], TIME),
  ...isAndAs(['TIMESTAMP_LTZ'], ['TIMESTAMP_LTZ'], TIMESTAMP_LTZ),
  ...isAndAs(['TIMESTAMP_NTZ'], ['TIMESTAMP_NTZ'], TIMESTAMP_NTZ),
  ...isAndAs(['TIMESTAMP_TZ'], ['TIMESTAMP_TZ'], TIMESTAMP_TZ),
  isFunction(['DATE_VALUE'], ['DATE']),
  isFunction(['DECIMAL'], ['INTEGER', 'DECIMAL']),
  isFunction(['NULL_VALUE'], ['NULL_VALUE']),
  scalar({
    names: ['AS_DECIMAL', 'AS_NUMBER'],
    params: [document, optional(fixed(integer)), optional(fixed(integer))],
    bind: ([value, precision, scale], site) =>
      only(value, ['INTEGER', 'DECIMAL'], decimalType(precision, scale, site), site),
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
