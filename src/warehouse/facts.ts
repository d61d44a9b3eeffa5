/** What the compiler is told of the session and the warehouse. */

import type { Resolver } from '../catalog/resolver.js';
import { nanosFromMillis } from '../common/durations.js';
import type { SessionFacts } from '../compiler/environment.js';
import { variableInOwnersRights } from '../errors/session.js';
import type { TypedValue } from '../types/value.js';
import { contextNames, type Frame } from './frame.js';

/** Most statements ask for none of these, so each is worked out on demand. */
export class FrameFacts implements SessionFacts {
  constructor(
    private readonly frame: Frame,
    private readonly resolver: Resolver,
    readonly statementText: string,
    private readonly startedAt: number,
  ) {}

  get id(): number {
    return this.frame.session.id;
  }

  get user(): string {
    return this.frame.session.userName;
  }

  get client(): string {
    return this.frame.session.client;
  }

  get role(): string {
    return contextNames(this.frame, this.resolver).role;
  }

  get warehouse(): string | null {
    return contextNames(this.frame, this.resolver).warehouse;
  }

  get secondaryRoles(): 'all' | readonly string[] {
    const { secondaryRoles } = this.frame.context;
    if (secondaryRoles === 'all') return 'all';
    return secondaryRoles.flatMap((id) => this.resolver.catalog.get(id, 'role')?.name ?? []);
  }

  get now(): bigint {
    return nanosFromMillis(this.startedAt);
  }

  get transactionId(): string | null {
    return this.frame.scope.current?.id.toString() ?? null;
  }

  get lastTransactionId(): string | null {
    return this.frame.session.lastTransactionId?.toString() ?? null;
  }

  queryId(position: number): string | null {
    return this.frame.queryIds.at(position);
  }

  variable(name: string): TypedValue | undefined {
    if (this.frame.rights !== 'caller') throw variableInOwnersRights(name);
    return this.frame.session.variables.get(name);
  }
}
