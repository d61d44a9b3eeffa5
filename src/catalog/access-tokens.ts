/** Programmatic access tokens, which a user's record holds only as hashes. */

import { createHash, randomBytes } from 'node:crypto';

export interface AccessToken {
  readonly name: string;
  readonly hash: string;
  /** The id of the only role that its sessions may use. */
  readonly role?: number | undefined;
  /** Milliseconds since 1970. */
  readonly createdAt: number;
  readonly expiresAt: number;
  readonly comment?: string | undefined;
  readonly disabled?: boolean;
  /** For a secret that has been replaced: the name of the token that has the new one. */
  readonly rotatedTo?: string;
  /** How long each new secret lasts, in milliseconds. */
  readonly lifetime: number;
}

export const newSecret = (): string => randomBytes(48).toString('base64url');

/** A random secret needs neither salt nor stretching. */
export const hashSecret = (secret: string): string => createHash('sha256').update(secret).digest('hex');
