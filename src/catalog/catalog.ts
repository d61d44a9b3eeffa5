/** Every object in the account, indexed in memory. It checks no rights: `Resolver` does. */

import { DAY } from '../common/durations.js';
import type { Sql } from '../engine/sql.js';
import { fail } from '../errors/sql-error.js';
import { createAccount, createAdministrator, FIRST_USER, SYSTEM_ROLES } from './bootstrap.js';
import { Change } from './change.js';
import { type Footprint, footprintOf } from './footprint.js';
import { namespaceOf } from './kinds.js';
import {
  ACCOUNT,
  type CatalogObject,
  isRole,
  loginName,
  type ObjectKind,
  type ObjectOf,
  type PropertyValue,
  type User,
} from './objects.js';
import { hashPassword } from './passwords.js';
import { type DynamicTable, hasLapsed, isDynamic } from './pipelines.js';
import { CREATE_STORE, readStore, type Storage, writeStore } from './store.js';

export interface CatalogOptions {
  /** Whether the file outlives the process. If not, the catalog is kept in memory alone. */
  readonly persistent: boolean;
  /** The user who opens the warehouse; one who does not exist yet is made, with ACCOUNTADMIN. */
  readonly user?: string | undefined;
  /** Becomes that user's password. */
  readonly password?: string | undefined;
  /** The time in milliseconds since 1970. */
  readonly now: () => number;
}

/** DuckDB statements that commit together, if any, and what changes in memory once they have. */
export interface CatalogCommit {
  readonly statements: readonly Sql[];
  readonly footprint?: Footprint;
  apply(): void;
}

/** What is known of a table's rows since the warehouse opened. */
export interface Activity {
  changedAt?: number;
  /** The latest count of its rows, and whether it still holds. */
  rowCount: number;
  counted: boolean;
  /** How many rows have been inserted; infinite if the table began with some. */
  mostRows: number;
}

const DEFAULT_USER = 'ADMIN';
const NONE: readonly never[] = [];
const MAX_DROPPED = 1000;

const nameKey = (parent: number, kind: ObjectKind, name: string): string => `${parent} ${namespaceOf(kind)} ${name}`;

export class Catalog {
  /** Rises with each change, so that what was derived from the catalog can be cached. */
  version = 0;
  /** The id of the user who opened the warehouse. */
  administrator = FIRST_USER;
  private lastId = FIRST_USER;
  private lastStoredId = 0;
  private readonly byId = new Map<number, CatalogObject>();
  private readonly byName = new Map<string, readonly CatalogObject[]>();
  private readonly byParent = new Map<number, Map<number, CatalogObject>>();
  private readonly roles = new Set<CatalogObject>();
  /** Streams, tasks, pipes and dynamic tables. */
  private readonly pipelines = new Set<CatalogObject>();
  private readonly temporary = new Set<CatalogObject>();
  /** In the order of dropping. */
  private readonly dropped = new Set<CatalogObject>();
  private readonly reachable = new Map<number, ReadonlySet<number>>();
  private readonly activities = new Map<number, Activity>();
  private readonly removalListeners: ((id: number) => void)[] = [];

  private constructor(
    readonly persistent: boolean,
    readonly now: () => number,
  ) {}

  static async open(storage: Storage, { persistent, user, password, now }: CatalogOptions): Promise<Catalog> {
    const catalog = new Catalog(persistent, now);
    const stored = persistent ? await readStore(storage) : undefined;
    for (const object of stored?.objects ?? NONE) catalog.index(object);
    catalog.lastId = Math.max(catalog.lastId, stored?.lastId ?? 0);
    catalog.lastStoredId = catalog.lastId;
    const passwordHash = password === undefined ? undefined : await hashPassword(password, persistent);
    const { statements, apply } = catalog.plan((change) => {
      if (!stored) createAccount(change);
      if (!stored && persistent) change.run(...CREATE_STORE);
      for (const object of catalog.temporary) change.purge(object);
      catalog.purgeExpired(change);
      const first = user === undefined ? catalog.get(FIRST_USER, 'user') : undefined;
      const name = (user ?? DEFAULT_USER).toUpperCase();
      const opener =
        first ?? catalog.userByLogin(name) ?? createAdministrator(change, name, stored ? undefined : FIRST_USER);
      if (passwordHash) change.update(opener, { passwordHash });
      catalog.administrator = opener.id;
    });
    if (statements.length) await storage.commit(statements);
    apply();
    return catalog;
  }

  /** Plans a change. Nothing in memory differs until `apply` is called, after the statements have committed. */
  plan(build: (change: Change) => void): CatalogCommit {
    const change = new Change(this, this.now());
    build(change);
    const written = [...change.written.values()];
    const removed = [...change.removed];
    const records = this.persistent ? writeStore(written, removed, this.lastId) : NONE;
    return {
      statements: [...change.statements, ...change.cleanup, ...records],
      footprint: footprintOf(change),
      apply: () => {
        for (const id of removed) {
          this.unindex(id);
          this.byParent.delete(id);
          this.activities.delete(id);
          for (const listener of this.removalListeners) listener(id);
        }
        for (const object of written) this.index(object);
        this.version++;
      },
    };
  }

  /** Calls the listener with the id of each object that is removed for good, once that has committed. */
  onRemoval(listener: (id: number) => void): void {
    this.removalListeners.push(listener);
  }

  hasTemporaryObjects(session: number): boolean {
    return [...this.temporary].some((object) => object.session === session);
  }

  /** Removes a session's temporary objects. */
  endSession(session: number): CatalogCommit {
    return this.plan((change) => {
      for (const object of this.temporary) if (object.session === session) change.purge(object);
    });
  }

  /** Removes the dropped objects whose retention time has passed, and lets go of the streams that are stale. */
  purgeExpired(change: Change): void {
    for (const stream of this.ofKind('stream')) {
      if (!stream.lapsed && hasLapsed(this, stream, change.now)) change.update(stream, { lapsed: true });
    }
    for (const object of this.dropped) if (this.hasExpired(object, change.now)) change.purge(object);
  }

  /** Makes room for one more dropped object. Each holds storage, and a test suite may replace tables without end. */
  purgeSurplus(change: Change): void {
    const [oldest] = this.dropped;
    if (oldest && this.dropped.size >= MAX_DROPPED) change.purge(oldest);
  }

  hasExpired(object: CatalogObject, now: number): boolean {
    const age = now - (object.droppedAt ?? now);
    return age > DAY && age > this.retentionDays(object) * DAY;
  }

  allocateId(): number {
    return ++this.lastId;
  }

  /** The record with this id, dropped or not. */
  record(id: number): CatalogObject | undefined {
    return this.byId.get(id);
  }

  /** A record that must exist, such as another's parent. */
  existing(id: number): CatalogObject {
    return this.byId.get(id) ?? fail(new Error(`The catalog has no object ${id}`));
  }

  /** The object with this id, unless it is of another kind, or it or a container of it has been dropped. */
  get<Kind extends ObjectKind>(id: number | null | undefined, kind: Kind): ObjectOf<Kind> | undefined {
    const object = id === null || id === undefined ? undefined : this.byId.get(id);
    return object?.kind === kind && this.isLive(object) ? (object as ObjectOf<Kind>) : undefined;
  }

  isLive(object: CatalogObject): boolean {
    return this.lineage(object).every((level) => level.droppedAt === undefined);
  }

  /** The objects that hold a name in a kind's namespace: overloads, and any session's temporary ones. */
  named(parent: number, kind: ObjectKind, name: string): readonly CatalogObject[] {
    return this.byName.get(nameKey(parent, kind, name)) ?? NONE;
  }

  /** The permanent object of a kind with this name. */
  find<Kind extends ObjectKind>(parent: number, kind: Kind, name: string): ObjectOf<Kind> | undefined {
    return this.named(parent, kind, name).find(
      (object): object is ObjectOf<Kind> => object.kind === kind && object.session === undefined,
    );
  }

  /** Everything directly inside an object, dropped or not. */
  contents(parent: number): CatalogObject[] {
    return [...(this.byParent.get(parent)?.values() ?? NONE)];
  }

  children<Kind extends ObjectKind>(parent: number, kind: Kind): ObjectOf<Kind>[] {
    return this.contents(parent).filter(
      (object): object is ObjectOf<Kind> => object.kind === kind && object.droppedAt === undefined,
    );
  }

  /** Every record, dropped or not. */
  all(): Iterable<CatalogObject> {
    return this.byId.values();
  }

  /** Every one in the account, even in a dropped schema. */
  ofKind<Kind extends 'stream' | 'task' | 'pipe'>(kind: Kind): ObjectOf<Kind>[] {
    return [...this.pipelines].filter((object): object is ObjectOf<Kind> => object.kind === kind);
  }

  dynamicTables(): DynamicTable[] {
    return [...this.pipelines].filter(isDynamic);
  }

  allRoles(): CatalogObject[] {
    return [...this.roles];
  }

  /** The object's containers from the account down, then the object. */
  lineage(object: CatalogObject): CatalogObject[] {
    const parent = this.byId.get(object.parent);
    return parent ? [...this.lineage(parent), object] : [object];
  }

  /** The parts of the object's full name. */
  path(object: CatalogObject): string[] {
    return object.kind === 'account'
      ? [object.name]
      : this.lineage(object)
          .slice(1)
          .map((level) => level.name);
  }

  /** A property from the object or the nearest container that sets it. */
  inherited(object: CatalogObject, property: string): PropertyValue | undefined {
    return this.lineage(object).findLast((level) => property in level.properties)?.properties[property];
  }

  retentionDays(object: CatalogObject): number {
    const days = Number(this.inherited(object, 'DATA_RETENTION_TIME_IN_DAYS') ?? 1);
    const shortLived = object.session !== undefined || ('transient' in object && object.transient);
    return shortLived ? Math.min(days, 1) : days;
  }

  userByLogin(login: string): User | undefined {
    return this.children(ACCOUNT, 'user').find((user) => loginName(user) === login.toUpperCase());
  }

  /** A role or user, with every role that it holds directly or through others. All but database roles hold PUBLIC. */
  rolesOf(grantee: number): ReadonlySet<number> {
    const known = this.reachable.get(grantee);
    if (known) return known;
    const held = new Set([grantee]);
    if (this.byId.get(grantee)?.kind !== 'databaseRole') held.add(SYSTEM_ROLES.PUBLIC);
    // A Set's iteration reaches the members that are added during it.
    for (const holder of held) {
      for (const role of this.roles) if (role.grants.some((grant) => grant.grantee === holder)) held.add(role.id);
    }
    this.reachable.set(grantee, held);
    return held;
  }

  /** Notes that a commit has changed a table's rows. */
  touch(table: number): void {
    Object.assign(this.activity(table), { changedAt: this.now(), counted: false });
  }

  activity(table: number): Activity {
    const mostRows = table > this.lastStoredId ? 0 : Infinity;
    const activity = this.activities.get(table) ?? { rowCount: 0, counted: false, mostRows };
    this.activities.set(table, activity);
    return activity;
  }

  private index(object: CatalogObject): void {
    this.unindex(object.id);
    this.lastId = Math.max(this.lastId, object.id);
    this.byId.set(object.id, object);
    this.byParent.set(object.parent, (this.byParent.get(object.parent) ?? new Map()).set(object.id, object));
    const key = nameKey(object.parent, object.kind, object.name);
    if (object.droppedAt === undefined) this.byName.set(key, [...(this.byName.get(key) ?? NONE), object]);
    else this.dropped.add(object);
    if (object.session !== undefined) this.temporary.add(object);
    if (['stream', 'task', 'pipe'].includes(object.kind) || isDynamic(object)) this.pipelines.add(object);
    if (isRole(object)) {
      this.roles.add(object);
      this.reachable.clear();
    }
  }

  private unindex(id: number): void {
    const object = this.byId.get(id);
    if (!object) return;
    this.byId.delete(id);
    this.byParent.get(object.parent)?.delete(id);
    const key = nameKey(object.parent, object.kind, object.name);
    const others = (this.byName.get(key) ?? NONE).filter((other) => other !== object);
    if (others.length) this.byName.set(key, others);
    else this.byName.delete(key);
    this.dropped.delete(object);
    this.temporary.delete(object);
    this.pipelines.delete(object);
    if (this.roles.delete(object)) this.reachable.clear();
  }
}
