/** Finds the objects that statements name with their type, such as `MATERIALIZED VIEW v` or `FUNCTION f(INT)`. */

import { KINDS, keywordOf, titled } from '../catalog/kinds.js';
import { ACCOUNT, type CatalogObject, isRoutine, type ObjectKind } from '../catalog/objects.js';
import { type Lookup, sameSignature } from '../catalog/resolver.js';
import { doesNotExist } from '../errors/catalog.js';
import { signatureRequired, wrongObjectType } from '../errors/ddl.js';
import { fail, type Span, unsupported } from '../errors/sql-error.js';
import type { ObjectReference, ObjectKind as WrittenKind } from '../sql/ast/ddl.js';
import { formatName } from '../sql/identifiers.js';
import { nameParts } from './binder/names.js';
import type { Environment } from './environment.js';
import { resolveType } from './values/type-names.js';

export interface Search extends Omit<Lookup, 'span'> {
  /** TABLE may name a view and VIEW a table, as in DESCRIBE and GRANT. */
  readonly anyRelation?: boolean;
}

/** A kind as SQL spells it. */
export const writtenKeyword = (kind: WrittenKind): string => kind.replace(/[A-Z]/g, ' $&').toUpperCase();

export function catalogKind(kind: WrittenKind, span?: Span): ObjectKind {
  if (kind === 'materializedView') return 'view';
  if (kind === 'dynamicTable') return 'table';
  return kind in KINDS ? (kind as ObjectKind) : fail(unsupported(writtenKeyword(kind), span));
}

/** The visible object that a reference names, if any. */
export function findObject(reference: ObjectReference, env: Environment, search: Search): CatalogObject | undefined {
  const { objectKind, signature, span } = reference;
  const kind = catalogKind(objectKind, span);
  if (kind === 'account') return env.resolver.catalog.existing(ACCOUNT);
  const parts = nameParts(reference.name, env);
  const container = env.resolver.container(kind, parts, { ...search, span });
  const holders = env.resolver.visible(container.id, kind, parts.at(-1) ?? '');
  const keyword = writtenKeyword(objectKind);
  if (kind === 'function' || kind === 'procedure') {
    if (!signature) throw signatureRequired(keyword, formatName(parts));
    const parameters = signature.map((type) => ({ name: '', type: resolveType(type, env) }));
    return holders.filter(isRoutine).find((routine) => sameSignature(routine, { parameters }));
  }
  const [object] = holders;
  if (object && !search.anyRelation && keywordOf(object) !== keyword) throw wrongObjectType(keywordOf(object), keyword);
  return object;
}

export function missingObject({ objectKind, name, span }: ObjectReference, env: Environment, search: Search): Error {
  const parts = env.resolver.qualified(catalogKind(objectKind), nameParts(name, env), search);
  return doesNotExist(titled(writtenKeyword(objectKind)), formatName(parts), span);
}

export const requireObject = (reference: ObjectReference, env: Environment, search: Search): CatalogObject =>
  findObject(reference, env, search) ?? fail(missingObject(reference, env, search));
