/** `udf`, `udtf` and `sproc`: routines written in TypeScript. Defining one does nothing until a session needs it. */

import { buildCall, shaped } from '../calls.js';
import { Column } from '../column.js';
import { DataFrameError, here, type Origin } from '../errors.js';
import type { Scope } from '../plan/scope.js';
import type { Session } from '../session.js';
import { castNode, readName } from '../syntax.js';
import { TableFunctionCall } from '../table-functions.js';
import type { Flat, Key, Name, NamedNeeds, Operand } from '../typing.js';
import type { Input } from '../values/literals.js';
import { registered } from './registry.js';
import { type ArgumentType, SQL_TYPES, type Values, type ValueType, valueTypeOf } from './value-types.js';

type ArgumentOf<T> = T extends `${infer Base extends ValueType}?` ? Values[Base] | null : Values[T & ValueType];
type ArgumentsOf<Types> = { -readonly [I in keyof Types]: ArgumentOf<Types[I]> };
type Given<T extends ValueType> = (T extends 'variant' ? Input : Values[T]) | null | undefined;

// biome-ignore lint/suspicious/noConfusingVoidType: a handler may have no return statement
type Optional<T> = T | void;

export type Columns = Readonly<Record<string, ValueType>>;

export interface RoutineOptions<Args extends readonly ArgumentType[] = readonly ArgumentType[]> {
  /** Needed for SQL to call it, and to deploy it. */
  readonly name?: string;
  /** A type that ends in `?` takes NULL. At any other NULL, a function returns nothing and a procedure fails. */
  readonly args?: Args;
  /** Outlives the session that registers it. */
  readonly permanent?: boolean;
  readonly secure?: boolean;
  readonly comment?: string;
}

export interface ProcedureOptions {
  /** Whose rights it runs with. By default, its owner's. */
  readonly executeAs?: 'owner' | 'caller';
  /** Gives it `fetch`, which only Quinzee's JavaScript has. */
  readonly externalAccessIntegrations?: readonly string[];
}

export type Signature = RoutineOptions & ProcedureOptions & { readonly returns: ValueType | Columns };

export interface Definition {
  readonly kind: 'function' | 'table' | 'procedure';
  readonly options: Signature;
  readonly handler: unknown;
  readonly origin: Origin;
}

export const DEFINITION = /* @__PURE__ */ Symbol.for('quinzee.routine');

export interface Routine {
  readonly [DEFINITION]: Definition;
}

export const isRoutine = (value: unknown): value is Routine => DEFINITION in Object(value);

/** A string as an argument names a column. */
type Operands<Args> = { readonly [I in keyof Args]: Operand };

export interface ScalarFunction<Args extends readonly unknown[], Returns> extends Routine {
  <const A extends Operands<Args> & readonly unknown[]>(...args: A): Column<Returns, NamedNeeds<A[number]>>;
}

export interface TableFunction<Args extends readonly unknown[], Out> extends Routine {
  <const A extends Operands<Args> & readonly unknown[]>(...args: A): TableFunctionCall<Out, NamedNeeds<A[number]>>;
}

export interface Procedure<Args extends readonly unknown[], Returns> extends Routine {
  readonly types?: (...args: Args) => Returns;
}

/** One instance sees the rows of one partition. */
export interface PartitionHandler<Args extends readonly unknown[], Out> {
  process(...args: Args): Optional<Iterable<Out>>;
  endPartition?(): Optional<Iterable<Out>>;
}

/** Whole numbers travel as FLOAT, since Snowflake's JavaScript takes no NUMBER. */
function callable(definition: Definition): object {
  const { kind, options } = definition;
  const call = (given: readonly Operand[]) => {
    const args = shaped(given, 'C');
    return async (scope: Scope) => buildCall(await registered(definition, scope.compilation.statements), args, scope);
  };
  if (kind === 'procedure') return {};
  if (kind === 'table') {
    const whole = Object.entries(options.returns).filter(([, type]) => type === 'integer');
    const casts = Object.fromEntries(whole.map(([name]) => [readName(name), 'NUMBER']));
    return (...args: Operand[]) => new TableFunctionCall({ build: call(args), casts });
  }
  return (...args: Operand[]) => {
    const build = call(args);
    return new Column(options.returns === 'integer' ? async (scope) => castNode(await build(scope), 'NUMBER') : build);
  };
}

export function defineRoutine<R extends Routine>(kind: Definition['kind'], options: Signature, handler?: unknown): R {
  const { args = [], returns, permanent, name } = options;
  const types = [...args.map(valueTypeOf), ...(kind === 'table' ? Object.values(returns) : [String(returns)])];
  for (const type of types) {
    if (!Object.hasOwn(SQL_TYPES, type)) {
      throw new DataFrameError(`'${type}' is no type of a routine. Use ${Object.keys(SQL_TYPES).join(', ')}.`);
    }
  }
  if (permanent && !name) throw new DataFrameError('A permanent routine needs a name.');
  const definition = { kind, options, handler, origin: here() };
  return Object.assign(callable(definition), { [DEFINITION]: definition }) as R;
}

export const udf = <Returns extends ValueType, const Args extends readonly ArgumentType[] = []>(
  options: RoutineOptions<Args> & { readonly returns: Returns },
  handler: (...args: ArgumentsOf<Args>) => Given<NoInfer<Returns>>,
): ScalarFunction<Args, Values[Returns] | null> => defineRoutine('function', options, handler);

type Yielded<Out extends Columns> = { readonly [K in keyof Out]: Given<Out[K]> };

/** The handler yields rows: it is a generator function, or a class if it needs to see whole partitions. */
export const udtf = <const Out extends Columns, const Args extends readonly ArgumentType[] = []>(
  options: RoutineOptions<Args> & { readonly returns: Out },
  handler:
    | ((...args: ArgumentsOf<Args>) => Iterable<Yielded<NoInfer<Out>>>)
    | (new () => PartitionHandler<ArgumentsOf<Args>, Yielded<NoInfer<Out>>>),
): TableFunction<Args, Flat<{ [K in Key<Out> as Name<K>]: Values[Out[K]] | null }>> =>
  defineRoutine('table', options, handler);

type Outcome<T extends ValueType> = Optional<Given<T>>;

export const sproc = <Returns extends ValueType, const Args extends readonly ArgumentType[] = []>(
  options: RoutineOptions<Args> & ProcedureOptions & { readonly returns: Returns },
  handler: (
    session: Session,
    ...args: ArgumentsOf<Args>
  ) => Outcome<NoInfer<Returns>> | Promise<Outcome<NoInfer<Returns>>>,
): Procedure<ArgumentsOf<Args>, Values[Returns] | null> => defineRoutine('procedure', options, handler);
