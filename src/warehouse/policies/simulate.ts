/** EXECUTE USING POLICY_CONTEXT: a query as the policies would answer it for another user or role. */

import { ACCOUNT, type ObjectOf } from '../../catalog/objects.js';
import type { Simulation } from '../../compiler/environment.js';
import { doesNotExist } from '../../errors/catalog.js';
import { invalidPolicyLookup } from '../../errors/policies.js';
import { fail, unsupported } from '../../errors/sql-error.js';
import type { PolicyContext } from '../../sql/ast/access.js';
import type { Outcome, Run } from '../run.js';

const ACTIVATED_ROLES = 'SNOWFLAKE$SESSION_ACTIVATED_ROLES';
const SETTINGS = ['CURRENT_USER', 'CURRENT_ROLE', ACTIVATED_ROLES];

function simulationOf({ settings, span }: PolicyContext, { catalog }: Run): Simulation {
  const other = settings.find(({ name }) => !SETTINGS.includes(name));
  if (other) throw unsupported(`POLICY_CONTEXT(${other.name})`, span);
  const given = <Kind extends 'user' | 'role'>(setting: string, kind: Kind): ObjectOf<Kind>[] => {
    const names = settings.filter(({ name }) => name === setting).flatMap(({ values }) => values);
    if (names.length > 1 && setting !== ACTIVATED_ROLES) throw invalidPolicyLookup(`${setting} takes one value.`, span);
    const title = kind === 'user' ? 'User' : 'Role';
    return names.map((name) => catalog.find(ACCOUNT, kind, name) ?? fail(doesNotExist(title, name, span)));
  };
  const primary = given('CURRENT_ROLE', 'role');
  const active = [...primary, ...given(ACTIVATED_ROLES, 'role')];
  return {
    user: given('CURRENT_USER', 'user')[0]?.name,
    role: primary[0]?.name,
    roles: active.length ? new Set(active.flatMap(({ id }) => [...catalog.rolesOf(id)])) : undefined,
  };
}

export const policyContext = (statement: PolicyContext, run: Run): Promise<Outcome> =>
  run.select(statement.query, { simulated: simulationOf(statement, run) });
