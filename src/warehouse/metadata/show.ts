/** SHOW: finds the place to look in, and hands it to the subject's listing. */

import { ACCOUNT, type CatalogObject } from '../../catalog/objects.js';
import { nameParts } from '../../compiler/binder/names.js';
import type { Environment, StoredResult } from '../../compiler/environment.js';
import { requireObject } from '../../compiler/object-reference.js';
import { cannotBePerformed, noCurrent } from '../../errors/catalog.js';
import { fullPathRequired } from '../../errors/metadata.js';
import { fail, SqlError, unsupported } from '../../errors/sql-error.js';
import type { ObjectKind, ObjectReference } from '../../sql/ast/ddl.js';
import type { Show } from '../../sql/ast/statement.js';
import { formatName } from '../../sql/identifiers.js';
import { findRelation } from './describe.js';
import { EXTERNAL_ACCESS_LISTINGS } from './external-access.js';
import { FILE_LISTINGS } from './files.js';
import type { Listing } from './listing.js';
import { ACCOUNT_LISTINGS } from './show-account.js';
import { KEY_LISTINGS } from './show-keys.js';
import { parameters } from './show-parameters.js';
import { PIPELINE_LISTINGS } from './show-pipelines.js';
import { POLICY_LISTINGS } from './show-policies.js';
import { RELATION_LISTINGS } from './show-relations.js';
import { ROUTINE_LISTINGS } from './show-routines.js';
import { USER_LISTINGS } from './show-users.js';

const LISTINGS: Readonly<Record<string, Listing>> = {
  ...ACCOUNT_LISTINGS,
  ...USER_LISTINGS,
  ...KEY_LISTINGS,
  ...POLICY_LISTINGS,
  ...EXTERNAL_ACCESS_LISTINGS,
  ...FILE_LISTINGS,
  ...RELATION_LISTINGS,
  ...ROUTINE_LISTINGS,
  ...PIPELINE_LISTINGS,
  parameters,
};

const LEVELS: readonly string[] = ['account', 'database', 'schema', 'table'];

/** How many parts SHOW COLUMNS demands of a name, by the keyword before it. */
const FULL_PATH: Partial<Record<ObjectKind, number>> = { schema: 2, view: 3 };

/** Without IN, the current schema, or failing that the current database, or else the account. */
function currentScope({ level }: Listing, { resolver }: Environment): CatalogObject {
  const schema = level === 'schema' || level === 'table' ? resolver.schema : null;
  return (
    schema ?? (level === 'account' || level === 'user' ? null : resolver.database) ?? resolver.catalog.existing(ACCOUNT)
  );
}

function namedScope(show: Show, reference: ObjectReference, env: Environment): CatalogObject {
  const { objectKind, span } = reference;
  const search = { action: 'SHOW', inspecting: true };
  const parts = nameParts(reference.name, env);
  if (show.subject === 'columns' && parts.length < (FULL_PATH[objectKind] ?? 0))
    throw fullPathRequired(formatName(parts), span);
  if (objectKind === 'table' || objectKind === 'view') return findRelation(reference, env);
  try {
    return requireObject(reference, env, search);
  } catch (error) {
    const missing = error instanceof SqlError && error.code === '002003';
    throw missing && show.subject !== 'columns' ? cannotBePerformed(span) : error;
  }
}

function scopeOf(show: Show, listing: Listing, env: Environment): CatalogObject {
  const { scope, span } = show;
  if (!scope) return currentScope(listing, env);
  const objectKind = scope.objectKind ?? listing.level;
  const depth = LEVELS.indexOf(objectKind === 'view' ? 'table' : objectKind);
  const fits =
    show.subject === 'parameters' ||
    objectKind === listing.level ||
    (depth >= 0 && depth <= LEVELS.indexOf(listing.level));
  if (!fits || objectKind === 'session') throw unsupported(`SHOW ${show.subject} IN ${objectKind}`.toUpperCase(), span);
  if (objectKind === 'account') return env.resolver.catalog.existing(ACCOUNT);
  if (scope.name) return namedScope(show, { objectKind, name: scope.name, span }, env);
  if (objectKind !== 'database' && objectKind !== 'schema') return currentScope(listing, env);
  return env.resolver[objectKind] ?? fail(noCurrent(objectKind, 'SHOW', span));
}

export function show(statement: Show, env: Environment): StoredResult {
  const listing =
    LISTINGS[statement.subject] ?? fail(unsupported(`SHOW ${statement.subject.toUpperCase()}`, statement.span));
  return listing.read({ show: statement, env, within: scopeOf(statement, listing, env) });
}
