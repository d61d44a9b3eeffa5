/** Binds SAMPLE. */

import { raw, sql } from '../../../engine/sql.js';
import { argumentNotConstant, invalidSample } from '../../../errors/binding.js';
import type { Expr } from '../../../sql/ast/expression.js';
import type { Sample } from '../../../sql/ast/query.js';
import { FLOAT } from '../../../types/data-type.js';
import { cast } from '../../values/cast.js';
import { bindExpr } from '../expressions/expression.js';
import type { Relation } from '../relation.js';
import type { Scope } from '../scope.js';

const MAX_SAMPLE_ROWS = 1_000_000;

function numberOf(expr: Expr, scope: Scope): number {
  const { constant } = cast(bindExpr(expr, scope), FLOAT, scope.site(expr.span));
  if (typeof constant !== 'number') throw argumentNotConstant(1, 'SAMPLE', expr.span);
  return constant;
}

export function bindSample({ size, unit, method, seed, span }: Sample, source: Relation, scope: Scope): Relation {
  const amount = numberOf(size, scope);
  const most = unit === 'rows' ? MAX_SAMPLE_ROWS : 100;
  if (!(amount >= 0 && amount <= most)) throw invalidSample(`size must be between 0 and ${most}.`, span);
  if (unit === 'rows' && (seed || method === 'block')) {
    throw invalidSample('a fixed number of rows takes neither a seed nor the SYSTEM method.', span);
  }
  const repeatable = seed ? sql`, ${Math.abs(Math.trunc(numberOf(seed, scope)))}` : raw('');
  const clause = unit === 'rows' ? sql`${Math.round(amount)} ROWS` : sql`${amount} PERCENT (bernoulli${repeatable})`;
  return { from: sql`(SELECT * FROM ${source.from} USING SAMPLE ${clause})`, columns: source.columns };
}
