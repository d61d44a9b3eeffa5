/** CREATE of databases, schemas, sequences, warehouses, roles and users. */

import { createStandardSchemas } from '../../catalog/bootstrap.js';
import type { Change } from '../../catalog/change.js';
import type { CatalogObject, Definition, ObjectKind } from '../../catalog/objects.js';
import { catalogKind, writtenKeyword } from '../../compiler/object-reference.js';
import { unsupported } from '../../errors/sql-error.js';
import type { CreateObject } from '../../sql/ast/ddl.js';
import { checkMayManage } from '../access/managed.js';
import type { Outcome, Run } from '../run.js';
import { prepareClone } from './clone.js';
import { type Add, create, isTransient } from './create.js';
import { checkExternalAccess } from './external-access.js';
import { fieldsFor, readSettings, type Settings } from './properties.js';
import { checkUser } from './users.js';

function define(statement: CreateObject, kind: ObjectKind, settings: Settings, container: CatalogObject): Definition {
  const fields = fieldsFor(settings);
  switch (kind) {
    case 'database':
    case 'schema':
      return { kind, ...fields, transient: isTransient(statement, container) };
    case 'sequence': {
      const start = String(settings.START ?? 1);
      return { kind, start, base: start, increment: '1', ordered: false, ...fields };
    }
    case 'stage':
    case 'fileFormat':
    case 'warehouse':
    case 'role':
    case 'databaseRole':
    case 'user':
    case 'networkRule':
    case 'secret':
    case 'tag':
    case 'integration':
      return { kind, ...fields };
    default:
      throw unsupported(`CREATE ${writtenKeyword(statement.objectKind)}`, statement.span);
  }
}

/** Adds what comes with a new object. */
function furnish(change: Change, object: CatalogObject, container: CatalogObject): void {
  if (object.kind === 'database') createStandardSchemas(change, object);
  if (object.kind === 'databaseRole') {
    const usage = { privilege: 'USAGE', grantee: object.id, grantor: object.owner, grantOption: false };
    change.update(container, { grants: [...change.latest(container).grants, { ...usage, createdAt: change.now }] });
  }
}

/** A new database, schema or warehouse becomes the session's current one. */
function makeCurrent({ frame: { context }, catalog }: Run, object: CatalogObject): void {
  if (object.kind === 'warehouse') context.warehouse = object.id;
  if (object.kind === 'schema') Object.assign(context, { database: object.parent, schema: object.id });
  if (object.kind === 'database') {
    Object.assign(context, { database: object.id, schema: catalog.find(object.id, 'schema', 'PUBLIC')?.id ?? null });
  }
}

export async function createNamedObject(statement: CreateObject, run: Run): Promise<Outcome> {
  const kind = catalogKind(statement.objectKind, statement.span);
  const settings = await readSettings(
    statement.objectKind === 'dynamicTable' ? 'dynamicTable' : kind,
    statement.properties,
    run,
  );
  const clone = statement.clone && (await prepareClone(statement, statement.clone, settings, run));
  let created: CatalogObject | undefined;
  const build = (add: Add, change: Change, container: CatalogObject): void => {
    created = clone ? clone(add, change, container) : add(define(statement, kind, settings, container));
    if (created.kind === 'user') checkUser(change, created, settings);
    checkExternalAccess(created);
    if (!clone) furnish(change, created, container);
  };
  const alter = (existing: CatalogObject, change: Change): void => {
    if (kind === 'sequence' || kind === 'user' || clone) {
      throw unsupported(`CREATE OR ALTER ${writtenKeyword(statement.objectKind)}`, statement.span);
    }
    if (existing.kind === 'schema' && settings.MANAGED_ACCESS && !existing.managed) checkMayManage(run, existing);
    const fields = fieldsFor(kind === 'schema' ? { MANAGED_ACCESS: false, ...settings } : settings);
    checkExternalAccess(change.alter(existing, fields));
  };
  const outcome = await create(run, statement, { kind }, { build, alter });
  if (created) makeCurrent(run, created);
  return outcome;
}
