/** GRANT, REVOKE and SHOW GRANTS. */

import type { AccessStatement, GrantFilter, GrantTarget, PolicyContext, Principal, ShowGrants } from '../ast/access.js';
import type { ObjectReference } from '../ast/ddl.js';
import type { Token } from '../lexer.js';
import { dropBehavior } from './alter-table.js';
import { objectName } from './names.js';
import { objectReference, optionalKind, pluralKind } from './object-kinds.js';
import { count, type Parser, stringValue } from './parser.js';
import { query } from './query.js';

const ROLE_KINDS = { ROLE: 'role', 'DATABASE ROLE': 'databaseRole' } as const;

function principalOf(p: Parser, kind: Principal['objectKind']): Principal {
  const name = objectName(p);
  return { objectKind: kind, name, span: name.span };
}

function principal(p: Parser): Principal {
  p.refuseAny(['SHARE', 'APPLICATION ROLE', 'APPLICATION'], 'grants to ');
  return principalOf(p, p.choose({ ...ROLE_KINDS, USER: 'user' }) ?? 'role');
}

function privilege(p: Parser): string {
  const words: string[] = [];
  do {
    if (p.token.kind !== 'word' || p.is('ON')) p.fail();
    words.push(p.advance().key);
  } while (p.token.kind === 'word' && !p.is('ON') && !p.is('TO') && !p.is('FROM'));
  return words.join(' ');
}

const container = (p: Parser): ObjectReference =>
  objectReference(p, p.choose({ DATABASE: 'database', SCHEMA: 'schema' }) ?? p.fail());

function wholeAccount(p: Parser): ObjectReference | undefined {
  if (!p.accept('ACCOUNT')) return undefined;
  const span = p.span(p.previous);
  return { objectKind: 'account', name: { kind: 'name', parts: [], span }, span };
}

/** Without a kind, the object is a table. */
function securable(p: Parser, verb: string): { kind: 'account' } | { kind: 'object'; object: ObjectReference } {
  const kind = optionalKind(p, verb) ?? 'table';
  return kind === 'account' ? { kind } : { kind: 'object', object: objectReference(p, kind) };
}

function target(p: Parser, verb: string, inherited = false): GrantTarget {
  p.expect('ON');
  const kind = p.choose({ ALL: 'all', FUTURE: 'future' });
  if (!kind) return securable(p, `${verb} ON`);
  const members = pluralKind(p, `${verb} ON`);
  p.expect('IN');
  return { kind, objectKind: members, container: (inherited && wholeAccount(p)) || container(p) };
}

export function grantOrRevoke(p: Parser): AccessStatement {
  const start = p.advance();
  const isGrant = start.key === 'GRANT';
  const grantee = (): Principal => {
    p.expect(isGrant ? 'TO' : 'FROM');
    return principal(p);
  };
  p.refuseAny(['APPLICATION ROLE'], `${start.key} `);
  const roleKind = p.choose(ROLE_KINDS);
  if (roleKind) {
    const roles = p.list(() => principalOf(p, roleKind));
    return { kind: isGrant ? 'grantRole' : 'revokeRole', roles, grantee: grantee(), span: p.span(start) };
  }
  if (isGrant && p.accept('OWNERSHIP')) {
    const transfer = { target: target(p, 'GRANT'), grantee: grantee() };
    const currentGrants = p.choose({ 'COPY CURRENT GRANTS': 'copy', 'REVOKE CURRENT GRANTS': 'revoke' });
    return { kind: 'grantOwnership', ...transfer, currentGrants, span: p.span(start) };
  }
  const onlyOption = !isGrant && p.accept('GRANT', 'OPTION', 'FOR');
  const all = p.accept('ALL');
  const caller = p.choose({ CALLER: 'direct', 'INHERITED CALLER': 'inherited' });
  if (all) p.accept('PRIVILEGES');
  const privileges = all ? ('all' as const) : p.list(privilege);
  const change = { privileges, caller, target: target(p, start.key, caller === 'inherited'), grantee: grantee() };
  return isGrant
    ? { kind: 'grant', ...change, grantOption: p.accept('WITH', 'GRANT', 'OPTION'), span: p.span(start) }
    : {
        kind: 'revoke',
        ...change,
        grantOption: onlyOption,
        cascade: dropBehavior(p) === 'cascade',
        span: p.span(start),
      };
}

function grantFilter(p: Parser, future: boolean): GrantFilter {
  if (p.accept('TO')) return { kind: 'to', principal: principal(p) };
  if (future) {
    p.expect('IN');
    return { kind: 'in', object: container(p) };
  }
  if (p.accept('OF')) return { kind: 'of', principal: principal(p) };
  if (!p.accept('ON')) return { kind: 'mine' };
  const on = securable(p, 'SHOW GRANTS ON');
  return on.kind === 'account' ? on : { kind: 'on', object: on.object };
}

/** What follows SHOW, if that is grants. */
export function showGrants(p: Parser, start: Token): ShowGrants | undefined {
  const form = p.choose({ GRANTS: 'plain', 'FUTURE GRANTS': 'future', 'CALLER GRANTS': 'caller' });
  if (!form) return undefined;
  const future = form === 'future';
  const filter = grantFilter(p, future);
  const limit = p.after('LIMIT', count);
  return { kind: 'showGrants', future, caller: form === 'caller', filter, limit, span: p.span(start) };
}

export function policyContext(p: Parser): PolicyContext {
  const start = p.advance();
  p.expect('USING');
  p.expect('POLICY_CONTEXT');
  const settings = p.tuple(() => {
    const name = p.name();
    p.expect('=>');
    return { name, values: p.is('(') ? p.tuple(stringValue) : [p.string()] };
  });
  p.expect('AS');
  return { kind: 'policyContext', settings, query: query(p), span: p.span(start) };
}
