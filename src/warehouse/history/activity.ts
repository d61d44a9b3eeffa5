/** What a statement may see of other queries, sessions and transactions, and do to them. */

import { SYSTEM_ROLES } from '../../catalog/bootstrap.js';
import type { Resolver } from '../../catalog/resolver.js';
import type { Activity } from '../../compiler/environment.js';
import type { Result } from '../../connection/connection.js';
import { queryHasNoResult, resultExpired, statementNotFound } from '../../errors/session.js';
import type { Span } from '../../errors/sql-error.js';
import type { Frame } from '../frame.js';
import { type QueryRecord, reaches } from './query-log.js';

export const ownerRoleOf = (frame: Frame): number | undefined =>
  frame.rights === 'owner' ? frame.context.role : undefined;

/** The user's own statements; under restricted caller's rights, only those of the call itself. */
function isWithinReach({ session, restriction }: Frame, record: QueryRecord): boolean {
  if (!reaches(session, record)) return false;
  if (!restriction) return true;
  let parentId: string | null | undefined = record.parentId;
  while (parentId && parentId !== restriction.callId) parentId = session.services.queries.get(parentId)?.parentId;
  return parentId === restriction.callId;
}

/** A result is its user's alone, and does not cross the edge of an owner's rights procedure. */
export function storedResult(frame: Frame, queryId: string, span?: Span): Result {
  const { session } = frame;
  const record = session.services.queries.get(queryId.toLowerCase());
  if (record?.endedAt === undefined || !isWithinReach(frame, record) || record.ownerRole !== ownerRoleOf(frame)) {
    throw statementNotFound(queryId, span);
  }
  if (record.result) return record.result;
  throw record.error ? queryHasNoResult(queryId, span) : resultExpired(queryId, span);
}

export class FrameActivity implements Activity {
  constructor(
    private readonly frame: Frame,
    private readonly resolver: Resolver,
    private readonly queryId: string,
    readonly delay: (milliseconds: number) => void,
  ) {}

  queries(): QueryRecord[] {
    const { roles } = this.resolver.rights;
    const isOpen = ({ ownerRole }: QueryRecord): boolean => ownerRole === undefined || roles.has(ownerRole);
    return this.frame.session.services.queries
      .all()
      .filter(
        (record) =>
          (this.isOwn(record.userId) && isOpen(record) && isWithinReach(this.frame, record)) ||
          this.holdsOnWarehouse(record, 'MONITOR') ||
          this.holdsOnWarehouse(record, 'OPERATE'),
      );
  }

  cancelQuery(id: string): boolean {
    const { queries } = this.frame.session.services;
    const record = queries.get(id.toLowerCase());
    return record !== undefined && this.mayCancel(record) && queries.cancel(record.id);
  }

  cancelSession(id: number): number {
    const { queries } = this.frame.session.services;
    const targets = queries
      .running()
      .filter((record) => record.sessionId === id && record.id !== this.queryId && this.mayCancel(record));
    for (const target of targets) queries.cancel(target.id);
    return targets.length;
  }

  abortSession(id: number): boolean {
    const session = this.frame.session.services.sessions.get(id);
    if (!session || !this.mayControl(session.userId)) return false;
    // Nobody waits for the session to end, and its client finds out with its next statement.
    session.close().catch(() => undefined);
    return true;
  }

  abortTransaction(id: bigint): boolean {
    const transaction = this.frame.session.services.transactions.get(id);
    if (!transaction || !this.mayControl(transaction.session.userId)) return false;
    transaction.abort();
    return true;
  }

  /** Users control their own sessions and transactions; an account administrator controls everyone's. */
  mayControl(userId: number): boolean {
    if (this.frame.restriction) return false;
    return this.isOwn(userId) || this.resolver.rights.roles.has(SYSTEM_ROLES.ACCOUNTADMIN);
  }

  private isOwn(userId: number): boolean {
    return userId === this.frame.session.userId && this.frame.rights !== 'owner';
  }

  private mayCancel(record: QueryRecord): boolean {
    return this.mayControl(record.userId) || this.holdsOnWarehouse(record, 'OPERATE');
  }

  private holdsOnWarehouse({ warehouseId }: QueryRecord, privilege: string): boolean {
    const warehouse = this.resolver.catalog.get(warehouseId, 'warehouse');
    return warehouse !== undefined && this.resolver.rights.holds(warehouse, privilege);
  }
}
