/** ALTER USER … ADD, MODIFY, ROTATE and REMOVE PROGRAMMATIC ACCESS TOKEN. */

import { type AccessToken, hashSecret, newSecret } from '../../catalog/access-tokens.js';
import { ACCOUNT, textProperty, type User } from '../../catalog/objects.js';
import { DAY, HOUR } from '../../common/durations.js';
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

export type TokenAction = Extract<AlterAction, { readonly kind: 'token' }>;

const DEFAULT_DAYS = 15;
const MAX_DAYS = 365;
const MAX_TOKENS = 15;

/** There are no network policies here, so there is never one to bypass. */
const BYPASS = 'MINS_TO_BYPASS_NETWORK_POLICY_REQUIREMENT';
const GRACE = 'EXPIRE_ROTATED_TOKEN_AFTER_HOURS';

const OPTIONS: Readonly<Record<TokenAction['verb'], readonly string[]>> = {
  ADD: ['ROLE_RESTRICTION', 'DAYS_TO_EXPIRY', BYPASS, 'COMMENT'],
  MODIFY: ['DISABLED', BYPASS, 'COMMENT'],
  ROTATE: [GRACE],
  REMOVE: [],
};

/** An option that is unset has no text. */
type Options = ReadonlyMap<string, string | undefined>;

function optionText({ name, value, span }: Property): [string, string] {
  if (value.kind === 'name') return [name, value.parts.join('.')];
  return 'value' in value ? [name, String(value.value)] : fail(invalidPropertyValue(name, value.kind, span));
}

function optionsOf({ verb, properties, unset }: TokenAction): Options {
  const other = [...properties, ...unset].find(({ name }) => !OPTIONS[verb].includes(name));
  if (other) throw invalidProperty(other.name, 'PROGRAMMATIC ACCESS TOKEN', other.span);
  return new Map<string, string | undefined>([
    ...properties.map(optionText),
    ...unset.map(({ name }) => [name, undefined] as const),
  ]);
}

function countOption(options: Options, name: string, least: number, most: number): number | undefined {
  const text = options.get(name);
  if (text === undefined) return undefined;
  const fits = /^[0-9]+$/.test(text) && Number(text) >= least && Number(text) <= most;
  return fits ? Number(text) : fail(invalidPropertyValue(name, text));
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

/** The tokens that take the place of the one named, and what the statement answers. */
interface Revision {
  readonly tokens: readonly AccessToken[];
  readonly outcome: Outcome;
}

const answer = (cells: Readonly<Record<string, string>>): Outcome => ({
  statementType: 'ddl',
  columns: Object.keys(cells).map((name) => ({ name, type: VARCHAR, nullable: false })),
  rows: rowsOf([Object.values(cells)], Object.keys(cells).length),
});

function add(run: Run, user: User, name: string, options: Options, now: number): Revision {
  const lifetime = (countOption(options, 'DAYS_TO_EXPIRY', 1, MAX_DAYS) ?? DEFAULT_DAYS) * DAY;
  const role = restriction(run, user, options.get('ROLE_RESTRICTION'));
  const secret = newSecret();
  const times = { createdAt: now, expiresAt: now + lifetime, lifetime };
  const token = { name, hash: hashSecret(secret), role, comment: options.get('COMMENT'), ...times };
  return { tokens: [token], outcome: answer({ token_name: name, token_secret: secret }) };
}

/** The old secret lives on for a while, as a token of another name. */
function rotate(token: AccessToken, options: Options, now: number): Revision {
  const hours = countOption(options, GRACE, 0, (token.expiresAt - now) / HOUR) ?? 24;
  const expiresAt = Math.min(now + hours * HOUR, token.expiresAt);
  const old = { ...token, name: `${token.name}_ROTATED_${now}`, rotatedTo: token.name, expiresAt };
  const secret = newSecret();
  return {
    tokens: [{ ...token, hash: hashSecret(secret), expiresAt: now + token.lifetime }, old],
    outcome: answer({ token_name: token.name, token_secret: secret, rotated_token_name: old.name }),
  };
}

function modify(token: AccessToken, { to }: TokenAction, options: Options): Revision {
  const disabled = options.has('DISABLED') ? (options.get('DISABLED') ?? 'false') : String(!!token.disabled);
  if (disabled !== 'true' && disabled !== 'false') throw invalidPropertyValue('DISABLED', disabled);
  const comment = options.has('COMMENT') ? options.get('COMMENT') : token.comment;
  const name = to?.name ?? token.name;
  return { tokens: [{ ...token, name, comment, disabled: disabled === 'true' }], outcome: status() };
}

function revise(token: AccessToken | undefined, action: TokenAction, options: Options, now: number): Revision {
  const { verb, name, ifExists } = action;
  if (!token && ifExists) return { tokens: [], outcome: status() };
  if (!token) throw doesNotExist('Programmatic access token', name.name, name.span);
  if (verb === 'REMOVE')
    return { tokens: [], outcome: status(`Programmatic access token ${name.name} successfully removed.`) };
  if (token.rotatedTo) throw invalidOperation('A rotated token can only be removed.', name.span);
  return verb === 'ROTATE' ? rotate(token, options, now) : modify(token, action, options);
}

export function alterTokens(target: User, action: TokenAction, run: Run): Promise<Outcome> {
  const { name } = action.name;
  const options = optionsOf(action);
  return changeCatalog(run, (change) => {
    const { now } = change;
    const user = run.catalog.get(target.id, 'user') ?? fail(doesNotExist('User', target.name));
    authorize(run, user);
    const named = action.verb === 'ADD' ? undefined : user.tokens?.find((token) => token.name === name);
    const others = user.tokens?.filter((token) => token !== named && token.expiresAt > now) ?? [];
    const { tokens, outcome } =
      action.verb === 'ADD' ? add(run, user, name, options, now) : revise(named, action, options, now);
    const taken = tokens.find((token) => others.some((other) => other.name === token.name));
    if (taken) throw alreadyExists(taken.name);
    if (others.length + tokens.length > MAX_TOKENS)
      throw invalidOperation(`A user can have at most ${MAX_TOKENS} tokens.`);
    change.alter(user, { tokens: [...others, ...tokens] });
    return outcome;
  });
}
