/** Parameters and checks that the date and time functions share. */

import { invalidTemporalArgument, unsupportedTemporalType } from '../../../errors/temporal.js';
import {
  TIMESTAMP_KINDS,
  TIMESTAMP_NTZ,
  type TimestampKind,
  type TimestampType,
  type TypeKind,
  timestampType,
  typeName,
} from '../../../types/data-type.js';
import { NULL, type Typed } from '../../values/typed.js';
import { type Args, type CallSite, type ScalarEntry, type Signature, scalar } from '../entry.js';
import { type Param, param } from '../params.js';

export const DATED_KINDS: readonly TypeKind[] = ['date', ...TIMESTAMP_KINDS];
export const TEMPORAL_KINDS: readonly TypeKind[] = ['time', ...DATED_KINDS];

/** Takes these kinds as they are; text and VARIANT become TIMESTAMP_NTZ. */
const coercing = (label: string, kinds: readonly TypeKind[]): Param =>
  param(label, kinds, ['text', 'variant'], TIMESTAMP_NTZ);

export const temporal = coercing('DATE | TIME | TIMESTAMP', TEMPORAL_KINDS);
export const dated = coercing('DATE | TIMESTAMP', DATED_KINDS);

/** Matches text and VARIANT too, and leaves it to the function to convert or refuse them. */
export const unconverted = (base: Param): Param => ({ ...base, convert: (arg) => arg });

export function requireKind(value: Typed, kinds: readonly TypeKind[], functionName: string, site: CallSite): void {
  if (!kinds.includes(value.type.kind)) throw unsupportedTemporalType(functionName, typeName(value.type), site.span);
}

/** The text of a `keyword` argument. */
export const wordOf = (arg: Typed): string => arg.constant as string;

/** The value of a constant that gives a number of digits of a second. */
export function digitsOfSecond({ constant: digits }: Typed, site: CallSite): number {
  if (typeof digits === 'bigint' && digits >= 0n && digits <= 9n) return Number(digits);
  throw invalidTemporalArgument(String(digits ?? 'NULL'), `${site.name} scale`, site.span);
}

/** The kind of timestamp that the function's name states, or else the one that the session maps TIMESTAMP to. */
export function timestampNamed({ name, env }: CallSite): TimestampType {
  const stated = /[NL]?TZ/.exec(name);
  const kind = stated ? `TIMESTAMP_${stated[0]}` : env.parameters.TIMESTAMP_TYPE_MAPPING;
  return timestampType(kind.toLowerCase() as TimestampKind);
}

const keepingNull = (base: Param): Param => ({
  ...base,
  convert: (arg, site) => (arg.type.kind === 'null' ? arg : base.convert(arg, site)),
});

/** A function that is an untyped NULL, with nothing else checked, when given a bare NULL or a NULL for a constant such as a date part. */
export const dateFunction = <const P extends readonly Param[]>(
  entry: Signature<P> & { bind(args: Args<P>, site: CallSite): Typed },
): ScalarEntry =>
  scalar({
    ...entry,
    params: entry.params.map(keepingNull) as readonly Param[] as P,
    bind(args: Args<P>, site: CallSite): Typed {
      const isBareNull = (arg: Typed | undefined, i: number): boolean =>
        arg?.type.kind === 'null' || (arg?.constant === null && entry.params[i]?.constant === true);
      return (args as readonly (Typed | undefined)[]).some(isBareNull) ? NULL : entry.bind(args, site);
    },
  });
