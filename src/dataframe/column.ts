/** Column expressions. Each becomes syntax only when a DataFrame that uses it runs, and its names can be checked. */

import type { BinaryOperator, Call, Expr, OrderItem } from '../sql/ast/expression.js';
import { DataFrameError } from './errors.js';
import { PLAN, type Planned } from './plan/plan.js';
import type { Scope } from './plan/scope.js';
import { callNode, castNode, readName, span } from './syntax.js';
import type {
  AnyColumn,
  Comparable,
  Name,
  NamedNeeds,
  NativeOf,
  Need,
  NeedsOf,
  Operand,
  Ref,
  TypeOf,
} from './typing.js';
import { type Input, literal, numberNode, operandLiteral } from './values/literals.js';
import type { Native, Numeric } from './values/native.js';
import type { WindowSpec } from './window.js';

export type Build = (scope: Scope) => Expr | Promise<Expr>;

export type Direction = Pick<OrderItem, 'descending' | 'nulls'>;

export const ASCENDING: Direction = { descending: false, nulls: 'first' };

export interface Traits {
  readonly alias?: string;
  readonly direction?: Direction;
}

export type Condition<Needs extends string> = Column<boolean | null, Needs>;

/** Waiting first keeps the stack shallow, however long a chain of operators is. */
export async function buildOperand(operand: Operand, scope: Scope, toLiteral = operandLiteral): Promise<Expr> {
  await undefined;
  return operand instanceof Column ? operand.build(scope) : toLiteral(operand);
}

export async function buildAll(
  operands: readonly Operand[],
  scope: Scope,
  toLiteral?: typeof literal,
): Promise<Expr[]> {
  const built: Expr[] = [];
  for (const operand of operands) built.push(await buildOperand(operand, scope, toLiteral));
  return built;
}

export async function buildOrder(keys: readonly (string | AnyColumn)[], scope: Scope): Promise<OrderItem[]> {
  const columns = keys.map(named);
  const built = await buildAll(columns, scope);
  return built.map((expr, i) => ({ expr, ...(columns[i]?.traits.direction ?? ASCENDING), span }));
}

/** A column made of others, which `combine` gets as syntax. */
const combined = <T, Needs extends string>(
  operands: readonly Operand[],
  combine: (...parts: Expr[]) => Expr,
): Column<T, Needs> => new Column(async (scope) => combine(...(await buildAll(operands, scope))));

export const binaryNode = (operator: BinaryOperator, left: Expr, right: Expr): Expr => ({
  kind: 'binary',
  operator,
  left,
  right,
  span,
});

/** T is the type of its values, Needs the columns that it reads, and N its name. */
export class Column<out T = Native, out Needs extends string = never, out N extends string = string> {
  declare private readonly types: { value: T; needs: Needs; name: N };

  constructor(
    readonly build: Build,
    readonly traits: Traits = {},
  ) {}

  as<const S extends string>(name: S): Column<T, Needs, Name<S>> {
    return new Column(this.build, { ...this.traits, alias: readName(name) });
  }

  /** States the type of the values, where it cannot be inferred. Nothing is converted. */
  typed<U>(): Column<U, Needs, N> {
    return new Column(this.build, this.traits);
  }

  cast<const Type extends string>(type: Type): Column<NativeOf<Type> | null, Needs> {
    return combined([this], (value) => castNode(value, type));
  }

  tryCast<const Type extends string>(type: Type): Column<NativeOf<Type> | null, Needs> {
    return combined([this], (value) => castNode(value, type, true));
  }

  /** Comparing with `null` tests IS NULL, as in Snowpark. */
  eq<V extends AnyColumn | Comparable<T>>(other: V): Condition<Needs | NeedsOf<V>> {
    return other === null ? this.isNull() : this.binary('=', other);
  }

  neq<V extends AnyColumn | Comparable<T>>(other: V): Condition<Needs | NeedsOf<V>> {
    return other === null ? this.isNotNull() : this.binary('<>', other);
  }

  /** Like `eq`, but NULL equals NULL. */
  equalNull<V extends AnyColumn | Comparable<T>>(other: V): Condition<Needs | NeedsOf<V>> {
    return combined([this, other], (left, right) => ({ kind: 'isDistinct', left, right, negated: true, span }));
  }

  gt<V extends AnyColumn | Comparable<T>>(other: V): Condition<Needs | NeedsOf<V>> {
    return this.binary('>', other);
  }

  gte<V extends AnyColumn | Comparable<T>>(other: V): Condition<Needs | NeedsOf<V>> {
    return this.binary('>=', other);
  }

  lt<V extends AnyColumn | Comparable<T>>(other: V): Condition<Needs | NeedsOf<V>> {
    return this.binary('<', other);
  }

  lte<V extends AnyColumn | Comparable<T>>(other: V): Condition<Needs | NeedsOf<V>> {
    return this.binary('<=', other);
  }

  between<V extends AnyColumn | Comparable<T>, W extends AnyColumn | Comparable<T>>(
    from: V,
    to: W,
  ): Condition<Needs | NeedsOf<V | W>> {
    return combined([this, from, to], (operand, low, high) => ({
      kind: 'between',
      operand,
      low,
      high,
      negated: false,
      span,
    }));
  }

  /** Takes values, or a DataFrame of one column. */
  isIn<V extends AnyColumn | Comparable<T> = never>(values: readonly V[] | Planned): Condition<Needs | NeedsOf<V>> {
    const members = PLAN in values ? values[PLAN] : [...values];
    return new Column(async (scope) => {
      const common = { operand: await buildOperand(this, scope), negated: false, span };
      if (!Array.isArray(members)) return { kind: 'inQuery', query: await scope.subquery(members), ...common };
      return members.length > 0 ? { kind: 'inList', items: await buildAll(members, scope), ...common } : literal(false);
    });
  }

  isNull(): Column<boolean, Needs> {
    return combined([this], (operand) => ({ kind: 'isNull', operand, negated: false, span }));
  }

  isNotNull(): Column<boolean, Needs> {
    return combined([this], (operand) => ({ kind: 'isNull', operand, negated: true, span }));
  }

  like<V extends AnyColumn | string>(pattern: V): Condition<Needs | NeedsOf<V>> {
    return this.match('LIKE', pattern);
  }

  ilike<V extends AnyColumn | string>(pattern: V): Condition<Needs | NeedsOf<V>> {
    return this.match('ILIKE', pattern);
  }

  rlike<V extends AnyColumn | string>(pattern: V): Condition<Needs | NeedsOf<V>> {
    return this.match('RLIKE', pattern);
  }

  and<V extends AnyColumn | boolean>(other: V): Condition<Needs | NeedsOf<V>> {
    return this.binary('AND', other);
  }

  or<V extends AnyColumn | boolean>(other: V): Condition<Needs | NeedsOf<V>> {
    return this.binary('OR', other);
  }

  not(): Condition<Needs> {
    return combined([this], (operand) => ({ kind: 'unary', operator: 'NOT', operand, span }));
  }

  add<V extends AnyColumn | number | bigint>(other: V): Column<Numeric | null, Needs | NeedsOf<V>> {
    return this.binary('+', other);
  }

  sub<V extends AnyColumn | number | bigint>(other: V): Column<Numeric | null, Needs | NeedsOf<V>> {
    return this.binary('-', other);
  }

  mul<V extends AnyColumn | number | bigint>(other: V): Column<Numeric | null, Needs | NeedsOf<V>> {
    return this.binary('*', other);
  }

  div<V extends AnyColumn | number | bigint>(other: V): Column<Numeric | null, Needs | NeedsOf<V>> {
    return this.binary('/', other);
  }

  mod<V extends AnyColumn | number | bigint>(other: V): Column<Numeric | null, Needs | NeedsOf<V>> {
    return this.binary('%', other);
  }

  neg(): Column<T, Needs> {
    return combined([this], (operand) => ({ kind: 'unary', operator: '-', operand, span }));
  }

  /** A member of a VARIANT, OBJECT or ARRAY, a step for each key or index. */
  get(...path: readonly (string | number)[]): Column<Native, Needs> {
    return combined([this, ...path], (value, ...keys) =>
      keys.reduce((operand, key) => ({ kind: 'path', operand, key, span }), value),
    );
  }

  /** NULLs come first unless told otherwise, as in Snowpark. */
  asc({ nulls = 'first' }: Pick<Direction, 'nulls'> = {}): Column<T, Needs, N> {
    return new Column(this.build, { ...this.traits, direction: { descending: false, nulls } });
  }

  /** NULLs come last unless told otherwise, as in Snowpark. */
  desc({ nulls = 'last' }: Pick<Direction, 'nulls'> = {}): Column<T, Needs, N> {
    return new Column(this.build, { ...this.traits, direction: { descending: true, nulls } });
  }

  over<W extends string = never>(window?: WindowSpec<W>): Column<T, Needs | NoInfer<W>> {
    return this.modified('over', async (scope) => ({
      over: (await window?.build(scope)) ?? { partitionBy: [], orderBy: [], span },
    }));
  }

  withinGroup<const K extends readonly (string | AnyColumn)[]>(...keys: K): Column<T, Needs | NamedNeeds<K[number]>> {
    return this.modified('withinGroup', async (scope) => ({ withinGroup: await buildOrder(keys, scope) }));
  }

  /** Makes an aggregate take each value once. */
  distinct(): Column<T, Needs> {
    return this.modified('distinct', () => ({ distinct: true }));
  }

  ignoreNulls(): Column<T, Needs> {
    return this.modified('ignoreNulls', () => ({ nulls: 'ignore' }));
  }

  /** JavaScript's own operators would quietly give nonsense. */
  [Symbol.toPrimitive](): never {
    throw new DataFrameError('A column is not a JavaScript value. Use its methods, such as gt() and add().');
  }

  private binary<U, More extends string>(operator: BinaryOperator, other: Operand): Column<U, More> {
    if (other === undefined) throw new DataFrameError(`The right side of ${operator} is undefined.`);
    return combined([this, other], (left, right) => binaryNode(operator, left, right));
  }

  private match<More extends string>(operator: 'LIKE' | 'ILIKE' | 'RLIKE', pattern: Operand): Condition<More> {
    return combined([this, pattern], (operand, ...patterns) => ({
      kind: 'like',
      operator,
      operand,
      patterns,
      negated: false,
      span,
    }));
  }

  private modified<More extends string>(
    method: string,
    change: (scope: Scope) => Partial<Call> | Promise<Partial<Call>>,
  ): Column<T, More> {
    return new Column(async (scope) => {
      const call = await this.build(method === 'over' ? { ...scope, aggregates: () => undefined } : scope);
      if (call.kind !== 'call') throw new DataFrameError(`${method}() applies only to the call of a function.`);
      return { ...call, ...(await change(scope)) };
    });
  }
}

export function col<const S extends string>(name: S): Column<Ref<Name<S>>, Need<S>, Name<S>> {
  if (typeof name !== 'string') throw new DataFrameError(`Expected a column or its name, but got ${typeof name}.`);
  return new Column((scope) => scope.column(readName(name)));
}

/** A string in this place names a column. */
export const named = (item: string | AnyColumn): AnyColumn => (item instanceof Column ? item : col(item));

export function lit<V extends Input>(value: V): Column<TypeOf<V>> {
  const node = literal(value);
  return new Column(() => node);
}

/** An exact NUMBER. A JavaScript number with a fraction would be a FLOAT. */
export function decimal(digits: string): Column<Numeric> {
  if (!/^-?\d+(\.\d+)?$/.test(digits)) throw new DataFrameError(`'${digits}' is not a decimal number.`);
  return new Column(() => numberNode(digits));
}

export const not = <Needs extends string>(condition: Column<unknown, Needs>): Condition<Needs> => condition.not();

/** COUNT(*). */
export const countRows = (): Column<number> =>
  new Column((scope) => {
    scope.aggregates('surely');
    return callNode('COUNT', { kind: 'star', qualifier: [], span });
  });
