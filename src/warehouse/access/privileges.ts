/** GRANT and REVOKE of privileges: on one object, on all in a container, or on future ones. */

import type { Change } from '../../catalog/change.js';
import { type DescribedKind, describedKind, KINDS, privilegesOf } from '../../catalog/kinds.js';
import type { CatalogObject, FutureGrant, Grant } from '../../catalog/objects.js';
import { writtenKeyword } from '../../compiler/object-reference.js';
import { grantNotExecuted, invalidPrivilege, regranted } from '../../errors/access.js';
import type { Grant as GrantStatement, Revoke } from '../../sql/ast/access.js';
import { formatName } from '../../sql/identifiers.js';
import { changeCatalog } from '../ddl/commit.js';
import type { Outcome, Run } from '../run.js';
import { changeCallerGrants } from './caller-grants.js';
import { futureGrantsOf } from './future-grants.js';
import { affected, checkReach, futureContainer, grantorOf, inspect, objectsOf } from './targets.js';

type Statement = GrantStatement | Revoke;

function privilegesFor({ privileges }: Statement, kind: DescribedKind): readonly string[] {
  const known = privilegesOf(kind);
  if (privileges === 'all') return known;
  const unknown = privileges.find((privilege) => !known.includes(privilege));
  if (unknown) throw invalidPrivilege(unknown, KINDS[kind].keyword);
  return privileges;
}

const sameRight = (a: Grant | FutureGrant, b: Grant | FutureGrant): boolean =>
  a.privilege === b.privilege && a.grantee === b.grantee && ('on' in a && a.on) === ('on' in b && b.on);

/** Granting again changes nothing, except to add the grant option. */
export function withGrant<G extends Grant>(grants: readonly G[], grant: G): readonly G[] {
  const held = grants.find((other) => sameRight(other, grant) && ('on' in grant || other.grantor === grant.grantor));
  if (!held) return [...grants, grant];
  return grants.map((other) => (other === held && grant.grantOption ? { ...held, grantOption: true } : other));
}

const withoutGrants = <G extends Grant>(
  grants: readonly G[],
  revoked: (grant: G) => boolean,
  optionOnly: boolean,
): G[] =>
  optionOnly
    ? grants.map((grant) => (revoked(grant) ? { ...grant, grantOption: false } : grant))
    : grants.filter((grant) => !revoked(grant));

/** The grants that a role made under its grant option, and those made under theirs in turn. */
function dependants(object: CatalogObject, { privilege, grantee }: Grant): Set<Grant> {
  const found = new Set<Grant>();
  const grantors = new Set(grantee === object.owner ? [] : [grantee]);
  for (const grantor of grantors) {
    for (const grant of object.grants) {
      if (grant.privilege !== privilege || grant.grantor !== grantor) continue;
      found.add(grant);
      if (grant.grantee !== object.owner) grantors.add(grant.grantee);
    }
  }
  return found;
}

function revoked(statement: Revoke, run: Run, object: CatalogObject, right: Grant): readonly Grant[] {
  const lost = dependants(object, right);
  if (lost.size && !statement.cascade) throw regranted(right.privilege, formatName(run.catalog.path(object)));
  // Whoever merely holds the grant option can take back only their own grants.
  const onlyOwn = right.grantor !== object.owner && !run.resolver.rights.holdsGlobally('MANAGE GRANTS');
  const matches = (grant: Grant): boolean => sameRight(grant, right) && (!onlyOwn || grant.grantor === right.grantor);
  const kept = object.grants.some(matches) ? object.grants.filter((grant) => !lost.has(grant)) : object.grants;
  return withoutGrants(kept, matches, statement.grantOption);
}

/** Returns whether the session could grant or revoke anything. ALL covers just the privileges that it can. */
function changeObject(
  statement: Statement,
  run: Run,
  change: Change,
  object: CatalogObject,
  grantee: CatalogObject,
): boolean {
  checkReach(run, grantee, object);
  let permitted = false;
  for (const privilege of privilegesFor(statement, describedKind(object))) {
    const grantor = grantorOf(run, object, privilege);
    if (grantor === undefined && statement.privileges !== 'all') return false;
    if (grantor === undefined) continue;
    permitted = true;
    const right = {
      privilege,
      grantee: grantee.id,
      grantor,
      grantOption: statement.grantOption,
      createdAt: change.now,
    };
    const current = change.latest(object);
    const grants =
      statement.kind === 'grant' ? withGrant(current.grants, right) : revoked(statement, run, current, right);
    change.update(object, { grants });
  }
  return permitted;
}

function changeFuture(statement: Statement, run: Run, change: Change, grantee: CatalogObject): void {
  const { target, grantOption } = statement;
  if (target.kind !== 'future') return;
  const container = futureContainer(target, run);
  checkReach(run, grantee, container);
  const ownership = statement.kind === 'revoke' && String(statement.privileges) === 'OWNERSHIP';
  let futureGrants = futureGrantsOf(container);
  for (const privilege of ownership
    ? ['OWNERSHIP']
    : privilegesFor(statement, target.objectKind === 'materializedView' ? 'view' : target.objectKind)) {
    const on = writtenKeyword(target.objectKind);
    const right = {
      on,
      privilege,
      grantee: grantee.id,
      grantor: run.resolver.role,
      grantOption,
      createdAt: change.now,
    };
    futureGrants =
      statement.kind === 'grant'
        ? withGrant(futureGrants, right)
        : withoutGrants(futureGrants, (grant) => sameRight(grant, right), grantOption);
  }
  change.update(container, { futureGrants });
}

export async function changePrivileges(statement: Statement, run: Run): Promise<Outcome> {
  const { target } = statement;
  if (statement.caller) return changeCallerGrants(statement, run);
  const count = await changeCatalog(run, (change) => {
    if (target.kind === 'future') {
      changeFuture(statement, run, change, inspect(statement.grantee, run));
      return 0;
    }
    const objects = objectsOf(target, run);
    const grantee = inspect(statement.grantee, run);
    if (!objects.every((object) => changeObject(statement, run, change, object, grantee))) {
      throw grantNotExecuted(statement.kind === 'grant' ? 'Grant' : 'Revoke');
    }
    return objects.length;
  });
  return affected(target, count);
}
