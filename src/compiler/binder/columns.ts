/** Resolves a name in an expression: to a function argument, column, alias, variable or sequence. */

import { invalidIdentifier } from '../../errors/binding.js';
import { at, fail, type Span } from '../../errors/sql-error.js';
import type { Expr, ExprOf } from '../../sql/ast/expression.js';
import { formatName } from '../../sql/identifiers.js';
import { nextValue } from '../values/sequence.js';
import { constant, type Typed } from '../values/typed.js';
import { bindExpr } from './expression.js';
import { nameParts } from './names.js';
import { type Column, visibleColumns } from './relation.js';
import type { Scope } from './scope.js';

export type Reference = ExprOf<'column' | 'position'>;

/** `scope` is the one that holds the column, or in which the alias's expression is bound. */
export type Resolution =
  | { readonly kind: 'column'; readonly column: Column; readonly scope: Scope }
  | { readonly kind: 'alias'; readonly expr: Expr; readonly scope: Scope }
  | { readonly kind: 'value'; readonly value: Typed };

function resolveIn(scope: Scope, parts: readonly string[], span: Span): Resolution | undefined {
  const { clause, aggregation } = scope.fields;
  const found = parts.length === 1 ? scope.alias(at(parts, 0)) : undefined;
  const alias: Resolution | undefined = found && { kind: 'alias', expr: found.item.expr, scope: found.scope };
  if (alias && clause === 'order by') return alias;
  const column = scope.column(parts, span);
  if (!column || (alias && clause === 'having' && !aggregation?.hasColumn(column))) return alias;
  return { kind: 'column', column, scope };
}

function resolveName(parts: readonly string[], start: Scope, span: Span): Resolution | undefined {
  const parameter = parts.length === 1 ? start.fields.parameters.get(at(parts, 0)) : undefined;
  if (parameter) return { kind: 'value', value: parameter };
  for (let scope: Scope | undefined = start; scope; scope = scope.fields.parent) {
    const found = resolveIn(scope, parts, span);
    if (found) return found;
  }
  const local = start.env.local(parts);
  return local && { kind: 'value', value: constant(local.value, local.type) };
}

function resolvePosition({ qualifier, position }: ExprOf<'position'>, start: Scope): Resolution | undefined {
  for (let scope: Scope | undefined = start; scope; scope = scope.fields.parent) {
    const column = visibleColumns(scope.fields.columns, qualifier)[position - 1];
    if (column) return { kind: 'column', column, scope };
  }
  return undefined;
}

export const resolve = (reference: Reference, scope: Scope): Resolution | undefined =>
  reference.kind === 'position'
    ? resolvePosition(reference, scope)
    : resolveName(nameParts(reference.name, scope.env), scope, reference.span);

/** Reads a column of `scope` itself, through its grouping if it has one. */
export const readColumn = (column: Column, scope: Scope, span: Span): Typed =>
  scope.fields.aggregation?.read(column, scope.fields.clause, span) ?? column.value;

function bindUnresolved(reference: Reference, scope: Scope): Typed {
  const { span } = reference;
  if (reference.kind === 'position') {
    const table = reference.qualifier.length ? `${formatName(reference.qualifier)}.` : '';
    throw invalidIdentifier(`${table}$${reference.position}`, span);
  }
  const parts = nameParts(reference.name, scope.env);
  const drawsNext = parts.length > 1 && parts.at(-1) === 'NEXTVAL';
  const sequence = drawsNext ? scope.env.resolver.sequence(parts.slice(0, -1)) : undefined;
  return sequence ? nextValue(sequence) : fail(invalidIdentifier(formatName(parts), span));
}

export function bindReference(reference: Reference, scope: Scope): Typed {
  const found = resolve(reference, scope);
  if (!found) return bindUnresolved(reference, scope);
  if (found.kind === 'value') return found.value;
  return found.kind === 'alias'
    ? bindExpr(found.expr, found.scope)
    : readColumn(found.column, found.scope, reference.span);
}

/** A column as Snowflake's messages name it. */
export const columnLabel = ({ qualifier, name }: Column): string => formatName([...qualifier.slice(-1), name]);
