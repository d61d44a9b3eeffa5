/** What a set of active roles may do. Every privilege check in the warehouse comes down to `holds`. */

import { insufficientPrivileges } from '../errors/catalog.js';
import type { Span } from '../errors/sql-error.js';
import type { Catalog } from './catalog.js';
import { keywordOf } from './kinds.js';
import { ACCOUNT, type CatalogObject, isInformationSchema } from './objects.js';

/** What MANAGE WAREHOUSES gives on every warehouse. */
const MANAGING = [undefined, 'MODIFY', 'MONITOR', 'OPERATE'];

export class Rights {
  constructor(
    private readonly catalog: Catalog,
    /** The active roles, and all that they inherit. */
    readonly roles: ReadonlySet<number>,
  ) {}

  owns(object: CatalogObject): boolean {
    return this.roles.has(object.owner);
  }

  /** Whether the roles have the privilege on the object, or, with none named, any at all. */
  holds(object: CatalogObject, privilege?: string): boolean {
    if (this.owns(object)) return true;
    if (isInformationSchema(object)) return privilege === undefined || privilege === 'USAGE';
    const managing = object.kind === 'warehouse' && MANAGING.includes(privilege);
    if (managing && this.holdsGlobally('MANAGE WAREHOUSES')) return true;
    return object.grants.some(
      (grant) => this.roles.has(grant.grantee) && (privilege === undefined || grant.privilege === privilege),
    );
  }

  holdsGlobally(privilege: string): boolean {
    return this.holds(this.catalog.existing(ACCOUNT), privilege);
  }

  /** Whether the roles may know that the object exists. The names of roles and users are no secret. */
  sees(object: CatalogObject): boolean {
    return (
      object.kind === 'role' || object.kind === 'user' || this.holds(object) || this.holdsGlobally('MANAGE GRANTS')
    );
  }

  require(object: CatalogObject, privilege?: string, span?: Span): void {
    if (!this.holds(object, privilege)) throw insufficientPrivileges(keywordOf(object), object.name, span);
  }
}
