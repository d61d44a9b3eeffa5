/** Salted password hashes. */

import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';

const STORED_COST = 16_384;
/** A hash that is never written to disk cannot be stolen from it, so it need not slow down each login. */
const MEMORY_COST = 16;

const derive = (password: string, salt: string, cost: number): Promise<Buffer> =>
  new Promise((resolve, reject) => {
    scrypt(password, salt, 32, { cost }, (error, key) => (error ? reject(error) : resolve(key)));
  });

export async function hashPassword(password: string, persistent: boolean): Promise<string> {
  const cost = persistent ? STORED_COST : MEMORY_COST;
  const salt = randomBytes(16).toString('hex');
  return `scrypt$${cost}$${salt}$${(await derive(password, salt, cost)).toString('hex')}`;
}

export async function verifyPassword(password: string, hash: string | undefined): Promise<boolean> {
  const [, cost, salt, key] = hash?.split('$') ?? [];
  if (!cost || !salt || !key) return false;
  return timingSafeEqual(await derive(password, salt, Number(cost)), Buffer.from(key, 'hex'));
}
