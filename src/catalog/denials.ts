/** Remembers which privilege a failed statement lacked. The error itself stays Snowflake's, which may not say. */

import type { SqlError } from '../errors/sql-error.js';
import { KINDS } from './kinds.js';
import { ACCOUNT, type CatalogObject, type ObjectKind } from './objects.js';
import type { Resolver } from './resolver.js';

export interface Denial {
  readonly object: CatalogObject;
  /** Absent where any privilege would have done. */
  readonly privilege: string | undefined;
}

const denials = new WeakMap<SqlError, Denial>();

export const denialBehind = (error: SqlError): Denial | undefined => denials.get(error);

export function denied(error: SqlError, denial: Denial): SqlError {
  denials.set(error, denial);
  return error;
}

function findRegardless(resolver: Resolver, kind: ObjectKind, parts: readonly string[]): CatalogObject | undefined {
  const { parent } = KINDS[kind];
  let container: number | null | undefined = ACCOUNT;
  if (parent !== 'account') {
    container =
      parts.length > 1 ? findRegardless(resolver, parent, parts.slice(0, -1))?.id : resolver.viewpoint[parent];
  }
  const named = typeof container === 'number' ? resolver.catalog.named(container, kind, parts.at(-1) || 'PUBLIC') : [];
  return named.find(({ session }) => session === undefined);
}

/** For an error which says that a name is unknown: if the object exists all the same, a privilege was missing. */
export function unseen(
  error: SqlError,
  resolver: Resolver,
  kind: ObjectKind,
  parts: readonly string[],
  privilege?: string,
): SqlError {
  const object = findRegardless(resolver, kind, parts);
  return object ? denied(error, { object, privilege }) : error;
}
