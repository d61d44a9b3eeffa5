/** Decides whether credentials are a user's: a password, a JWT signed with their key, or an access token. */

import { createHash, createPublicKey, type KeyObject } from 'node:crypto';
import { type AccessToken, hashSecret } from '../catalog/access-tokens.js';
import type { Catalog } from '../catalog/catalog.js';
import { ACCOUNT, textProperty, type User } from '../catalog/objects.js';
import { verifyPassword } from '../catalog/passwords.js';
import {
  invalidAccessToken,
  invalidJwt,
  passwordExpired,
  userDisabled,
  userLocked,
  wrongPassword,
} from '../errors/login.js';
import { fail } from '../errors/sql-error.js';
import type { Clock } from './clock.js';

export interface Credentials {
  readonly kind: 'password' | 'jwt' | 'token';
  readonly login: string;
  readonly secret: string;
}

export interface Identity {
  readonly user: User;
  /** The access token, if that is how the user came in. */
  readonly token?: AccessToken;
}

const MAX_FAILURES = 5;
const LOCK_MS = 15 * 60_000;
const MAX_JWT_SECONDS = 3600;
const JWT_LEEWAY_SECONDS = 60;
const JWT_ALGORITHMS = ['RS256', 'ES256', 'ES384', 'ES512'];

export const isEnabled = (user: User): boolean => user.properties.DISABLED !== true;

/** Reads a key as a user's properties hold it, with or without PEM's delimiters. Throws if it is none. */
export function publicKey(text: string): { key: KeyObject; fingerprint: string } {
  const der = Buffer.from(text.replace(/-----[A-Z ]+-----/g, ''), 'base64');
  const key = createPublicKey({ key: der, format: 'der', type: 'spki' });
  return { key, fingerprint: `SHA256:${createHash('sha256').update(der).digest('base64')}` };
}

/** Snowflake takes seconds or milliseconds, and its Node driver sends the latter. No time at all fails every comparison. */
function jwtSeconds(time: unknown): number {
  if (typeof time !== 'number') return Number.NaN;
  return time > 1e11 ? time / 1000 : time;
}

/** The subject is `ACCOUNT.LOGIN`, with any account; the issuer adds the fingerprint of the key that signed it. */
async function isSignedBy(user: User, { login, secret }: Credentials, now: number): Promise<boolean> {
  const { decodeJwt, compactVerify } = await import('jose');
  const { sub = '', iss, iat, nbf = iat, exp } = decodeJwt(secret);
  const signer = ['RSA_PUBLIC_KEY', 'RSA_PUBLIC_KEY_2']
    .flatMap((name) => textProperty(user, name) || [])
    .map(publicKey)
    .find(({ fingerprint }) => iss === `${sub}.${fingerprint}`);
  if (!signer || !sub.toUpperCase().endsWith(`.${login.toUpperCase()}`)) return false;
  await compactVerify(secret, signer.key, { algorithms: JWT_ALGORITHMS });
  const [issued, starts, expires] = [jwtSeconds(iat), jwtSeconds(nbf), jwtSeconds(exp)];
  const end = Math.min(expires, issued + MAX_JWT_SECONDS);
  return Math.max(issued, starts) - JWT_LEEWAY_SECONDS <= now / 1000 && now / 1000 < end + JWT_LEEWAY_SECONDS;
}

/** Keyed by the user's record, so that ALTER USER, which replaces the record, lifts a lock. */
const failures = new WeakMap<User, { count: number; lockedUntil: number }>();

export class Authenticator {
  constructor(
    private readonly catalog: Catalog,
    private readonly clock: Clock,
  ) {}

  async authenticate(credentials: Credentials): Promise<Identity> {
    const user = this.catalog.userByLogin(credentials.login);
    const identity = await this.check(user, credentials);
    if (!isEnabled(identity.user)) throw userDisabled();
    return identity;
  }

  private async check(user: User | undefined, credentials: Credentials): Promise<Identity> {
    const { kind, login, secret } = credentials;
    switch (kind) {
      case 'password':
        // A token may stand in for the password, for tools that have no other field.
        return this.findToken(user ? [user] : [], secret) ?? { user: await this.checkPassword(user, secret) };
      case 'token': {
        const holders = this.catalog.children(ACCOUNT, 'user').filter((holder) => !login || holder === user);
        return this.findToken(holders, secret) ?? fail(invalidAccessToken());
      }
      case 'jwt':
        if (user && (await isSignedBy(user, credentials, this.clock.now()).catch(() => false))) return { user };
        throw invalidJwt();
    }
  }

  private findToken(holders: readonly User[], secret: string): Identity | undefined {
    const hash = hashSecret(secret);
    return holders
      .flatMap((user) => user.tokens?.map((token) => ({ user, token })) ?? [])
      .find(({ user, token }) => {
        const hasRole = token.role === undefined || this.catalog.rolesOf(user.id).has(token.role);
        return token.hash === hash && this.clock.now() < token.expiresAt && !token.disabled && hasRole;
      });
  }

  private async checkPassword(user: User | undefined, password: string): Promise<User> {
    const hash = user?.properties.TYPE === 'SERVICE' ? undefined : user?.passwordHash;
    // Some hash is always checked, so that timing does not tell which users exist.
    const decoy = this.catalog.get(this.catalog.administrator, 'user')?.passwordHash;
    const matches = await verifyPassword(password, hash ?? decoy);
    if (!user || hash === undefined) throw wrongPassword();
    // The lock is read after hashing, so that guesses made in parallel cannot all get in ahead of it.
    const { count, lockedUntil } = failures.get(user) ?? { count: 0, lockedUntil: 0 };
    if (this.clock.now() < lockedUntil) throw userLocked();
    if (!matches) {
      const locks = count + 1 === MAX_FAILURES;
      failures.set(user, { count: locks ? 0 : count + 1, lockedUntil: locks ? this.clock.now() + LOCK_MS : 0 });
      throw wrongPassword();
    }
    failures.delete(user);
    if (user.properties.MUST_CHANGE_PASSWORD === true) throw passwordExpired();
    return user;
  }
}
