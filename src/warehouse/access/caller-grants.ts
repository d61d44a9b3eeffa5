/** GRANT CALLER and REVOKE CALLER, and the statements that no caller grant allows. */

import type { CallerGrant } from '../../catalog/caller-grants.js';
import { KINDS, privilegesOf } from '../../catalog/kinds.js';
import { ACCOUNT, type CatalogObject, type ObjectKind } from '../../catalog/objects.js';
import { catalogKind, writtenKeyword } from '../../compiler/object-reference.js';
import { invalidGrant, invalidPrivilege, notForRestrictedCaller } from '../../errors/access.js';
import { unsupported } from '../../errors/sql-error.js';
import type { Grant, Revoke } from '../../sql/ast/access.js';
import type { Statement } from '../../sql/ast/statement.js';
import { changeCatalog } from '../ddl/commit.js';
import { queryType } from '../history/query-type.js';
import { type Outcome, type Run, status } from '../run.js';
import { checkReach, inspect } from './targets.js';

const HIGH_LEVEL = /^(DATA (READ|WRITE)|OBJECT DISCOVERY|(COMPUTE|PROGRAM) USAGE|(GRANT|OBJECT|FULL) MANAGEMENT)$/;

function privilegesFor({ privileges, span }: Grant | Revoke, kind: ObjectKind): readonly string[] {
  const known = kind === 'account' ? privilegesOf(kind) : [...privilegesOf(kind), 'OWNERSHIP'];
  if (privileges === 'all') return known;
  const unknown = privileges.find((privilege) => !known.includes(privilege));
  if (!unknown) return privileges;
  throw HIGH_LEVEL.test(unknown)
    ? unsupported(`CALLER ${unknown}`, span)
    : invalidPrivilege(unknown, KINDS[kind].keyword);
}

/** The object on which the grants are recorded, and what they cover. */
function holderOf(
  { caller, target }: Grant | Revoke,
  run: Run,
): { holder: CatalogObject; kind: ObjectKind; on?: string } {
  if (target.kind === 'future' || (caller === 'inherited') !== (target.kind === 'all')) {
    throw invalidGrant('A caller grant is either on one object, or INHERITED and ON ALL objects of a type.');
  }
  if (target.kind === 'account') return { holder: run.catalog.existing(ACCOUNT), kind: 'account' };
  const holder = inspect(target.kind === 'object' ? target.object : target.container, run);
  if (target.kind === 'object') return { holder, kind: holder.kind };
  return { holder, kind: catalogKind(target.objectKind), on: writtenKeyword(target.objectKind) };
}

export async function changeCallerGrants(statement: Grant | Revoke, run: Run): Promise<Outcome> {
  if (statement.grantOption) throw invalidGrant('A caller grant has no grant option.');
  await changeCatalog(run, (change) => {
    run.resolver.rights.requireGlobally('MANAGE CALLER GRANTS');
    const { holder, kind, on } = holderOf(statement, run);
    const grantee = inspect(statement.grantee, run);
    if (grantee.kind === 'user') throw invalidGrant('Caller grants are made to roles.');
    checkReach(run, grantee, holder);
    const privileges = privilegesFor(statement, kind);
    const isNamed = (grant: CallerGrant): boolean =>
      grant.grantee === grantee.id && grant.on === on && privileges.includes(grant.privilege);
    const others = holder.callerGrants?.filter((grant) => !isNamed(grant)) ?? [];
    const added = privileges.map((privilege) => ({ privilege, grantee: grantee.id, on, createdAt: change.now }));
    change.update(holder, { callerGrants: statement.kind === 'grant' ? [...others, ...added] : others });
  });
  return status();
}

const GRANTING = ['grant', 'revoke', 'grantOwnership', 'grantRole', 'revokeRole'];
const SCHEDULING = ['createTask', 'alterTask', 'executeTask', 'createDynamicTable', 'createPipe'];

/** Whether a statement could hand out the caller's rights, or leave behind something that runs with them. */
function outlastsCall(statement: Statement): boolean {
  if (statement.kind !== 'alter') return [...GRANTING, ...SCHEDULING, 'createRoutine'].includes(statement.kind);
  const { object, actions } = statement;
  return ['account', 'user', 'task'].includes(object.objectKind) || actions.some(({ kind }) => kind === 'executeAs');
}

/** Snowflake allows these only under a high-level caller privilege. */
export function checkRestrictedStatement(statement: Statement): void {
  if (outlastsCall(statement)) throw notForRestrictedCaller(queryType(statement));
}
