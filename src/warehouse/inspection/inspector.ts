/** Shows a session the statements that it may see, as the query history would, with their call trees. */

import { SYSTEM_ROLES } from '../../catalog/bootstrap.js';
import type { Resolver } from '../../catalog/resolver.js';
import { CONSOLE_TAG, type StatementDetail, type StatementSummary } from '../../connection/inspection.js';
import { type Frame, resolverOf } from '../frame.js';
import { FrameActivity } from '../history/activity.js';
import type { QueryRecord } from '../history/query-log.js';
import { missingPrivileges } from './advice.js';
import { profileOf } from './profile.js';

const MAX_LISTED = 200;

const summaryOf = ({
  id,
  text,
  type,
  role,
  status,
  startedAt,
  endedAt,
  changes,
  rowsProduced,
}: QueryRecord): StatementSummary => ({
  id,
  text,
  type,
  role,
  status,
  startedAt,
  milliseconds: endedAt && endedAt - startedAt,
  rows: changes ? changes.inserted + changes.updated + changes.deleted : rowsProduced,
});

export class Inspector {
  private readonly resolver: Resolver;
  private readonly visible: readonly QueryRecord[];

  constructor(private readonly frame: Frame) {
    this.resolver = resolverOf(frame);
    this.visible = new FrameActivity(frame, this.resolver, '', () => {}).queries();
  }

  /** The latest first, without those that a procedure ran. */
  statements(): StatementSummary[] {
    const listed = this.visible.filter(({ parentId, tag }) => parentId === null && tag !== CONSOLE_TAG);
    return listed.slice(-MAX_LISTED).reverse().map(summaryOf);
  }

  statement(id: string): StatementDetail | undefined {
    const children = new Map<string | null, QueryRecord[]>();
    for (const record of this.visible) {
      if (!children.get(record.parentId)?.push(record)) children.set(record.parentId, [record]);
    }
    const detail = (record: QueryRecord): StatementDetail => ({
      ...this.describe(record),
      children: (children.get(record.id) ?? []).map(detail),
    });
    const root = this.visible.find((record) => record.id === id);
    return root && detail(root);
  }

  /** Whatever role is in use, unless an access token limits the session to one. */
  private get isAdministrator(): boolean {
    const { userId, tokenRole } = this.frame.session;
    return this.resolver.catalog.rolesOf(tokenRole ?? userId).has(SYSTEM_ROLES.ACCOUNTADMIN);
  }

  private describe(record: QueryRecord): Omit<StatementDetail, 'children'> {
    const { resolver } = this;
    const { error, procedure, log = [], operators = [] } = record;
    const body = procedure && resolver.rights.owns(procedure) ? procedure.body : undefined;
    const line = procedure && body === undefined ? undefined : error?.span?.line;
    return {
      ...summaryOf(record),
      body,
      transaction: record.transactionId?.toString(),
      error: error && { code: error.code, message: error.message, line },
      missing: this.isAdministrator ? missingPrivileges(record, resolver.catalog) : [],
      log: log.filter(({ owner }) => resolver.rights.roles.has(owner)).map(({ message }) => message),
      handlerMilliseconds: record.handlerMillis,
      profile: operators.map((operator) => profileOf(operator, resolver)),
    };
  }
}
