/** ALTER and COMMENT for every kind of object. */

import { SYSTEM_ROLES } from '../../catalog/bootstrap.js';
import type { Change } from '../../catalog/change.js';
import { describedKind, KINDS, keywordOf } from '../../catalog/kinds.js';
import { type CatalogObject, loginName, type Sequence, type Warehouse } from '../../catalog/objects.js';
import { APPLY_ANY, isPolicy } from '../../catalog/policies.js';
import { nameParts } from '../../compiler/binder/names.js';
import { nextValues } from '../../compiler/information-schema/statistics.js';
import { catalogKind, findObject, missingObject, requireObject } from '../../compiler/object-reference.js';
import { cannotBePerformed, insufficientPrivileges } from '../../errors/catalog.js';
import { alreadyExists, invalidOperation, invalidProperty, invalidWarehouseState } from '../../errors/ddl.js';
import { fail, unsupported } from '../../errors/sql-error.js';
import type { Alter, AlterAction, Comment, ObjectKind } from '../../sql/ast/ddl.js';
import type { ObjectName } from '../../sql/ast/expression.js';
import { formatName } from '../../sql/identifiers.js';
import { isParameter } from '../../types/parameters.js';
import { checkMayManage } from '../access/managed.js';
import { finishSetting, isOperation } from '../pipelines/ddl-rules.js';
import { policyKindOf } from '../policies/attach.js';
import { setPolicyBody } from '../policies/define.js';
import { type Outcome, type Run, status } from '../run.js';
import { alterTokens } from './access-tokens.js';
import { alterTable, alterView } from './alter-table.js';
import { checkClusteringKey } from './columns.js';
import { changeCatalog } from './commit.js';
import { holderOf } from './create.js';
import { checkExternalAccess } from './external-access.js';
import { fieldsFor, readSettings, type Settings, unsetting } from './properties.js';
import { changeAllowedValues, setTags } from './tags.js';
import { checkUser } from './users.js';

/** What users may set on themselves, besides session parameters. */
const OWN_SETTINGS = ['DEFAULT_NAMESPACE', 'DEFAULT_ROLE', 'DEFAULT_SECONDARY_ROLES', 'DEFAULT_WAREHOUSE'];

/** Renaming these takes the privilege to create them as well. */
const RENAMED_AS_CREATED = ['database', 'schema', 'table'];

interface Alteration {
  readonly run: Run;
  readonly change: Change;
  readonly statement: Alter;
  readonly settings: Settings;
  /** The next value of the sequence being altered. */
  readonly position: bigint | undefined;
}

/** What ALTER means when it names no object. */
function currentObject(kind: ObjectKind, { resolver, catalog, frame }: Run): CatalogObject | null | undefined {
  if (kind === 'database' || kind === 'schema') return resolver[kind];
  return kind === 'user'
    ? catalog.get(resolver.viewpoint.user, kind)
    : catalog.get(frame.context.warehouse, 'warehouse');
}

export function findTarget(
  { object: reference, ifExists }: Pick<Alter, 'object' | 'ifExists'>,
  run: Run,
): CatalogObject | undefined {
  const { objectKind, name, span } = reference;
  if (objectKind !== 'account' && name.kind === 'name' && !name.parts.length) {
    return currentObject(objectKind, run) ?? fail(cannotBePerformed(span));
  }
  // ALTER TABLE also serves for a view, which tools rely on to rename either.
  const search = { action: 'ALTER', anyRelation: objectKind === 'table' };
  const object = findObject(reference, run.env, search);
  if (!object && !ifExists) throw missingObject(reference, run.env, search);
  return object;
}

function authorize({ run, settings }: Alteration, object: CatalogObject, action: AlterAction): void {
  const { rights, viewpoint } = run.resolver;
  const setting = action.kind === 'set' || action.kind === 'unset';
  const names = Object.keys(settings);
  if (action.kind === 'tags' && rights.holdsGlobally('APPLY TAG')) return;
  const policyKind = policyKindOf(action);
  if (policyKind && rights.holdsGlobally(APPLY_ANY[policyKind])) return;
  if (object.kind === 'account') {
    if (!rights.roles.has(SYSTEM_ROLES.ACCOUNTADMIN)) throw insufficientPrivileges('ACCOUNT', object.name);
  } else if (object.kind === 'warehouse' && ['suspend', 'resume', 'abortQueries'].includes(action.kind)) {
    rights.require(object, 'OPERATE');
  } else if (setting && isOperation(object, names)) {
    rights.require(object, 'OPERATE');
  } else if (setting && !('MANAGED_ACCESS' in settings)) {
    const own = object.id === viewpoint.user && names.every((name) => OWN_SETTINGS.includes(name) || isParameter(name));
    if (!own) rights.require(object, KINDS[object.kind].alteredWith ?? 'OWNERSHIP');
  } else {
    rights.require(object, 'OWNERSHIP');
  }
}

/** An unqualified new name is in the current schema, as any other; a routine stays where it is. */
function rename({ run, change }: Alteration, object: CatalogObject, to: ObjectName): void {
  const parts = nameParts(to, run.env);
  const name = parts.at(-1) ?? '';
  const stays = parts.length === 1 && object.kind !== 'table' && object.kind !== 'view';
  const action = `CREATE ${keywordOf(object)}`;
  const container = stays
    ? run.catalog.existing(object.parent)
    : run.resolver.container(object.kind, parts, { action, span: to.span });
  const moves = container.id !== object.parent;
  if (moves && object.kind === 'databaseRole')
    throw invalidOperation('A database role cannot move to another database.');
  if (moves || (RENAMED_AS_CREATED.includes(object.kind) && object.session === undefined)) {
    run.resolver.rights.require(container, action);
  }
  if (holderOf(run, object, { parent: container.id, name, session: object.session }))
    throw alreadyExists(formatName(parts));
  // A user's login name does not follow the rename.
  const login = object.kind === 'user' ? { LOGIN_NAME: loginName(object) } : {};
  change.alter(object, { name, parent: container.id, ...fieldsFor(login, object.properties) });
}

function swap({ run, change, statement }: Alteration, object: CatalogObject, name: ObjectName): void {
  const other = requireObject({ ...statement.object, name }, run.env, { action: 'ALTER' });
  run.resolver.rights.require(other, 'OWNERSHIP');
  if (!['table', 'schema', 'database'].includes(object.kind) || object.session !== other.session) {
    throw invalidOperation(`Cannot swap ${object.name} with ${other.name}.`, name.span);
  }
  change.alter(object, { name: other.name, parent: other.parent });
  change.alter(other, { name: object.name, parent: object.parent });
}

/** The base under which a sequence goes on from its next value with a new increment. */
function rebase(sequence: Sequence, next: bigint, increment: string): string {
  const drawn = (next - BigInt(sequence.base)) / BigInt(sequence.increment);
  return String(next - drawn * BigInt(increment));
}

function set({ run, change, settings, position, statement }: Alteration, object: CatalogObject): void {
  const fixed = ['START', 'EXEMPT_OTHER_POLICIES', 'INITIALLY_SUSPENDED'].find((name) => name in settings);
  if (fixed) throw invalidProperty(fixed, keywordOf(object), statement.span);
  if ('INCREMENT' in settings && !settings.INCREMENT) throw invalidProperty('INCREMENT', 'SEQUENCE', statement.span);
  if (settings.MANAGED_ACCESS) checkMayManage(run, object);
  const altered = change.alter(object, fieldsFor(settings, object.properties));
  if (altered.kind === 'table' && settings.CLUSTER_BY) checkClusteringKey(altered, run);
  finishSetting(change, run, object, settings, statement.span);
  if (altered.kind === 'user') checkUser(change, altered, settings);
  checkExternalAccess(altered);
  if (object.kind === 'sequence' && position !== undefined && settings.INCREMENT) {
    change.alter(object, { base: rebase(object, position, String(settings.INCREMENT)) });
  }
}

function operate(change: Change, warehouse: Warehouse, suspended: boolean, lenient: boolean): void {
  if (suspended === !!warehouse.suspended && !lenient) {
    throw invalidWarehouseState(warehouse.name, suspended ? 'suspended' : 'resumed');
  }
  change.alter(warehouse, { suspended });
}

function apply(alteration: Alteration, object: CatalogObject, action: AlterAction): void {
  const { run, change } = alteration;
  const misplaced = () => invalidOperation(`Invalid action for ${keywordOf(object)} '${object.name}'.`, action.span);
  switch (action.kind) {
    case 'rename':
      if (object.kind === 'account') throw misplaced();
      rename(alteration, object, action.to);
      return;
    case 'swap':
      swap(alteration, object, action.other);
      return;
    case 'set':
    case 'unset':
      set(alteration, object);
      return;
    case 'suspend':
    case 'resume':
      if (object.kind === 'view') throw unsupported('suspending a materialized view', action.span);
      if (object.kind !== 'warehouse') throw misplaced();
      operate(change, object, action.kind === 'suspend', action.lenient);
      return;
    case 'recluster':
      change.alter(object, fieldsFor({ RECLUSTER_SUSPENDED: action.suspended }, object.properties));
      return;
    case 'executeAs':
      if (object.kind !== 'procedure') throw misplaced();
      change.alter(object, { executeAs: action.rights });
      return;
    case 'tags':
      setTags(change, run, object, action);
      return;
    case 'allowedValues':
      if (object.kind !== 'tag') throw misplaced();
      changeAllowedValues(change, object, action.adds, action.values);
      return;
    case 'abortQueries':
      throw unsupported('ABORT ALL QUERIES', action.span);
    case 'token':
      throw misplaced();
    case 'setBody':
      if (!isPolicy(object)) throw misplaced();
      setPolicyBody(change, run, object, action.body.text);
      return;
    default:
      if (object.kind === 'table') alterTable(change, run, object, action);
      else if (object.kind === 'view') alterView(change, run, object, action);
      else throw misplaced();
  }
}

export async function alter(statement: Alter, run: Run): Promise<Outcome> {
  const { actions } = statement;
  const kind = catalogKind(statement.object.objectKind, statement.span);
  const target = findTarget(statement, run);
  const [first] = actions;
  if (target?.kind === 'user' && first?.kind === 'token') {
    return alterTokens(target, first, run);
  }
  const settings = {
    ...(await readSettings(
      target ? describedKind(target) : kind,
      actions.flatMap((action) => (action.kind === 'set' ? action.properties : [])),
      run,
      target,
    )),
    ...unsetting(
      target ? describedKind(target) : kind,
      actions.flatMap((action) => (action.kind === 'unset' ? action.names : [])),
    ),
  };
  const position =
    target?.kind === 'sequence' ? (await run.compile((env) => nextValues(env, [target]))).get(target.id) : undefined;
  await changeCatalog(run, (change) => {
    const object = findTarget(statement, run);
    if (!object) return;
    const alteration = { run, change, statement, settings, position };
    for (const action of actions) {
      authorize(alteration, object, action);
      apply(alteration, change.latest(object), action);
    }
  });
  return status();
}

export function comment({ object, column, ifExists, text, span }: Comment, run: Run): Promise<Outcome> {
  const action: AlterAction = column
    ? { kind: 'alterColumn', span, column, change: { kind: 'comment', comment: text } }
    : { kind: 'set', span, properties: [{ span, name: 'COMMENT', value: { kind: 'string', value: text } }] };
  return alter({ kind: 'alter', span, object, ifExists, actions: [action] }, run);
}
