/** Chooses among the signatures of a name, and coerces the arguments to the chosen one. */

import {
  argumentNotConstant,
  invalidArgumentTypes,
  notEnoughArguments,
  tooManyArguments,
  unmatchedNamedArguments,
} from '../../../errors/binding.js';
import type { SqlError } from '../../../errors/sql-error.js';
import { typeName } from '../../../types/data-type.js';
import type { Signature } from '../../functions/entry.js';
import type { Param } from '../../functions/params.js';
import { evaluated, isConstant, type Site, type Typed } from '../../values/typed.js';
import type { BoundArgument } from './arguments.js';

export interface Choice<S> {
  readonly signature: S;
  /** One for each parameter, undefined where an optional one was left out, then any further ones. */
  readonly args: readonly (Typed | undefined)[];
}

export interface OverloadSite extends Site {
  readonly name: string;
  /** The call as messages write it. */
  describe?(): string;
}

const paramAt = ({ params, rest }: Signature, index: number): Param => (params[index] ?? rest) as Param;

/** Puts each argument in its parameter's place, unless the counts or names do not fit. */
function arrange({ params, rest }: Signature, given: readonly BoundArgument[]): (Typed | undefined)[] | undefined {
  if (given.length > params.length && !rest) return undefined;
  const placed: (Typed | undefined)[] = params.map(() => undefined);
  for (const [position, { name, value }] of given.entries()) {
    const index = name === undefined ? position : params.findIndex((param) => param.name === name);
    if (index < 0 || placed[index]) return undefined;
    placed[index] = value;
  }
  return params.every((param, i) => param.optional || placed[i]) ? placed : undefined;
}

/** Fewer coercions win; among as many, those that each parameter lists first. */
function coercionCost({ exact, coerces }: Param, { type: { kind } }: Typed): number {
  if (kind === 'null' || exact === 'any' || exact.includes(kind)) return 0;
  return coerces.includes(kind) ? 100 + coerces.indexOf(kind) : Number.POSITIVE_INFINITY;
}

function mismatch(signatures: readonly Signature[], given: readonly BoundArgument[], site: OverloadSite): SqlError {
  const { name, span } = site;
  if (!signatures.some((signature) => arrange(signature, given))) {
    const names = given.flatMap((arg) => arg.name ?? []);
    if (names.length) return unmatchedNamedArguments(names, name, span);
    const least = Math.min(...signatures.map(({ params }) => params.filter((param) => !param.optional).length));
    const most = Math.max(...signatures.map(({ params, rest }) => (rest ? Number.POSITIVE_INFINITY : params.length)));
    if (site.describe && given.length < least) return notEnoughArguments(site.describe(), least, given.length, span);
    if (site.describe && given.length > most) return tooManyArguments(site.describe(), most, given.length, span);
  }
  const types = given.map(({ value }) => typeName(value.type));
  return invalidArgumentTypes(name, types, span);
}

export function chooseOverload<S extends Signature>(
  signatures: readonly S[],
  given: readonly BoundArgument[],
  site: OverloadSite,
): Choice<S> {
  let best: Choice<S> | undefined;
  let lowest = Number.POSITIVE_INFINITY;
  for (const signature of signatures) {
    const args = arrange(signature, given);
    if (!args) continue;
    const cost = args.reduce((sum, arg, i) => sum + (arg ? coercionCost(paramAt(signature, i), arg) : 0), 0);
    if (cost < lowest) [best, lowest] = [{ signature, args }, cost];
    if (cost === 0) break;
  }
  if (!best) throw mismatch(signatures, given, site);
  const { signature } = best;
  const args = best.args.map((arg, i) => {
    if (!arg) return undefined;
    const param = paramAt(signature, i);
    const converted = param.convert(arg, site);
    if (!param.constant || isConstant(converted)) return converted;
    // A constant whose conversion fails is an error only when it is evaluated.
    if (isConstant(arg)) return evaluated(converted, site);
    const index = given.findIndex(({ value }) => value === arg);
    throw argumentNotConstant(i + 1, site.name, site.span, index);
  });
  return { signature, args };
}
