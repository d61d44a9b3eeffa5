/** Resolves a name in an expression: to a function argument, column, alias, variable or sequence. */

import { invalidIdentifier } from '../../../errors/binding.js';
import { at, fail, type Span } from '../../../errors/sql-error.js';
import type { Expr, ExprOf } from '../../../sql/ast/expression.js';
import { formatName } from '../../../sql/identifiers.js';
import { nextValue } from '../../values/sequence.js';
import { constant, type Typed } from '../../values/typed.js';
import { nameParts } from '../names.js';
import { type Column, visibleColumns } from '../relation.js';
import type { Scope } from '../scope.js';
import { bindExpr } from './expression.js';

export type Reference = ExprOf<'column' | 'position'>;

/** `scope` is the one that holds the column, or in which the alias's expression is bound. */
export type Resolution =
  | { readonly kind: 'column'; readonly column: Column; readonly scope: Scope }
  | { readonly kind: 'alias'; readonly expr: Expr; readonly scope: Scope }
  | { readonly kind: 'value'; readonly value: Typed };

function aliasIn(scope: Scope, parts: readonly string[], span: Span): Resolution | undefined {
  const found = parts.length === 1 ? scope.alias(at(parts, 0), span) : undefined;
  return found && { kind: 'alias', expr: found.item.expr, scope: found.scope };
}

function columnIn(scope: Scope, parts: readonly string[], span: Span): Resolution | undefined {
  const column = scope.column(parts, span);
  return column && { kind: 'column', column, scope };
}

/** An alias comes before a column only in ORDER BY. Inside FROM it comes after everything else. */
function resolveIn(scope: Scope, parts: readonly string[], span: Span): Resolution | undefined {
  const { clause } = scope.fields;
  if (clause === 'order by') return aliasIn(scope, parts, span) ?? columnIn(scope, parts, span);
  return (
    columnIn(scope, parts, span) ?? (clause === 'ON' || clause === 'from' ? undefined : aliasIn(scope, parts, span))
  );
}

function resolveName(parts: readonly string[], start: Scope, span: Span): Resolution | undefined {
  const parameter = parts.length === 1 ? start.fields.parameters.get(at(parts, 0)) : undefined;
  if (parameter) return { kind: 'value', value: parameter };
  for (let scope: Scope | undefined = start; scope; scope = scope.fields.parent) {
    const found = resolveIn(scope, parts, span);
    if (found) return found;
  }
  const local = start.env.local(parts);
  return local ? { kind: 'value', value: constant(local.value, local.type) } : aliasIn(start, parts, span);
}

function resolvePosition(qualifier: readonly string[], position: number, start: Scope): Resolution | undefined {
  for (let scope: Scope | undefined = start; scope; scope = scope.fields.parent) {
    const column = visibleColumns(scope.fields.columns, qualifier)[position - 1];
    if (column) return { kind: 'column', column, scope };
  }
  return undefined;
}

export function resolve(reference: Reference, scope: Scope): Resolution | undefined {
  if (reference.kind === 'position') return resolvePosition(reference.qualifier, reference.position, scope);
  const parts = nameParts(reference.name, scope.env);
  const found = resolveName(parts, scope, reference.span);
  // Snowpark quotes every name, `$1` too.
  const position = found ? undefined : /^\$(\d+)$/.exec(at(parts, -1))?.[1];
  return position ? resolvePosition(parts.slice(0, -1), Number(position), scope) : found;
}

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
  if (found.kind === 'column') return readColumn(found.column, found.scope, reference.span);
  return found.scope.fields.windows?.share(found.expr, found.scope) ?? bindExpr(found.expr, found.scope);
}

/** A column as Snowflake's messages name it. */
export const columnLabel = ({ qualifier, name }: Column): string => formatName([...qualifier.slice(-1), name]);
