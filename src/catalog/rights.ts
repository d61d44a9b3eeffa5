/** What a set of active roles may do. Every privilege check in the warehouse comes down to `holds`. */

import { insufficientPrivileges } from '../errors/catalog.js';
import type { Span } from '../errors/sql-error.js';
import { allowsCaller } from './caller-grants.js';
import type { Catalog } from './catalog.js';
import { denied } from './denials.js';
import { keywordOf } from './kinds.js';
import { ACCOUNT, type CatalogObject, isInformationSchema } from './objects.js';
import { APPLY_ANY, isPolicy, type Policy } from './policies.js';

/** What MANAGE WAREHOUSES gives on every warehouse. */
const MANAGING = [undefined, 'MODIFY', 'MONITOR', 'OPERATE'];

const GOVERNING = [...Object.values(APPLY_ANY), 'APPLY TAG'];

export class Rights {
  constructor(
    private readonly catalog: Catalog,
    /** The active roles, and all that they inherit. */
    readonly roles: ReadonlySet<number>,
    /** The owners of the open procedures with restricted caller's rights, whose caller grants limit all else. */
    private readonly restrictedBy: readonly number[] = [],
  ) {}

  owns(object: CatalogObject): boolean {
    return this.roles.has(object.owner) && this.allows(object, 'OWNERSHIP');
  }

  /** Whether the roles have the privilege on the object, or, with none named, any at all. */
  holds(object: CatalogObject, privilege?: string): boolean {
    if (isInformationSchema(object)) return privilege === undefined || privilege === 'USAGE';
    if (!this.allows(object, privilege)) return false;
    if (this.roles.has(object.owner)) return true;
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
    if (object.kind === 'role' || object.kind === 'user' || this.holds(object)) return true;
    return this.holdsGlobally('MANAGE GRANTS') || this.governs(object);
  }

  /** Whoever may apply any tag, or any policy of a kind, sees them, and the tables and views that could take them. */
  private governs(object: CatalogObject): boolean {
    if (isPolicy(object)) return this.holdsGlobally(APPLY_ANY[object.kind]);
    if (object.kind === 'tag') return this.holdsGlobally('APPLY TAG');
    const isRelation = object.kind === 'table' || object.kind === 'view';
    return isRelation && GOVERNING.some((privilege) => this.holdsGlobally(privilege));
  }

  private allows(object: CatalogObject, privilege?: string): boolean {
    return this.restrictedBy.every((owner) => allowsCaller(this.catalog, owner, object, privilege));
  }

  mayApply(policy: Policy): boolean {
    return this.holds(policy, 'APPLY') || this.holdsGlobally(APPLY_ANY[policy.kind]);
  }

  requireApply(policy: Policy): void {
    if (!this.mayApply(policy)) throw insufficientPrivileges(keywordOf(policy), policy.name);
  }

  requireGlobally(privilege: string): void {
    this.require(this.catalog.existing(ACCOUNT), privilege);
  }

  require(object: CatalogObject, privilege?: string, span?: Span): void {
    if (this.holds(object, privilege)) return;
    throw denied(insufficientPrivileges(keywordOf(object), object.name, span), { object, privilege });
  }
}
