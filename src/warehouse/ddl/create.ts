/** What every CREATE does: find the place, check the right to create, settle a taken name, and apply grants. */

import type { Change } from '../../catalog/change.js';
import { isGuarded } from '../../catalog/clone-guards.js';
import { keywordOf, titled, titleOf } from '../../catalog/kinds.js';
import {
  type CatalogObject,
  type Definition,
  type Grant,
  isInformationSchema,
  isRoutine,
  type ObjectBase,
  type ObjectKind,
  type Routine,
} from '../../catalog/objects.js';
import { sameSignature } from '../../catalog/resolver.js';
import { nameParts } from '../../compiler/binder/names.js';
import { alreadyExists, ambiguousOverload, existsAsOther, existsUnseen, invalidOperation } from '../../errors/ddl.js';
import { unsupported } from '../../errors/sql-error.js';
import type { CreateHead } from '../../sql/ast/ddl.js';
import { formatName, quoteIfNeeded } from '../../sql/identifiers.js';
import { withFutureGrants } from '../access/future-grants.js';
import { EXECUTED, type Outcome, type Run, status } from '../run.js';
import { changeCatalog } from './commit.js';
import { dropObject } from './drop.js';
import { declaresTags, declareTags } from './tags.js';

/** As much of an object as decides where it goes and whose name it takes. */
export interface Shape {
  readonly kind: ObjectKind;
  readonly materialized?: boolean;
  readonly dynamic?: unknown;
  readonly parameters?: Routine['parameters'];
}

/** The steps that differ by kind. */
export interface Creation {
  /** Makes the object. `add` enters its record, with its grants. */
  build(add: Add, change: Change, container: CatalogObject): void;
  /** For CREATE OR ALTER, when the object exists. Without it, the object is replaced but keeps its owner and grants. */
  alter?(existing: CatalogObject, change: Change): void;
}

export interface AddOptions {
  readonly id?: number;
  /** Whose grants COPY GRANTS takes when no object is replaced. */
  readonly source?: CatalogObject | undefined;
}

export type Add = <D extends Definition>(definition: D, options?: AddOptions) => D & ObjectBase;

const TEMPORARY_KINDS: readonly ObjectKind[] = ['table', 'view', 'function', 'procedure', 'stage', 'fileFormat'];
const TRANSIENT_KINDS: readonly ObjectKind[] = ['database', 'schema', 'table'];

/** The container in which the statement may create its object. Temporary objects need no CREATE privilege. */
export function containerFor(run: Run, head: CreateHead, shape: Shape): CatalogObject {
  const action = `CREATE ${keywordOf(shape)}`;
  const allowed = { permanent: [shape.kind], temporary: TEMPORARY_KINDS, transient: TRANSIENT_KINDS }[head.lifetime];
  if (!allowed.includes(shape.kind))
    throw invalidOperation(`${keywordOf(shape)} cannot be ${head.lifetime}.`, head.span);
  const container = run.resolver.container(shape.kind, nameParts(head.name, run.env), { action, span: head.span });
  const readOnly = isInformationSchema(container);
  run.resolver.primaryRights.require(container, head.lifetime === 'temporary' && !readOnly ? undefined : action);
  return container;
}

/** The record that a definition would have, so that a routine's body can be checked before it is created. */
export function draftObject<D extends Definition>(run: Run, head: CreateHead, definition: D): D & ObjectBase {
  const name = nameParts(head.name, run.env).at(-1) ?? '';
  const place = { id: -1, parent: containerFor(run, head, definition).id, name, owner: run.resolver.role };
  return { ...definition, ...place, properties: definition.properties ?? {}, grants: [], createdAt: 0, alteredAt: 0 };
}

const requiredCount = ({ parameters }: Pick<Routine, 'parameters'>): number =>
  parameters.filter((parameter) => parameter.default === undefined).length;

/** Whether some call would fit both, because they differ only by optional arguments. */
function overlap(a: Pick<Routine, 'parameters'>, b: Pick<Routine, 'parameters'>): boolean {
  const count = Math.max(requiredCount(a), requiredCount(b));
  if (count > a.parameters.length || count > b.parameters.length) return false;
  return sameSignature({ parameters: a.parameters.slice(0, count) }, { parameters: b.parameters.slice(0, count) });
}

/** The object that already has this name, and for a routine this signature, among the permanent or the temporary. */
export function holderOf(
  run: Run,
  shape: Shape,
  { parent, name, session }: Pick<ObjectBase, 'parent' | 'name' | 'session'>,
): CatalogObject | undefined {
  if (!name) throw invalidOperation('The name of an object cannot be empty.');
  const holders = run.catalog.named(parent, shape.kind, name).filter((object) => object.session === session);
  const { parameters } = shape;
  if (!parameters) return holders[0];
  const overloads = holders.filter(isRoutine);
  const same = overloads.find((routine) => sameSignature(routine, { parameters }));
  if (overloads.some((routine) => routine !== same && overlap(routine, { parameters }))) {
    throw ambiguousOverload(keywordOf(shape), quoteIfNeeded(name));
  }
  return same;
}

function createdMessage(shape: Shape, name: string): string {
  const spoken = { procedure: 'FUNCTION', databaseRole: 'ROLE' }[shape.kind as string] ?? keywordOf(shape);
  return `${titled(spoken)} ${name} successfully created.`;
}

function place(change: Change, run: Run, head: CreateHead, shape: Shape, creation: Creation): string {
  const parts = nameParts(head.name, run.env);
  const name = parts.at(-1) ?? '';
  const container = containerFor(run, head, shape);
  const session = head.lifetime === 'temporary' ? run.resolver.viewpoint.session : undefined;
  const holder = holderOf(run, shape, { parent: container.id, name, session });
  if (holder) {
    if (!run.resolver.sees(holder)) throw existsUnseen(titleOf(holder), formatName(parts));
    if (keywordOf(holder) !== keywordOf(shape)) throw existsAsOther(formatName(parts), keywordOf(holder));
    if (head.existing === 'fail') throw alreadyExists(formatName(parts));
    if (head.existing === 'keep') return `${name} already exists, statement succeeded.`;
    run.resolver.rights.require(holder, 'OWNERSHIP');
    if (head.existing === 'alter' && declaresTags(head)) throw unsupported('tags in CREATE OR ALTER', head.span);
    if (head.existing === 'alter' && creation.alter) {
      creation.alter(holder, change);
      return EXECUTED;
    }
    dropObject(change, run, holder);
  }
  const altered = head.existing === 'alter' ? holder : undefined;
  let added: CatalogObject | undefined;
  const add: Add = (definition, { id, source } = {}) => {
    const copied: readonly Grant[] | undefined =
      altered?.grants ?? (head.copyGrants ? (holder ?? source)?.grants : undefined);
    const own = { owner: altered?.owner ?? run.resolver.role, grants: copied ?? [] };
    const access =
      copied || session !== undefined ? own : withFutureGrants(change, container, keywordOf(shape), own.owner);
    const kept = altered?.tags ? { ...definition, tags: altered.tags } : definition;
    const creator = isGuarded(run.catalog, container) ? run.resolver.role : undefined;
    const object = change.create(kept, { id, parent: container.id, name, session, creator, ...access });
    added = object as CatalogObject;
    return object;
  };
  creation.build(add, change, container);
  if (added) declareTags(change, run, added, head);
  return altered ? EXECUTED : createdMessage(shape, name);
}

export async function create(run: Run, head: CreateHead, shape: Shape, creation: Creation): Promise<Outcome> {
  return status(await changeCatalog(run, (change) => place(change, run, head, shape, creation)));
}

/** Creates an object that is wholly described by its definition. */
export const createObject = (run: Run, head: CreateHead, definition: Definition): Promise<Outcome> =>
  create(run, head, definition, { build: (add) => add(definition) });

/** Whatever is made in a transient container is transient too. */
export const isTransient = (head: CreateHead, container: CatalogObject): boolean =>
  head.lifetime === 'transient' || (head.lifetime === 'permanent' && 'transient' in container && !!container.transient);
