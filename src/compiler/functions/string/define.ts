/** Declares string functions by their meaning in JavaScript, with SQL beside it wherever DuckDB can do the same. */

import { type Sql, sql, stored } from '../../../engine/sql.js';
import { asBuffer } from '../../../types/binary.js';
import { binaryType, type DataType, MAX_TEXT_LENGTH, numberType, textType } from '../../../types/data-type.js';
import type { Value } from '../../../types/value.js';
import { collatedText } from '../../values/collation.js';
import { bigint, computed, isConstant, type Site, type Typed, typed } from '../../values/typed.js';
import { type Args, type CallSite, type ScalarEntry, type Signature, scalar } from '../entry.js';
import { binary, type Param, param, text } from '../params.js';

export const POSITION = numberType(9);
export const COUNT = numberType(18);
export const UNBOUNDED_TEXT = textType(MAX_TEXT_LENGTH);

/** Text, which any scalar converts to. Nothing bounds the length of a converted value. */
export const string = param(text.label, ['text'], text.coerces, UNBOUNDED_TEXT);

/** BINARY as it is, or else text, for functions that work on the bytes of either. */
export const textOrBytes = param(text.label, ['text', 'binary'], text.coerces, UNBOUNDED_TEXT);

/** BINARY, for a function that also takes text. It takes no VARIANT, since that is read as text. */
export const bytes: Param = { ...binary, coerces: [] };

export const lengthOf = ({ type }: Typed): number => ('length' in type ? type.length : MAX_TEXT_LENGTH);

/** VARCHAR or BINARY like the first source, with the collation that the sources pass on. */
export function resized(length: number, sources: readonly Typed[], site: Site): DataType {
  const types = sources.map((source) => source.type);
  return types[0]?.kind === 'binary' ? binaryType(length) : collatedText(length, types, site);
}

export const firstType = ([first]: readonly [Typed, ...unknown[]]): DataType => first.type;

type Compute = (...values: never[]) => Value;

export interface Definition<P extends readonly Param[]> extends Signature<P> {
  readonly returns: DataType | ((args: Args<P>, site: CallSite) => DataType);
  /** The result can be NULL though no argument is. */
  readonly nullable?: true;
  /** The result for arguments of which none is NULL. It serves constants, and every call that has no SQL. */
  readonly compute: Compute;
  /** The same in SQL, if DuckDB can give it for these arguments. `exact` is `compute` as SQL, for awkward rows. */
  lower?(args: Args<P>, exact: () => Sql): Sql | undefined;
}

/** Binds a call to a definition, whose arguments have been coerced. */
export function bindDefinition<P extends readonly Param[]>(entry: Definition<P>, args: Args<P>, site: CallSite): Typed {
  const given = (args as readonly (Typed | undefined)[]).filter((arg) => arg !== undefined);
  const type = typeof entry.returns === 'function' ? entry.returns(args, site) : entry.returns;
  const exact = (): Typed => computed(site, given, type, entry.compute);
  if (given.every(isConstant)) return exact();
  const nullable = entry.nullable ?? (site.name.startsWith('TRY_') || given.some((arg) => arg.nullable));
  const lowered = entry.lower?.(args, () => exact().sql) ?? exact().sql;
  return typed(type.kind === 'number' ? stored(lowered, type) : sql`(${lowered})`, type, nullable);
}

export const define = <const P extends readonly Param[]>(entry: Definition<P>): ScalarEntry =>
  scalar({ ...signatureOf(entry), bind: (args, site) => bindDefinition(entry, args, site) });

export const signatureOf = <P extends readonly Param[]>({ names, params, rest }: Signature<P>): Signature<P> =>
  rest ? { names, params, rest } : { names, params };

/** The function on BINARY in place of text, with no default for any. `compute` sees each byte as one character. */
export function overBytes<P extends readonly Param[]>(entry: Definition<P>): ScalarEntry {
  const asBinary = (from: Param): Param => (from.label === text.label ? bytes : from);
  const asCharacters = (value: Value): Value =>
    value instanceof Uint8Array ? asBuffer(value).toString('latin1') : value;
  return define({
    ...entry,
    params: entry.params.map(asBinary) as readonly Param[] as P,
    ...(entry.rest && { rest: asBinary(entry.rest) }),
    compute(...values: Value[]) {
      const result = entry.compute(...(values.map(asCharacters) as never[]));
      return typeof result === 'string' ? Buffer.from(result, 'latin1') : result;
    },
    lower: () => undefined,
  });
}

export const textAndBinary = <const P extends readonly Param[]>(entry: Definition<P>): ScalarEntry[] => [
  define(entry),
  overBytes(entry),
];

const SURROGATE = /[\ud800-\udfff]/;

/** Snowflake counts code points, where JavaScript counts some as two. */
export const characterCount = (value: string): number => (SURROGATE.test(value) ? [...value].length : value.length);

export const sliceCharacters = (value: string, from: number, to?: number): string =>
  SURROGATE.test(value) ? [...value].slice(from, to).join('') : value.slice(from, to);

export const isAscii = (value: Typed): Sql => sql`strlen(${value}) = length(${value})`;

/** A constant whole number that is small enough to use as it is, or undefined. */
export function smallConstant(value: Typed): number | undefined {
  const number = typeof value.constant === 'bigint' ? Number(value.constant) : Number.NaN;
  return Math.abs(number) <= MAX_TEXT_LENGTH ? number : undefined;
}

/** A position or length as a BIGINT from `least` to just past the longest text, beyond which all mean the same. */
export function clamped(value: Typed, least = -MAX_TEXT_LENGTH - 1): Sql {
  const known = smallConstant(value);
  if (known !== undefined) return sql`${Math.max(known, least)}`;
  const most = MAX_TEXT_LENGTH + 1;
  return sql`CASE WHEN ${value} < ${least} THEN ${least} WHEN ${value} > ${most} THEN ${most} ELSE ${bigint(value)} END`;
}
