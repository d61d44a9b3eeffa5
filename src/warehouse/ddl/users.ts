/** Rules that a user's properties must keep. */

import type { Change } from '../../catalog/change.js';
import { loginName, textProperty, type User } from '../../catalog/objects.js';
import { alreadyExists, invalidPropertyValue, notForServiceUser } from '../../errors/ddl.js';
import { publicKey } from '../login.js';
import type { Settings } from './properties.js';

const PERSONAL = ['FIRST_NAME', 'MIDDLE_NAME', 'LAST_NAME', 'PASSWORD', 'MUST_CHANGE_PASSWORD'];

function isPublicKey(text: string): boolean {
  try {
    return publicKey(text).key.asymmetricKeyType === 'rsa';
  } catch {
    return false;
  }
}

/** Checks a user as the settings have just left it. */
export function checkUser(change: Change, user: User, settings: Settings): void {
  const personal = PERSONAL.find((name) => settings[name] !== undefined);
  if (personal && textProperty(user, 'TYPE') === 'SERVICE') throw notForServiceUser(personal);
  for (const name of ['RSA_PUBLIC_KEY', 'RSA_PUBLIC_KEY_2']) {
    const key = settings[name];
    if (key && !isPublicKey(String(key))) throw invalidPropertyValue(name, String(key));
  }
  const roles = settings.DEFAULT_SECONDARY_ROLES;
  if (roles !== undefined && !['', 'ALL'].includes(String(roles).toUpperCase())) {
    throw invalidPropertyValue('DEFAULT_SECONDARY_ROLES', String(roles));
  }
  const namesake = change.catalog.userByLogin(loginName(user));
  if (namesake && namesake.id !== user.id && !change.removed.has(namesake.id)) throw alreadyExists(loginName(user));
}
