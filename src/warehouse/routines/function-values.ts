/** Computes the expressions of a Scripting function, at once: by folding constants, or else on the side engine. */

import { Compilation } from '../../compiler/binder/compilation.js';
import { bindExpr } from '../../compiler/binder/expressions/expression.js';
import { Scope } from '../../compiler/binder/scope.js';
import type { Environment } from '../../compiler/environment.js';
import { cast } from '../../compiler/values/cast.js';
import { constant, isConstant, type Typed } from '../../compiler/values/typed.js';
import { computeNow } from '../../engine/side-engine.js';
import { raise, sql, stored } from '../../engine/sql.js';
import { SqlError, unsupported } from '../../errors/sql-error.js';
import type { Variables } from '../../scripting/host.js';
import type { Expr } from '../../sql/ast/expression.js';
import { printExpr } from '../../sql/print.js';
import type { DataType } from '../../types/data-type.js';
import type { TypedValue } from '../../types/value.js';

const computed = (value: Typed): TypedValue => ({
  type: value.type,
  value: isConstant(value) ? value.constant : computeNow(value.sql, value.type),
});

/** A copy of a tree in which each call, innermost first, has been passed through `replace`. Lambdas stay whole. */
function mapCalls<T>(node: T, replace: (call: Expr) => Expr): T {
  if (Array.isArray(node)) return node.map((item) => mapCalls(item, replace)) as T;
  if (typeof node !== 'object' || node === null || ('kind' in node && node.kind === 'lambda')) return node;
  const copy = Object.fromEntries(Object.entries(node).map(([key, child]) => [key, mapCalls(child, replace)]));
  return (copy.kind === 'call' ? replace(copy as unknown as Expr) : copy) as T;
}

export function evaluateNow(outer: Environment, expr: Expr, variables: Variables, type?: DataType): TypedValue {
  const settled: TypedValue[] = [];
  const env: Environment = {
    ...outer,
    local: variables.local,
    bind: (name) => variables.bind(name) ?? settled[Number(name)],
    // The side engine cannot call back. Mostly it need not, since an argument that is not constant by now fails.
    callback: ({ args, returns }) => {
      const refusal = raise(unsupported(`${printExpr(expr)} in a Snowflake Scripting function`));
      return stored(sql`CASE WHEN hash(${[0, ...args]}) IS NOT NULL THEN ${refusal} END`, returns);
    },
  };
  const bind = (node: Expr): Typed => bindExpr(node, Scope.root(new Compilation(env)));
  /** Computing a call lets what surrounds it fold. One that fails stays, since it may be in a branch not taken. */
  const settle = (call: Expr): Expr => {
    try {
      return { kind: 'bind', name: String(settled.push(computed(bind(call))) - 1), span: call.span };
    } catch (error) {
      if (error instanceof SqlError) return call;
      throw error;
    }
  };
  const folded = bind(expr);
  const result = computed(isConstant(folded) ? folded : bind(mapCalls(expr, settle)));
  return type ? computed(cast(constant(result.value, result.type), type, { env, span: expr.span })) : result;
}
