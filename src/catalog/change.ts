/** A change to the catalog while it is being planned: records to write and remove, and the storage work for them. */

import type { Sql } from '../engine/sql.js';
import type { Catalog } from './catalog.js';
import { KINDS } from './kinds.js';
import type { CatalogObject, Definition, ObjectBase, Table } from './objects.js';
import { createStorage, dropStorage } from './physical.js';

/** Where a new object goes, and whose it is. */
export type Placement = Pick<ObjectBase, 'parent' | 'name' | 'owner'> &
  Partial<Pick<ObjectBase, 'id' | 'session' | 'grants' | 'clonedAs' | 'creator'>>;

/** V8 gives each result of a double spread a shape of its own, which slows every scan of the catalog severalfold. */
const merged = <A extends object, B extends object>(first: A, second: B): A & B => Object.assign({}, first, second);

export class Change {
  readonly statements: Sql[] = [];
  /** Runs last, since what replaces a table may be filled from it. */
  readonly cleanup: Sql[] = [];
  /** Existing tables whose writers must finish first. */
  readonly disturbed = new Map<number, Table>();
  readonly written = new Map<number, CatalogObject>();
  /** Existing objects that the statements read, and that must stay as they are meanwhile. */
  readonly read = new Set<number>();
  readonly removed = new Set<number>();

  constructor(
    readonly catalog: Catalog,
    readonly now: number,
  ) {}

  /** The object as this change leaves it so far. */
  latest<T extends CatalogObject>(object: T): T {
    return (this.written.get(object.id) ?? this.catalog.record(object.id) ?? object) as T;
  }

  create<D extends Definition>(definition: D, placement: Placement): D & ObjectBase {
    const base: ObjectBase = {
      ...placement,
      properties: definition.properties ?? {},
      grants: placement.grants ?? [],
      id: placement.id ?? this.catalog.allocateId(),
      createdAt: this.now,
      alteredAt: this.now,
    };
    const object = merged(definition, base);
    this.written.set(object.id, object);
    this.run(...createStorage(object));
    return object;
  }

  /** Changes some of an object's fields, which counts as altering it. */
  alter<T extends CatalogObject>(object: T, fields: Partial<T>): T {
    if (object.kind === 'table') this.disturb(object);
    return this.update(object, { ...fields, alteredAt: this.now });
  }

  update<T extends CatalogObject>(object: T, fields: Partial<T>): T {
    const updated = merged(this.latest(object), fields);
    if (!this.removed.has(object.id)) this.written.set(object.id, updated);
    return updated;
  }

  /** Drops an object, keeping it for UNDROP if its kind and retention time allow. */
  drop(object: CatalogObject): void {
    const kept =
      KINDS[object.kind].restorable && object.session === undefined && this.catalog.retentionDays(object) > 0;
    // As on Snowflake, an open transaction goes on to commit into a table that is kept.
    if (kept) {
      this.catalog.purgeSurplus(this);
      this.update(object, { droppedAt: this.now });
    } else {
      this.disturb(object);
      this.purge(object);
    }
  }

  /** Removes an object and all that it holds for good. */
  purge(object: CatalogObject): void {
    if (this.removed.has(object.id)) return;
    for (const child of this.catalog.contents(object.id)) this.purge(child);
    this.written.delete(object.id);
    this.removed.add(object.id);
    this.cleanup.push(...dropStorage(object));
  }

  run(...statements: readonly Sql[]): void {
    this.statements.push(...statements);
  }

  private disturb(object: CatalogObject): void {
    if (object.droppedAt !== undefined || !this.catalog.record(object.id)) return;
    if (object.kind === 'table') this.disturbed.set(object.id, object);
    else for (const child of this.catalog.contents(object.id)) this.disturb(child);
  }
}
