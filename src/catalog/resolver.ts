/** Turns names into objects, from a current namespace and under a set of rights. */

import { doesNotExist, noCurrent, plantedInClone, shadowedByCaller, tooManyQualifiers } from '../errors/catalog.js';
import { fail, type Span } from '../errors/sql-error.js';
import { formatName } from '../sql/identifiers.js';
import { SYSTEM_ROLES } from './bootstrap.js';
import type { Catalog } from './catalog.js';
import { mayRedirect } from './clone-guards.js';
import { unseen } from './denials.js';
import { KINDS, titled } from './kinds.js';
import {
  ACCOUNT,
  type CatalogObject,
  type Database,
  isRoutine,
  type ObjectKind,
  type ObjectOf,
  type Routine,
  type Schema,
  type Sequence,
  type Table,
  type View,
} from './objects.js';
import type { Stream } from './pipelines.js';
import type { Policy } from './policies.js';
import { Rights } from './rights.js';

/** Who is asking, and from where. All but `secondaryRoles: 'all'` are ids. */
export interface Viewpoint {
  readonly session: number;
  /** Absent under owner's rights, where the role need not be one of the user's. */
  readonly user?: number | undefined;
  readonly role: number;
  readonly secondaryRoles: 'all' | readonly number[];
  readonly database: number | null;
  readonly schema: number | null;
  /** The owners of the open procedures with restricted caller's rights. */
  readonly restrictedBy?: readonly number[] | undefined;
}

export interface Lookup {
  readonly span?: Span | undefined;
  /** What the statement does, such as `CREATE TABLE`, for the error when there is no current namespace. */
  readonly action: string;
  /** Containers need only be visible, as they all are to whoever manages grants. */
  readonly inspecting?: boolean;
}

export interface Selection {
  readonly includeDropped?: boolean | undefined;
  /** A quick test that spares the other objects the check of rights and the sort. */
  readonly wanted?: ((object: CatalogObject) => boolean) | undefined;
}

const DEPTH = { account: 1, database: 2, schema: 3 };

export class Resolver {
  /** The primary role's id, which owns what is created. */
  readonly role: number;
  /** The rights of the primary and secondary roles together. */
  readonly rights: Rights;

  constructor(
    readonly catalog: Catalog,
    readonly viewpoint: Viewpoint,
    /** The resolver of the statement, when this one is for the body of a view or function. */
    private readonly outer?: Resolver,
  ) {
    const { user, role, secondaryRoles } = viewpoint;
    // A role that has been revoked from the user stops counting at once, though the session still names it.
    const granted = user === undefined ? undefined : catalog.rolesOf(user);
    this.role = !granted || granted.has(role) ? role : SYSTEM_ROLES.PUBLIC;
    let roles = catalog.rolesOf(this.role);
    if (granted && secondaryRoles === 'all') roles = granted;
    else if (granted && secondaryRoles.length) {
      const inherited = (secondaryRoles as readonly number[]).filter((id) => granted.has(id));
      roles = new Set([...roles, ...inherited.flatMap((id) => [...catalog.rolesOf(id)])]);
    }
    this.rights = new Rights(catalog, roles, viewpoint.restrictedBy);
  }

  /** The rights that count for CREATE. */
  get primaryRights(): Rights {
    return new Rights(this.catalog, this.catalog.rolesOf(this.role), this.viewpoint.restrictedBy);
  }

  /** The rights of the statement itself, even inside a view or function. */
  get statementRights(): Rights {
    return (this.outer ?? this).rights;
  }

  /** Whether it is for the body of a view, function or policy. */
  get isInsideObject(): boolean {
    return this.outer !== undefined;
  }

  get database(): Database | null {
    const database = this.catalog.get(this.viewpoint.database, 'database');
    return database && this.rights.holds(database) ? database : null;
  }

  get schema(): Schema | null {
    const schema = this.catalog.get(this.viewpoint.schema, 'schema');
    return schema && schema.parent === this.database?.id && this.rights.holds(schema) ? schema : null;
  }

  /** Where a query looks for an unqualified name: the current schema, then, outside views and functions, PUBLIC. */
  get searchPath(): Schema[] {
    const { database, schema } = this;
    const shared = database && !this.outer ? this.catalog.find(database.id, 'schema', 'PUBLIC') : undefined;
    const rest = shared && shared.id !== schema?.id && this.rights.holds(shared) ? [shared] : [];
    return schema ? [schema, ...rest] : rest;
  }

  /** The resolver for the body of a view or routine, or a table's defaults: its schema, with its owner's rights. */
  inside(object: Table | View | Routine | Policy): Resolver {
    const { parent: schema, owner: role } = object;
    const database = this.catalog.existing(schema).parent;
    const viewpoint = { session: this.viewpoint.session, role, secondaryRoles: [], database, schema };
    return new Resolver(this.catalog, viewpoint, this.outer ?? this);
  }

  /** The same rights in another schema, as when a view is compiled for the first time. */
  within(schema: CatalogObject): Resolver {
    return new Resolver(
      this.catalog,
      { ...this.viewpoint, database: schema.parent, schema: schema.id },
      this.outer ?? this,
    );
  }

  path(object: CatalogObject): string[] {
    return this.catalog.path(object);
  }

  /** A table, view or stream on which the roles hold the privilege. Only reading follows the search path. */
  relation(parts: readonly string[], span: Span, privilege = 'SELECT'): Table | View | Stream {
    const lookup = { span, action: privilege };
    const reading = privilege === 'SELECT';
    const schemas = reading && parts.length === 1 ? this.searchPath : [this.container('table', parts, lookup)];
    const name = parts.at(-1) ?? '';
    for (const schema of schemas) {
      const found = this.visible(schema.id, 'table', name)[0];
      if (!found) continue;
      this.rights.require(found, privilege, span);
      return found as Table | View | Stream;
    }
    const qualifier = parts.length > 1 ? schemas.flatMap((schema) => this.path(schema)) : [];
    const error = doesNotExist(reading ? 'Object' : 'Table', formatName([...qualifier, name]), span);
    throw unseen(error, this, 'table', parts, privilege);
  }

  /** The overloads that the roles may call. */
  routines(kind: Routine['kind'], parts: readonly string[]): Routine[] {
    for (const schema of this.schemasFor(parts)) {
      const overloads = this.visible(schema.id, kind, parts.at(-1) ?? '').filter(isRoutine);
      const usable = overloads.filter((routine) => this.rights.holds(routine, 'USAGE'));
      if (usable.length) return usable;
    }
    return [];
  }

  sequence(parts: readonly string[]): Sequence | undefined {
    return this.schemasFor(parts)
      .flatMap((schema) => this.visible(schema.id, 'sequence', parts.at(-1) ?? ''))
      .find((object): object is Sequence => this.rights.holds(object, 'USAGE'));
  }

  /** The account, database or schema in which an object of this kind and name would be. */
  container(kind: ObjectKind, parts: readonly string[], lookup: Lookup): CatalogObject {
    const { parent } = KINDS[kind];
    if (parts.length > DEPTH[parent]) throw tooManyQualifiers(formatName(parts), lookup.span);
    if (parent === 'account') return this.catalog.existing(ACCOUNT);
    if (parts.length === 1) {
      return this[parent] ?? fail(noCurrent(this.database ? 'schema' : 'database', lookup.action, lookup.span));
    }
    const qualifier = parts.slice(0, -1).map((part) => part || 'PUBLIC');
    const container = this.object(parent, qualifier, lookup);
    if (!lookup.inspecting) this.rights.require(container, undefined, lookup.span);
    return container;
  }

  /** A visible object of this kind, if there is one. A missing container is an error. */
  find<Kind extends ObjectKind>(kind: Kind, parts: readonly string[], lookup: Lookup): ObjectOf<Kind> | undefined {
    const container = this.container(kind, parts, lookup);
    return this.visible(container.id, kind, parts.at(-1) ?? '').find(
      (object): object is ObjectOf<Kind> => object.kind === kind,
    );
  }

  object<Kind extends ObjectKind>(kind: Kind, parts: readonly string[], lookup: Lookup): ObjectOf<Kind> {
    const found = this.find(kind, parts, lookup);
    if (found) return found;
    const name = formatName(this.qualified(kind, parts, lookup));
    throw unseen(doesNotExist(titled(KINDS[kind].keyword), name, lookup.span), this, kind, parts);
  }

  /** The full name that an object of this kind and name would have. */
  qualified(kind: ObjectKind, parts: readonly string[], lookup: Lookup): string[] {
    const container = this.container(kind, parts, lookup);
    return [...(container.id === ACCOUNT ? [] : this.path(container)), ...parts.slice(-1)];
  }

  /** The holders of a name that this session can see, its temporary ones first, since they shadow the rest. */
  visible(parent: number, kind: ObjectKind, name: string): CatalogObject[] {
    const seen = this.catalog.named(parent, kind, name).filter((object) => this.sees(object));
    this.checkClone(seen);
    if (seen.length < 2) return seen;
    const temporary = seen.filter((object) => object.session !== undefined);
    // Under an owner's rights, another role's temporary object could stand in for one that the owner trusts.
    const isPlanted = this.viewpoint.user === undefined && temporary.some(({ owner }) => owner !== this.role);
    if (isPlanted && temporary.length < seen.length) throw shadowedByCaller(name);
    const shadowed = (object: CatalogObject) =>
      isRoutine(object) && temporary.some((other) => isRoutine(other) && sameSignature(object, other));
    return [...temporary, ...seen.filter((object) => object.session === undefined && !shadowed(object))];
  }

  sees(object: CatalogObject): boolean {
    return (object.session ?? this.viewpoint.session) === this.viewpoint.session && this.rights.sees(object);
  }

  /** The visible objects of a kind anywhere inside a container, in the order of their full names. */
  list<Kind extends ObjectKind>(kind: Kind, within: CatalogObject, selection: Selection = {}): ObjectOf<Kind>[] {
    const { includeDropped, wanted } = selection;
    const { parent } = KINDS[kind];
    if (within.kind === kind) return [within as ObjectOf<Kind>];
    if (within.kind !== parent) {
      return parent === 'account'
        ? []
        : this.list(parent, within).flatMap((level) => this.list(kind, level, selection));
    }
    return this.catalog
      .contents(within.id)
      .filter((object): object is ObjectOf<Kind> => object.kind === kind && (wanted?.(object) ?? true))
      .filter((object) => (includeDropped || object.droppedAt === undefined) && this.sees(object))
      .sort(byName);
  }

  private checkClone(objects: readonly CatalogObject[]): void {
    const { catalog, role, viewpoint } = this;
    // A task's session has its owner for a user.
    const home = (viewpoint.user ?? role) === role ? catalog.get(viewpoint.schema, 'schema') : undefined;
    const planted = home && objects.find((object) => mayRedirect(catalog, object, home, role));
    if (planted) throw plantedInClone(formatName(this.path(planted)), catalog.existing(role).name);
  }

  /** The usable schemas in which a name may be; none if its qualifier names nothing. */
  private schemasFor(parts: readonly string[]): CatalogObject[] {
    if (parts.length === 1) return this.searchPath;
    if (parts.length > 3) return [];
    const database = parts.length === 3 ? this.catalog.find(ACCOUNT, 'database', parts[0] ?? '') : this.database;
    const schema = database && this.catalog.find(database.id, 'schema', parts.at(-2) || 'PUBLIC');
    return schema && this.rights.holds(database) && this.rights.holds(schema) ? [schema] : [];
  }
}

export const byName = (a: { readonly name: string }, b: { readonly name: string }): number =>
  Number(a.name > b.name) - Number(a.name < b.name);

/** Length, precision and members are no part of a signature. */
export const sameSignature = (a: Pick<Routine, 'parameters'>, b: Pick<Routine, 'parameters'>): boolean =>
  a.parameters.length === b.parameters.length &&
  a.parameters.every(({ type }, i) => type.kind === b.parameters[i]?.type.kind);
