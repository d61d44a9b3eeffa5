/** Copies catalog records so that references among them lead to the copies. */

import type { Change } from '../../catalog/change.js';
import { type CloneGuard, guardOf, isAsCloned, isGuarded } from '../../catalog/clone-guards.js';
import type { CatalogObject, Definition, Grant, Table } from '../../catalog/objects.js';
import type { Protected } from '../../catalog/policies.js';
import { copiedDerivation, copiedStream, copiedTask } from '../pipelines/ddl-rules.js';

export class Copier {
  private readonly ids: ReadonlyMap<number, number>;

  constructor(
    private readonly change: Change,
    originals: readonly CatalogObject[],
    /** Where each sequence continues; one that is not listed starts over. */
    private readonly positions: ReadonlyMap<number, bigint> = new Map(),
    private readonly guard?: CloneGuard,
  ) {
    this.ids = new Map(originals.map(({ id }) => [id, change.catalog.allocateId()]));
  }

  id(original: number): number {
    return this.ids.get(original) ?? original;
  }

  definition(original: CatalogObject): Definition {
    return { ...this.particulars(original), tags: original.tags?.map((use) => ({ ...use, tag: this.id(use.tag) })) };
  }

  private particulars(original: CatalogObject): Definition {
    const { id, parent, name, owner, session, grants, callerGrants, ...unplaced } = original;
    const { createdAt, alteredAt, droppedAt, clonedAs, creator, ...definition } = unplaced;
    switch (definition.kind) {
      case 'sequence':
        return { ...definition, base: String(this.positions.get(id) ?? definition.start) };
      case 'table':
        return {
          ...definition,
          ...this.structure(definition),
          dynamic: copiedDerivation(definition.dynamic),
          policies: this.policies(definition),
        };
      case 'view':
        return { ...definition, policies: this.policies(definition) };
      case 'stream':
        return copiedStream(definition, (other) => this.id(other));
      case 'task':
        return copiedTask(definition, (other) => this.id(other));
      case 'schema':
      case 'database':
        return {
          ...definition,
          futureGrants: definition.futureGrants?.map((grant) => this.grant(grant)),
          guard: this.guardFor(original),
        };
      default:
        return definition;
    }
  }

  /** Copies an object inside the one being cloned, which keeps its owner and grants. */
  child(original: CatalogObject): CatalogObject {
    const parent = this.id(original.parent);
    // Cloning a clone must not vouch for what was added to the first.
    const isVouchedFor = isAsCloned(original) || !isGuarded(this.change.catalog, original);
    return this.change.create(this.definition(original), {
      id: this.id(original.id),
      parent,
      clonedAs: isVouchedFor ? [parent, original.name] : undefined,
      creator: original.creator && this.id(original.creator),
      name: original.name,
      owner: this.id(original.owner),
      grants: original.grants.map((grant) => this.grant(grant)),
    });
  }

  private guardFor(original: CatalogObject): CloneGuard | undefined {
    const earlier = guardOf(original);
    const guard = earlier ?? this.guard;
    const roles = new Set([...(earlier?.roles ?? []), ...(this.guard?.roles ?? [])]);
    return guard && { ...guard, roles: [...roles].map((role) => this.id(role)) };
  }

  private grant<G extends Grant>(grant: G): G {
    return { ...grant, grantee: this.id(grant.grantee) };
  }

  private policies({ policies }: Pick<Protected, 'policies'>): Protected['policies'] {
    return policies?.map((use) => ({ ...use, policy: this.id(use.policy) }));
  }

  private structure({ columns, constraints }: Pick<Table, 'columns' | 'constraints'>): Partial<Table> {
    return {
      columns: columns.map((column) => (column.sequence ? { ...column, sequence: this.id(column.sequence) } : column)),
      constraints: constraints.map((constraint) => {
        const { references } = constraint;
        return references
          ? { ...constraint, references: { ...references, table: this.id(references.table) } }
          : constraint;
      }),
    };
  }
}
