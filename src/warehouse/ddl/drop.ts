/** DROP and UNDROP for every kind of object. */

import type { Change } from '../../catalog/change.js';
import { KINDS, titled } from '../../catalog/kinds.js';
import { type CatalogObject, type Grant, isRole } from '../../catalog/objects.js';
import { nameParts } from '../../compiler/binder/names.js';
import { catalogKind, findObject, missingObject, writtenKeyword } from '../../compiler/object-reference.js';
import { alreadyExists, invalidOperation, nothingToRestore, stillReferenced } from '../../errors/ddl.js';
import { unsupported } from '../../errors/sql-error.js';
import type { Drop, Undrop } from '../../sql/ast/ddl.js';
import { formatName, quoteIfNeeded } from '../../sql/identifiers.js';
import { suspendTask, unlinkTask } from '../pipelines/task-edits.js';
import { checkPoliciesUnused } from '../policies/define.js';
import { type Outcome, type Run, status } from '../run.js';
import { changeCatalog } from './commit.js';
import { foreignKeys } from './constraints.js';

/** Takes back what was granted to a role or user, and hands what it owned to the role that drops it. */
function disinherit(change: Change, { id }: CatalogObject, heir: number): void {
  const held = (grant: Grant): boolean => grant.grantee === id;
  for (const object of change.catalog.all()) {
    if (object.owner === id) change.update(object, { owner: heir });
    if (object.owner === id && object.kind === 'task') suspendTask(change, object, 'GRANT_OWNERSHIP');
    if (object.grants.some(held)) change.update(object, { grants: object.grants.filter((grant) => !held(grant)) });
    if ('futureGrants' in object && object.futureGrants?.some(held)) {
      change.update(object, { futureGrants: object.futureGrants.filter((grant) => !held(grant)) });
    }
  }
}

export function dropObject(change: Change, run: Run, object: CatalogObject): void {
  const { role, viewpoint } = run.resolver;
  if (object.id === role) throw invalidOperation(`Active primary role '${object.name}' cannot be dropped.`);
  if (object.id === viewpoint.user) throw invalidOperation(`Current user '${object.name}' cannot be dropped.`);
  checkPoliciesUnused(run, object);
  if (object.kind === 'task') unlinkTask(change, object);
  change.drop(object);
  if (isRole(object) || object.kind === 'user') disinherit(change, object, role);
}

/** RESTRICT refuses when a table outside the object references one inside it. */
function checkUnreferenced({ catalog }: Run, object: CatalogObject): void {
  const inside = (table: CatalogObject | undefined): boolean => !!table && catalog.lineage(table).includes(object);
  if (
    foreignKeys(catalog).some(({ table, key }) => !inside(table) && inside(catalog.get(key.references?.table, 'table')))
  ) {
    throw stillReferenced(quoteIfNeeded(object.name));
  }
}

export async function drop({ object: reference, ifExists, behavior }: Drop, run: Run): Promise<Outcome> {
  const search = { action: 'DROP' };
  const dropped = await changeCatalog(run, (change) => {
    const object = findObject(reference, run.env, search);
    if (!object && !ifExists) throw missingObject(reference, run.env, search);
    if (!object) return undefined;
    run.resolver.rights.require(object, 'OWNERSHIP');
    if (behavior === 'restrict') checkUnreferenced(run, object);
    dropObject(change, run, object);
    return object;
  });
  const name = nameParts(reference.name, run.env).at(-1);
  if (!dropped) return status(`Drop statement executed successfully (${name} already dropped).`);
  const { context } = run.frame;
  if (context.schema === dropped.id) context.schema = run.catalog.find(dropped.parent, 'schema', 'PUBLIC')?.id ?? null;
  return status(`${name} successfully dropped.`);
}

export async function undrop({ object: reference, span }: Undrop, run: Run): Promise<Outcome> {
  const kind = catalogKind(reference.objectKind, span);
  const keyword = writtenKeyword(reference.objectKind);
  if (!KINDS[kind].restorable) throw unsupported(`UNDROP ${keyword}`, span);
  const parts = nameParts(reference.name, run.env);
  const name = parts.at(-1) ?? '';
  await changeCatalog(run, (change) => {
    const container = run.resolver.container(kind, parts, { action: 'UNDROP', span });
    if (run.catalog.named(container.id, kind, name).some((holder) => holder.session === undefined)) {
      throw alreadyExists(formatName(parts));
    }
    const latest = run.resolver
      .list(kind, container, { includeDropped: true })
      .filter((object) => object.name === name && object.droppedAt !== undefined && !change.removed.has(object.id))
      .toSorted((a, b) => (a.droppedAt ?? 0) - (b.droppedAt ?? 0))
      .at(-1);
    if (!latest) throw nothingToRestore(titled(keyword), formatName(parts));
    run.resolver.rights.require(latest, 'OWNERSHIP');
    run.resolver.primaryRights.require(container, `CREATE ${keyword}`);
    change.update(latest, { droppedAt: undefined });
  });
  return status(`${titled(keyword)} ${name} successfully restored.`);
}
