/** Where a statement runs: the session itself, or a procedure or block that it has called. */

import { Resolver } from '../catalog/resolver.js';
import type { QueryIds } from './history/query-ids.js';
import type { SessionState } from './session-state.js';
import type { TransactionScope } from './transactions/scope.js';

/** What USE changes. Objects are held by id, so that they survive a rename. */
export interface Context {
  role: number;
  secondaryRoles: 'all' | readonly number[];
  database: number | null;
  schema: number | null;
  warehouse: number | null;
}

export interface Frame {
  readonly session: SessionState;
  /** The session's own context under caller's rights, so that changes persist; a private one under owner's. */
  readonly context: Context;
  /** Beneath an owner's rights procedure, every frame is `owner`. */
  readonly rights: 'caller' | 'owner';
  /** Under restricted caller's rights: the owners of the procedures that restrict them, and the innermost CALL. */
  readonly restriction?: { readonly owners: readonly number[]; readonly callId: string } | undefined;
  readonly scope: TransactionScope;
  /** The CALL or block that this frame runs. */
  readonly parentQueryId: string | null;
  /** Whether all the code that led here came from the session's client or from a trusted routine. */
  readonly trusted?: boolean | undefined;
  /** Beneath a procedure that is called in FROM, where nothing may be changed. */
  readonly readOnly?: boolean | undefined;
  /** How many procedures and blocks are open. */
  readonly depth: number;
  /** The statements run here, for LAST_QUERY_ID. */
  readonly queryIds: QueryIds;
}

export interface ContextNames {
  readonly role: string;
  readonly database: string | null;
  readonly schema: string | null;
  readonly warehouse: string | null;
}

/** The frame's view of the catalog as it is now. */
export function resolverOf({ session, context, rights, restriction }: Frame): Resolver {
  const user = rights === 'owner' ? undefined : session.userId;
  return new Resolver(session.services.catalog, {
    ...context,
    session: session.id,
    user,
    restrictedBy: restriction?.owners,
  });
}

/** An object that has been dropped, or that the roles may no longer use, is not current. */
export function contextNames({ context, rights }: Frame, resolver: Resolver): ContextNames {
  const warehouse = resolver.catalog.get(context.warehouse, 'warehouse');
  const isUsable = warehouse && (rights === 'owner' || resolver.rights.holds(warehouse));
  return {
    role: resolver.catalog.record(resolver.role)?.name ?? '',
    database: resolver.database?.name ?? null,
    schema: resolver.schema?.name ?? null,
    warehouse: isUsable ? warehouse.name : null,
  };
}
