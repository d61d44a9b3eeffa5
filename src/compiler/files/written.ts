/** Reads the locations and options of statements, with the values of any placeholders in them. */

import { invalidLocation } from '../../errors/files.js';
import { fail } from '../../errors/sql-error.js';
import { type Location, locate } from '../../files/locations.js';
import type { Written, WrittenOptions } from '../../files/options.js';
import type { Property, PropertySyntax } from '../../sql/ast/ddl.js';
import type { Expr } from '../../sql/ast/expression.js';
import { formatName } from '../../sql/identifiers.js';
import { printExpr } from '../../sql/print.js';
import { VARCHAR } from '../../types/data-type.js';
import { Compilation } from '../binder/compilation.js';
import { bindExpr } from '../binder/expressions/expression.js';
import { Scope } from '../binder/scope.js';
import type { Environment } from '../environment.js';
import { cast } from '../values/cast.js';

export function constantText(expr: Expr, env: Environment): string | undefined {
  const { constant } = cast(bindExpr(expr, Scope.root(new Compilation(env))), VARCHAR, { env, span: expr.span });
  return typeof constant === 'string' ? constant : undefined;
}

function written(value: PropertySyntax, env: Environment): Written {
  switch (value.kind) {
    case 'name':
      return { kind: 'word', text: formatName(value.parts) };
    case 'boolean':
      return { kind: 'word', text: String(value.value) };
    case 'expr':
      return { kind: 'string', text: constantText(value.expr, env) ?? 'NULL' };
    case 'list':
      return { kind: 'list', items: value.items.map((item) => written(item, env)) };
    case 'properties':
      return { kind: 'options', options: writtenOptions(value.properties, env) };
    default:
      return { kind: value.kind, text: value.value };
  }
}

export const writtenOptions = (properties: readonly Property[], env: Environment): WrittenOptions =>
  Object.fromEntries(properties.map(({ name, value }) => [name, written(value, env)]));

export const locationText = (expr: Expr, env: Environment): string =>
  constantText(expr, env) ?? fail(invalidLocation(printExpr(expr), expr.span));

export const bindLocation = (expr: Expr, access: 'READ' | 'WRITE', env: Environment): Location =>
  locate(env, locationText(expr, env), access, expr.span);
