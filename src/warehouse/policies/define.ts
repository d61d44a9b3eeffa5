/** CREATE of a masking or row access policy, and what altering and dropping one must check. */

import type { Change } from '../../catalog/change.js';
import type { CatalogObject } from '../../catalog/objects.js';
import { isPolicy, type Policy, policyReferences } from '../../catalog/policies.js';
import { sameSignature } from '../../catalog/resolver.js';
import { checkPolicyBody } from '../../compiler/binder/sources/policies.js';
import { resolveType } from '../../compiler/values/type-names.js';
import { invalidOperation } from '../../errors/ddl.js';
import { maskChangesType, policyInUse, rowAccessNotBoolean } from '../../errors/policies.js';
import { duplicateParameter } from '../../errors/scripting.js';
import type { CreatePolicy } from '../../sql/ast/ddl.js';
import { quoteIfNeeded } from '../../sql/identifiers.js';
import { typeName } from '../../types/data-type.js';
import { create, draftObject } from '../ddl/create.js';
import { fieldsFor, readSettings } from '../ddl/properties.js';
import type { Outcome, Run } from '../run.js';

function checkSignature({ kind, parameters, returns }: Pick<Policy, 'kind' | 'parameters' | 'returns'>): void {
  const repeated = parameters.find(({ name }, i) => parameters.findIndex((other) => other.name === name) < i);
  if (repeated) throw duplicateParameter(repeated.name);
  if (kind === 'maskingPolicy' && parameters[0]?.type.kind !== returns.kind) throw maskChangesType();
  if (kind === 'rowAccessPolicy' && returns.kind !== 'boolean') throw rowAccessNotBoolean(typeName(returns));
}

export async function createPolicy(statement: CreatePolicy, run: Run): Promise<Outcome> {
  const kind = statement.objectKind;
  const definition = {
    kind,
    parameters: statement.parameters.map(({ name, type }) => ({ name: name.name, type: resolveType(type, run.env) })),
    returns: resolveType(statement.returns, run.env),
    body: statement.body.text,
    ...fieldsFor(await readSettings(kind, statement.properties, run)),
  };
  const draft = draftObject(run, statement, definition);
  checkSignature(draft);
  await run.compile((env) => checkPolicyBody(draft, env));
  const alter = (existing: CatalogObject, change: Change): void => {
    if (!isPolicy(existing) || !sameSignature(existing, draft)) {
      throw invalidOperation('The signature of a policy cannot be changed.', statement.span);
    }
    change.alter(existing, definition);
  };
  return create(run, statement, { kind }, { build: (add) => add(definition), alter });
}

export function setPolicyBody(change: Change, run: Run, policy: Policy, body: string): void {
  checkPolicyBody(change.alter(policy, { body }), run.env);
}

/** A policy cannot be dropped, alone or with its schema or database, while it protects something that stays. */
export function checkPoliciesUnused({ catalog }: Run, dropped: CatalogObject): void {
  if (!isPolicy(dropped) && dropped.kind !== 'schema' && dropped.kind !== 'database') return;
  const goes = (object: CatalogObject): boolean => catalog.lineage(object).some(({ id }) => id === dropped.id);
  const kept = policyReferences(catalog).find(({ policy, relation }) => goes(policy) && !goes(relation));
  if (kept) throw policyInUse(quoteIfNeeded(kept.policy.name));
}
