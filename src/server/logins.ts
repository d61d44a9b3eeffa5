/** The sessions that clients have open, found by their tokens and closed when left idle. */

import { randomBytes } from 'node:crypto';
import { masterTokenExpired, sessionExpired, tooManySessions } from '../errors/login.js';
import { sessionEnded } from '../errors/session.js';
import { fail } from '../errors/sql-error.js';
import type { Clock } from '../warehouse/clock.js';
import type { ClientSession } from '../warehouse/routines/procedure-session.js';
import type { Job } from './jobs.js';

export const SESSION_TOKEN_SECONDS = 3600;
/** A session ends after this long without a request. */
export const MASTER_TOKEN_SECONDS = 4 * 3600;

const MAX_SESSIONS = 10_000;
/** A client's other threads may still hold the tokens before its latest. */
const TOKENS_KEPT = 8;

export interface Login {
  readonly session: ClientSession;
  /** The id of the user. */
  readonly user: number;
  readonly masterToken: string;
  /** The latest comes last. */
  readonly tokens: string[];
  readonly running: Set<Job>;
  lastSeen: number;
}

const newToken = (): string => randomBytes(32).toString('base64url');

export class Logins {
  private readonly byMasterToken = new Map<string, Login>();
  private readonly bySessionToken = new Map<string, { readonly login: Login; readonly expiresAt: number }>();

  constructor(
    private readonly clock: Clock,
    private readonly mayConnect: (user: number) => boolean,
  ) {}

  open(user: number, connect: () => ClientSession): Login {
    if (this.byMasterToken.size >= MAX_SESSIONS) throw tooManySessions();
    const session = connect();
    const login: Login = {
      session,
      user,
      masterToken: newToken(),
      tokens: [],
      running: new Set(),
      lastSeen: this.clock.now(),
    };
    this.byMasterToken.set(login.masterToken, login);
    return login;
  }

  issueToken(login: Login): string {
    const token = newToken();
    this.bySessionToken.set(token, { login, expiresAt: this.clock.now() + SESSION_TOKEN_SECONDS * 1000 });
    login.tokens.push(token);
    for (const old of login.tokens.splice(0, login.tokens.length - TOKENS_KEPT)) this.bySessionToken.delete(old);
    return token;
  }

  find(sessionToken: string): Login {
    const entry = this.bySessionToken.get(sessionToken);
    if (!entry || !this.mayConnect(entry.login.user)) throw sessionEnded();
    if (this.clock.now() >= entry.expiresAt) throw sessionExpired();
    entry.login.lastSeen = this.clock.now();
    return entry.login;
  }

  /** An expired token still serves to log out: Python does not renew one for that. */
  owner(sessionToken: string): Login {
    return this.bySessionToken.get(sessionToken)?.login ?? fail(sessionEnded());
  }

  findByMasterToken(masterToken: string): Login {
    const login = this.byMasterToken.get(masterToken);
    if (!login || this.isOver(login)) throw masterTokenExpired();
    login.lastSeen = this.clock.now();
    return login;
  }

  /** Cancels the session's statements and rolls back its transaction. */
  async close(login: Login): Promise<void> {
    if (!this.byMasterToken.delete(login.masterToken)) return;
    for (const token of login.tokens) this.bySessionToken.delete(token);
    await Promise.all([...login.running].map((job) => job.cancel()));
    await login.session.close();
  }

  async closeIdle(): Promise<void> {
    await this.closeEach([...this.byMasterToken.values()].filter((login) => this.isOver(login)));
  }

  async closeAll(): Promise<void> {
    await this.closeEach([...this.byMasterToken.values()]);
  }

  private async closeEach(logins: readonly Login[]): Promise<void> {
    await Promise.allSettled(logins.map((login) => this.close(login)));
  }

  private isOver({ user, running, lastSeen }: Login): boolean {
    const isIdle = running.size === 0 && this.clock.now() - lastSeen >= MASTER_TOKEN_SECONDS * 1000;
    return isIdle || !this.mayConnect(user);
  }
}
