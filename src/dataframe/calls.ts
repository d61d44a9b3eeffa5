/** Calls of SQL functions, and the factory behind the generated wrappers in `builtins/`. */

import type { Call } from '../sql/ast/expression.js';
import { buildAll, Column, col, countRows } from './column.js';
import type { Certainty, Scope } from './plan/scope.js';
import { callNode, objectName, type QualifiedName, readParts } from './syntax.js';
import type { AnyColumn, NamedNeeds, NamedType, NeedsOf, Operand } from './typing.js';
import { literal } from './values/literals.js';
import type { Native, Numeric, Row } from './values/native.js';

interface Results<First> {
  any: Native;
  array: Native[] | null;
  binary: Uint8Array | null;
  boolean: boolean | null;
  count: number;
  date: Date | null;
  first: First | null;
  number: number | null;
  numeric: Numeric | null;
  object: Row | null;
  string: string | null;
}

/**
 * A function's parameters are spelled with a letter each: C where a string names a column, V where it is a value.
 * Lower case marks an optional one, and `*` repeats the one before it.
 */
type Params<Shape> = Shape extends `${'c' | 'v'}*`
  ? Operand[]
  : Shape extends `${infer Letter}${infer Rest}`
    ? Letter extends 'C' | 'V'
      ? [Operand, ...Params<Rest>]
      : [Operand?, ...Params<Rest>]
    : [];

type NeedsAt<Letter, Arg> = Letter extends 'C' | 'c' ? NamedNeeds<Exclude<Arg, '*'>> : NeedsOf<Arg>;

type ArgumentNeeds<Shape, Args extends readonly unknown[]> = Shape extends `${infer Letter}${infer Rest}`
  ? Rest extends '*'
    ? NeedsAt<Letter, Args[number]>
    : Args extends readonly [infer Arg, ...infer Others]
      ? NeedsAt<Letter, Arg> | ArgumentNeeds<Rest, Others>
      : never
  : never;

export type Wrapper<Shape extends string, Result extends keyof Results<never>> = <
  const Args extends Readonly<Params<Shape>>,
>(
  ...args: Args
) => Column<Results<NamedType<Args[0]>>[Result], ArgumentNeeds<Shape, Args>>;

export async function buildCall(name: readonly string[], args: readonly Operand[], scope: Scope): Promise<Call> {
  return { ...callNode('', ...(await buildAll(args, scope, literal))), name: objectName(name) };
}

/** Strings become columns where `shape` says so. */
export function shaped(args: readonly Operand[], shape: string): Operand[] {
  const letters = shape.replace('*', '').toUpperCase();
  const given = args.slice(0, args.findLastIndex((arg) => arg !== undefined) + 1);
  return given.map((arg, i) => (typeof arg === 'string' && (letters[i] ?? letters.at(-1)) === 'C' ? col(arg) : arg));
}

export function scalar<Shape extends string, Result extends keyof Results<never>>(
  name: string,
  shape: Shape,
  _result: Result,
): Wrapper<Shape, Result> {
  return (...args) => {
    const operands = shaped(args, shape);
    return new Column((scope) => buildCall([name], operands, scope));
  };
}

export function aggregate<Shape extends string, Result extends keyof Results<never>>(
  name: string,
  shape: Shape,
  _result: Result,
): Wrapper<Shape, Result> {
  return (...args) => {
    const operands = shaped(args, shape);
    const countsRows = name === 'COUNT' && (args.length === 0 || args[0] === '*');
    return new Column(countsRows ? countRows().build : aggregating([name], operands, 'surely'));
  };
}

const aggregating =
  (name: readonly string[], args: readonly Operand[], certainty: Certainty): AnyColumn['build'] =>
  (scope) => {
    scope.aggregates(certainty);
    return buildCall(name, args, scope);
  };

/** Calls any function by name: one of Snowflake's that has no wrapper, or one written in SQL or Python. Strings are values. */
export const callFunction = <const Args extends readonly Operand[]>(
  name: QualifiedName,
  ...args: Args
): Column<Native, NeedsOf<Args[number]>> => new Column(aggregating(readParts(name), args, 'perhaps'));
