/** Puts a table's or view's policies between its rows and whatever reads them. */

import { maskOn, type Policy, type PolicyUse, type Protected, rowAccessOn } from '../../../catalog/policies.js';
import { type Sql, sql } from '../../../engine/sql.js';
import { returnTypeMismatch } from '../../../errors/binding.js';
import { policyMissing } from '../../../errors/policies.js';
import { at, fail } from '../../../errors/sql-error.js';
import { formatName } from '../../../sql/identifiers.js';
import { parseExpression } from '../../../sql/parse.js';
import { typeName } from '../../../types/data-type.js';
import type { Environment } from '../../environment.js';
import { unify } from '../../values/common-type.js';
import type { Typed } from '../../values/typed.js';
import { Compilation } from '../compilation.js';
import { bindExpr } from '../expressions/expression.js';
import { columnValue, type Relation } from '../relation.js';
import { Scope } from '../scope.js';
import { barrier, concealing } from '../secure.js';

const NOWHERE = { start: 0, end: 0, line: 1, column: 0 };

/** Binds a body in the policy's schema, under its owner's rights. */
function bindBody(policy: Policy, args: readonly Typed[], scope: Scope): Typed {
  const parameters = new Map(policy.parameters.map(({ name }, i) => [name, at(args, i)]));
  const inside = scope.inside(policy).with({ parameters });
  return scope.compilation.expand(policy, NOWHERE, () => bindExpr(parseExpression(policy.body), inside));
}

/** Compiles a policy's body as CREATE does, to find its faults. */
export function checkPolicyBody(policy: Policy, env: Environment): void {
  const scope = Scope.root(new Compilation(env));
  const args = policy.parameters.map(({ type }) => columnValue(scope.compilation.column(), type));
  const { type } = bindBody(policy, args, scope);
  if (type.kind !== 'null' && type.kind !== policy.returns.kind) {
    throw returnTypeMismatch(typeName(policy.returns), typeName(type));
  }
}

function bindUse(use: PolicyUse, object: Protected, { columns }: Relation, scope: Scope): Typed {
  const { resolver, simulated } = scope.env;
  // A table can be restored after its policy has been dropped. It is then closed, not open.
  const policy = resolver.catalog.get(use.policy, use.kind) ?? fail(policyMissing(formatName(resolver.path(object))));
  if (simulated) {
    resolver.statementRights.require(object, 'OWNERSHIP');
    resolver.statementRights.requireApply(policy);
  }
  const position = (name: string): number => object.columns.findIndex((column) => column.name === name);
  const args = use.columns.map((name) => at(columns, position(name)).value);
  const reader =
    object.kind === 'view' ? resolver.inside(object) : resolver.within(resolver.catalog.existing(object.parent));
  const env = { ...scope.env, reader };
  return concealing(policy, env, () => bindBody(policy, args, Scope.root(scope.compilation, env)));
}

/**
 * The rows and values that the policies let through. The relation starts with the object's columns, in order; any
 * after them, and the stored values under their old physical names, pass unchanged.
 */
export function withPolicies<R extends Relation>(relation: R, object: Protected, scope: Scope): R {
  if (!object.policies?.length) return relation;
  const { compilation } = scope;
  const rowAccess = rowAccessOn(object);
  const allowed = rowAccess && bindUse(rowAccess, object, relation, scope);
  const rows = allowed
    ? sql`${barrier(sql`FROM ${relation.from} WHERE ${allowed}`)} AS ${compilation.alias()}`
    : relation.from;
  const items: Sql[] = [sql`*`];
  const columns = relation.columns.map((column, i) => {
    const mask = i < object.columns.length && maskOn(object, at(object.columns, i).name);
    if (!mask) return column;
    const masked = at(unify([column.value, bindUse(mask, object, relation, scope)], scope.site(NOWHERE)), 1);
    const id = compilation.column();
    items.push(sql`${masked} AS ${id}`);
    return { ...column, known: undefined, value: columnValue(id, masked.type) };
  });
  return { ...relation, columns, from: sql`(SELECT ${items} FROM ${rows}) AS ${compilation.alias()}` };
}
