/** Says which grants a denied statement would need. */

import type { Catalog } from '../../catalog/catalog.js';
import { denialBehind } from '../../catalog/denials.js';
import { KINDS, keywordOf } from '../../catalog/kinds.js';
import { ACCOUNT, type CatalogObject, isRoutine } from '../../catalog/objects.js';
import { Rights } from '../../catalog/rights.js';
import type { MissingPrivilege } from '../../connection/inspection.js';
import { formatName, quoteIfNeeded } from '../../sql/identifiers.js';
import { baseTypeName } from '../../types/data-type.js';
import type { QueryRecord } from '../history/query-log.js';

function target(object: CatalogObject, catalog: Catalog): string {
  if (object.id === ACCOUNT) return 'ACCOUNT';
  const signature = isRoutine(object) ? `(${object.parameters.map(({ type }) => baseTypeName(type)).join(', ')})` : '';
  return `${keywordOf(object)} ${formatName(catalog.path(object))}${signature}`;
}

const leastPrivilege = ({ kind }: CatalogObject): string =>
  ['USAGE', 'SELECT', 'READ', 'MONITOR'].find((privilege) => KINDS[kind].privileges.includes(privilege)) ?? 'OWNERSHIP';

export function missingPrivileges({ error, role: roleName }: QueryRecord, catalog: Catalog): MissingPrivilege[] {
  const denial = error && denialBehind(error);
  const role = catalog.find(ACCOUNT, 'role', roleName);
  const object = denial && catalog.record(denial.object.id);
  if (!denial || !role || !object) return [];
  const needed: [CatalogObject, string][] = [[object, denial.privilege ?? leastPrivilege(object)]];
  for (let inner = object; inner.parent !== ACCOUNT; ) {
    inner = catalog.existing(inner.parent);
    needed.unshift([inner, 'USAGE']);
  }
  const rights = new Rights(catalog, catalog.rolesOf(role.id));
  const grantee = quoteIfNeeded(roleName);
  return needed
    .filter(([level, privilege]) => !rights.holds(level, privilege))
    .map(([level, privilege]) => ({
      explanation: `Role ${grantee} lacks ${privilege} on ${target(level, catalog)}.`,
      grant: `GRANT ${privilege} ON ${target(level, catalog)} TO ROLE ${grantee}${privilege === 'OWNERSHIP' ? ' COPY CURRENT GRANTS' : ''};`,
    }));
}
