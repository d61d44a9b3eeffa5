/** ALTER USER … ADD and REMOVE PROGRAMMATIC ACCESS TOKEN. */

import { type AccessToken, hashSecret, newSecret } from '../../catalog/access-tokens.js';
import { ACCOUNT, textProperty, type User } from '../../catalog/objects.js';
import { rowsOf } from '../../connection/rows.js';
import { doesNotExist } from '../../errors/catalog.js';
import { alreadyExists, invalidOperation, invalidProperty, invalidPropertyValue } from '../../errors/ddl.js';
import { roleNotAssigned } from '../../errors/session.js';
import { fail } from '../../errors/sql-error.js';
import type { AlterAction, Property } from '../../sql/ast/ddl.js';
import { parseObjectName } from '../../sql/parse.js';
import { VARCHAR } from '../../types/data-type.js';
import { type Outcome, type Run, status } from '../run.js';
import { changeCatalog } from './commit.js';

export type TokenAction = Extract<AlterAction, { readonly kind: 'addToken' | 'removeToken' }>;

const DAY = 86_400_000;
const DEFAULT_DAYS = '15';
const MAX_DAYS = 365;
const MAX_TOKENS = 15;

/** There are no network policies here, so there is never one to bypass. */
const OPTIONS = ['ROLE_RESTRICTION', 'DAYS_TO_EXPIRY', 'MINS_TO_BYPASS_NETWORK_POLICY_REQUIREMENT', 'COMMENT'];

function optionText({ name, value, span }: Property): [string, string] {
  if (!OPTIONS.includes(name)) throw invalidProperty(name, 'PROGRAMMATIC ACCESS TOKEN', span);
  if (value.kind === 'name') return [name, value.parts.join('.')];
  return 'value' in value ? [name, String(value.value)] : fail(invalidPropertyValue(name, value.kind, span));
}

function authorize({ frame, resolver }: Run, user: User): void {
  const isOwn = user.id === frame.session.userId;
  // Otherwise a token could be traded for one with more roles or a longer life.
  if (isOwn && frame.session.token) throw invalidOperation('A session opened with a token cannot change its tokens.');
  if (!isOwn || frame.rights !== 'caller') resolver.rights.require(user, 'MODIFY PROGRAMMATIC AUTHENTICATION METHODS');
}

function restriction({ catalog }: Run, user: User, text: string | undefined): number | undefined {
  if (text === undefined) {
    const isService = textProperty(user, 'TYPE')?.endsWith('SERVICE');
    return isService ? fail(invalidOperation('The token of a service user needs ROLE_RESTRICTION.')) : undefined;
  }
  const name = parseObjectName(text).join('.');
  const role = catalog.find(ACCOUNT, 'role', name);
  return role && catalog.rolesOf(user.id).has(role.id) ? role.id : fail(roleNotAssigned(name));
}

function withToken(run: Run, user: User, { name, properties }: TokenAction, secret: string): AccessToken[] {
  const options = new Map(properties.map(optionText));
  const days = options.get('DAYS_TO_EXPIRY') ?? DEFAULT_DAYS;
  if (!/^[1-9]\d*$/.test(days) || Number(days) > MAX_DAYS) throw invalidPropertyValue('DAYS_TO_EXPIRY', days);
  const now = run.services.clock.now();
  const live = (user.tokens ?? []).filter((token) => token.expiresAt > now);
  if (live.some((token) => token.name === name.name)) throw alreadyExists(name.name);
  if (live.length >= MAX_TOKENS) throw invalidOperation(`A user can have at most ${MAX_TOKENS} tokens.`);
  const token: AccessToken = {
    name: name.name,
    hash: hashSecret(secret),
    role: restriction(run, user, options.get('ROLE_RESTRICTION')),
    createdAt: now,
    expiresAt: now + Number(days) * DAY,
    comment: options.get('COMMENT'),
  };
  return [...live, token];
}

function withoutToken({ tokens = [] }: User, { name }: TokenAction): AccessToken[] {
  const others = tokens.filter((token) => token.name !== name.name);
  return others.length < tokens.length ? others : fail(doesNotExist('Programmatic access token', name.name, name.span));
}

export async function alterTokens(target: User, action: TokenAction, run: Run): Promise<Outcome> {
  const { name } = action.name;
  const secret = action.kind === 'addToken' ? newSecret() : undefined;
  await changeCatalog(run, (change) => {
    const user = run.catalog.get(target.id, 'user') ?? fail(doesNotExist('User', target.name));
    authorize(run, user);
    change.alter(user, { tokens: secret ? withToken(run, user, action, secret) : withoutToken(user, action) });
  });
  if (!secret) return status(`Programmatic access token ${name} successfully removed.`);
  return {
    statementType: 'ddl',
    columns: ['token_name', 'token_secret'].map((column) => ({ name: column, type: VARCHAR, nullable: false })),
    rows: rowsOf([[name, secret]], 2),
  };
}
