/** Refusals of a login or of a session's token. Drivers act on these codes. */

import { SqlError } from './sql-error.js';

const refusal = (code: string, message: string) => (): SqlError => new SqlError({ code, sqlState: '08001', message });

const ASK = 'Contact your local system administrator';

export const wrongPassword = refusal('390100', 'Incorrect username or password was specified.');
export const userDisabled = refusal('390101', `User access disabled. ${ASK}.`);
export const userLocked = refusal('390102', `User temporarily locked. ${ASK} or please try again later.`);
export const passwordExpired = refusal('390106', 'Specified password has expired. Password must be changed.');
export const invalidJwt = refusal('390144', 'JWT token is invalid.');
export const invalidAccessToken = refusal('394400', 'Programmatic access token is invalid.');
export const sessionExpired = refusal('390112', 'Your session has expired. Please login again.');
export const masterTokenExpired = refusal(
  '390114',
  'Authentication token has expired. The user must authenticate again.',
);
export const tooManySessions = refusal('390429', 'Too many open sessions. Close some, then log in again.');

export const loginTargetMissing = (kind: string): SqlError =>
  new SqlError({
    code: '390201',
    sqlState: '08004',
    message: `The requested ${kind} does not exist or not authorized.`,
  });
