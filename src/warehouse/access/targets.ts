/** What a GRANT or REVOKE applies to, whom it names, and who may run it. */

import { KINDS, keywordOf } from '../../catalog/kinds.js';
import { ACCOUNT, type CatalogObject, isInformationSchema } from '../../catalog/objects.js';
import { APPLY_ANY } from '../../catalog/policies.js';
import { catalogKind, requireObject, writtenKeyword } from '../../compiler/object-reference.js';
import { invalidGrant } from '../../errors/access.js';
import { insufficientPrivileges } from '../../errors/catalog.js';
import type { GrantTarget, Principal } from '../../sql/ast/access.js';
import type { ObjectReference } from '../../sql/ast/ddl.js';
import { EXECUTED, type Outcome, type Run, status } from '../run.js';

export const inspect = (reference: ObjectReference | Principal, run: Run): CatalogObject =>
  requireObject(reference, run.env, { action: 'GRANT', inspecting: true, anyRelation: true });

type BulkTarget = Extract<GrantTarget, { readonly kind: 'all' | 'future' }>;

function containerOf({ objectKind, container: reference }: BulkTarget, run: Run): CatalogObject {
  const container = inspect(reference, run);
  const { parent } = KINDS[catalogKind(objectKind, reference.span)];
  if (parent !== 'schema' && parent !== container.kind) {
    throw invalidGrant(`A ${container.kind} holds no object of type ${writtenKeyword(objectKind)}.`);
  }
  return container;
}

/** The existing objects that a target covers. */
export function objectsOf(target: GrantTarget, run: Run): CatalogObject[] {
  if (target.kind === 'account') return [run.catalog.existing(ACCOUNT)];
  if (target.kind === 'object') return [inspect(target.object, run)];
  const keyword = writtenKeyword(target.objectKind);
  return run.resolver
    .list(catalogKind(target.objectKind), containerOf(target, run))
    .filter((object) => keywordOf(object) === keyword && object.session === undefined && !isInformationSchema(object));
}

const isManaged = (object: CatalogObject | undefined): boolean => object?.kind === 'schema' && !!object.managed;

/** The object whose owner decides on an object's grants: itself, or the managed schema that holds it. */
export function authorityOver(run: Run, object: CatalogObject): CatalogObject {
  const parent = run.catalog.record(object.parent);
  return parent && isManaged(parent) ? parent : object;
}

/** The role in whose name the session may grant or revoke the privilege, if there is one. */
export function grantorOf(run: Run, object: CatalogObject, privilege: string): number | undefined {
  const { rights } = run.resolver;
  if (isInformationSchema(object)) return undefined;
  const authority = authorityOver(run, object);
  if (rights.owns(authority)) return authority.owner;
  const option = object.grants.find(
    (grant) => grant.privilege === privilege && grant.grantOption && rights.roles.has(grant.grantee),
  );
  if (option && authority === object) return option.grantee;
  if (!rights.holdsGlobally('MANAGE GRANTS')) return undefined;
  // Snowflake records a grant made under MANAGE GRANTS as the owner's.
  return authority.owner === ACCOUNT ? run.resolver.role : authority.owner;
}

/** The database or schema of a FUTURE target, whose future grants the session may change. */
export function futureContainer(target: BulkTarget, run: Run): CatalogObject {
  const container = containerOf(target, run);
  if (target.objectKind in APPLY_ANY) throw invalidGrant('Future grants on policies are not supported.');
  const { rights } = run.resolver;
  if (rights.holdsGlobally('MANAGE GRANTS') || (isManaged(container) && rights.owns(container))) return container;
  throw insufficientPrivileges(keywordOf(container), container.name);
}

/** A database role can hold rights only inside its own database. */
export function checkReach({ catalog }: Run, grantee: CatalogObject, object: CatalogObject): void {
  if (grantee.kind === 'databaseRole' && !catalog.lineage(object).some(({ id }) => id === grantee.parent)) {
    throw invalidGrant(`Database role '${grantee.name}' can be granted privileges only in its own database.`);
  }
}

export const affected = (target: GrantTarget, count: number): Outcome =>
  status(target.kind === 'all' ? `${EXECUTED} ${count} objects affected.` : EXECUTED);
