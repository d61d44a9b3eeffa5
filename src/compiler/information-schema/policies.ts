/** How DESCRIBE, GET_DDL and POLICY_REFERENCES tell of policies and of what they protect. */

import { keywordOf } from '../../catalog/kinds.js';
import type { CatalogObject } from '../../catalog/objects.js';
import {
  APPLY_ANY,
  isPolicy,
  type Policy,
  type PolicyReference,
  type PolicyUse,
  policyReferences,
} from '../../catalog/policies.js';
import { doesNotExist } from '../../errors/catalog.js';
import { invalidPolicyLookup } from '../../errors/policies.js';
import { fail, type Span } from '../../errors/sql-error.js';
import { formatName, quoteIfNeeded } from '../../sql/identifiers.js';
import { parseObjectName } from '../../sql/parse.js';
import { baseTypeName, typeName } from '../../types/data-type.js';
import type { Environment, StoredResult } from '../environment.js';
import { databaseOf, schemaOf, signatureOf } from './facts.js';
import { type Layout, nulls, tabulate } from './layout.js';

/** The full name of a policy in use, unless the roles may not know it. */
export function policyName(use: PolicyUse, { resolver }: Environment): string {
  const policy = resolver.catalog.get(use.policy, use.kind);
  return policy && resolver.sees(policy) ? formatName(resolver.path(policy)) : 'unknown_policy!';
}

/** A use as CREATE TABLE and CREATE VIEW write it. */
export function policyClause(use: PolicyUse | undefined, env: Environment): string | undefined {
  if (!use) return undefined;
  const columns = `(${use.columns.map(quoteIfNeeded).join(', ')})`;
  if (use.kind === 'rowAccessPolicy') return `WITH ROW ACCESS POLICY ${policyName(use, env)} ON ${columns}`;
  return `WITH MASKING POLICY ${policyName(use, env)}${use.columns.length > 1 ? ` USING ${columns}` : ''}`;
}

/** The CREATE statement, as far as the end of the body. */
export const policyText = (policy: Policy, name: string): string =>
  `create or replace ${keywordOf(policy).toLowerCase()} ${name} as ${signatureOf(policy)} \nreturns ${baseTypeName(policy.returns)} ->\n${policy.body}\n`;

export const POLICY_FACTS: Layout<Policy> = {
  name: (policy) => policy.name,
  signature: (policy) => signatureOf(policy),
  return_type: (policy) => typeName(policy.returns),
  body: (policy) => policy.body,
};

export const policyKindText = (policy: Policy): string => keywordOf(policy).replaceAll(' ', '_');

function argumentNames({ use }: PolicyReference): string | null {
  const names = use.columns.slice(use.kind === 'maskingPolicy' ? 1 : 0);
  return names.length ? `[ ${names.map((name) => JSON.stringify(name)).join(', ')} ]` : null;
}

const REFERENCE: Layout<PolicyReference> = {
  POLICY_DB: ({ policy }, env) => databaseOf(policy, env),
  POLICY_SCHEMA: ({ policy }, env) => schemaOf(policy, env),
  POLICY_NAME: ({ policy }) => policy.name,
  POLICY_KIND: ({ policy }) => policyKindText(policy),
  REF_DATABASE_NAME: ({ relation }, env) => databaseOf(relation, env),
  REF_SCHEMA_NAME: ({ relation }, env) => schemaOf(relation, env),
  REF_ENTITY_NAME: ({ relation }) => relation.name,
  REF_ENTITY_DOMAIN: ({ relation }) => relation.kind.toUpperCase(),
  REF_COLUMN_NAME: ({ use }) => (use.kind === 'maskingPolicy' ? use.columns[0] : null),
  REF_ARG_COLUMN_NAMES: argumentNames,
  ...nulls('TAG_DATABASE TAG_SCHEMA TAG_NAME'),
  POLICY_STATUS: 'ACTIVE',
};

export interface PolicyLookup {
  readonly policy: string | undefined;
  readonly entity: string | undefined;
  readonly domain: string | undefined;
}

export function policyNamed(name: string, { resolver }: Environment, span: Span): Policy {
  const parts = parseObjectName(name);
  const lookup = { action: 'SELECT', span };
  const found = resolver.find('maskingPolicy', parts, lookup) ?? resolver.find('rowAccessPolicy', parts, lookup);
  return found ?? fail(doesNotExist('Policy', formatName(parts), span));
}

function subjectOf({ policy, entity, domain }: PolicyLookup, env: Environment, span: Span): CatalogObject {
  if (policy !== undefined && entity === undefined && domain === undefined) return policyNamed(policy, env, span);
  const kind = domain?.toLowerCase();
  if (policy !== undefined || entity === undefined || (kind !== 'table' && kind !== 'view')) {
    throw invalidPolicyLookup(
      "Give POLICY_NAME, or REF_ENTITY_NAME with a REF_ENTITY_DOMAIN of 'TABLE' or 'VIEW'.",
      span,
    );
  }
  return env.resolver.object(kind, parseObjectName(entity), { action: 'SELECT', span });
}

/** A use is shown to the roles that could detach it. */
export function policyReferencesOf(lookup: PolicyLookup, env: Environment, span: Span): StoredResult {
  const { catalog, rights } = env.resolver;
  const subject = subjectOf(lookup, env, span);
  const shown = policyReferences(catalog).filter(
    ({ policy, relation }) =>
      (isPolicy(subject) ? policy : relation).id === subject.id &&
      env.resolver.sees(relation) &&
      (rights.holdsGlobally(APPLY_ANY[policy.kind]) || (rights.mayApply(policy) && rights.owns(relation))),
  );
  return tabulate(REFERENCE, shown, env);
}
