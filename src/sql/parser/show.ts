/** SHOW and DESCRIBE. */

import type { ShowScope, Statement } from '../ast/statement.js';
import { wordSet } from '../identifiers.js';
import { showGrants } from './access.js';
import { expression } from './expression.js';
import { objectName } from './names.js';
import { objectReference, optionalKind, PLURAL_KINDS, REFUSED_PLURALS } from './object-kinds.js';
import { count, isName, type Parser, stringValue } from './parser.js';
import { properties } from './properties.js';

/** What can be shown besides the objects of one kind. */
const OTHER_SUBJECTS = `OBJECTS, COLUMNS, PARAMETERS, VARIABLES, TRANSACTIONS, LOCKS, PRIMARY KEYS, UNIQUE KEYS,
  IMPORTED KEYS, EXPORTED KEYS, USER FUNCTIONS, USER PROCEDURES, BUILTIN FUNCTIONS, BUILTIN PROCEDURES,
  USER PROGRAMMATIC ACCESS TOKENS, USER PATS, REGIONS, INDEXES`.split(/,\s+/);

const AFTER_SCOPE = wordSet('LIMIT ROOT STARTS');

function scope(p: Parser): ShowScope {
  if (p.accept('SESSION')) return { objectKind: 'session' };
  const objectKind =
    p.choose({ ACCOUNT: 'account', DATABASE: 'database', SCHEMA: 'schema', TABLE: 'table', VIEW: 'view' }) ??
    optionalKind(p, 'SHOW … IN');
  const isNamed = !objectKind || (isName(p.token) && !AFTER_SCOPE.has(p.token.key));
  return { objectKind, name: isNamed ? objectName(p) : undefined };
}

function kindsShown(p: Parser): string {
  p.refuseAny(REFUSED_PLURALS, 'SHOW ');
  return p.acceptPhrase(Object.keys(PLURAL_KINDS)) ?? p.fail();
}

export function show(p: Parser): Statement {
  const start = p.advance();
  const grants = showGrants(p, start);
  if (grants) return grants;
  const terse = p.accept('TERSE');
  const subject = p.acceptPhrase(OTHER_SUBJECTS) ?? kindsShown(p);
  const history = p.accept('HISTORY');
  const like = p.after('LIKE', stringValue);
  const within = p.acceptAny('IN', 'FOR') && scope(p);
  const startsWith = p.after('STARTS WITH', stringValue);
  const rootOnly = subject === 'TASKS' && p.accept('ROOT', 'ONLY');
  const limit = p.after('LIMIT', count);
  const from = limit === undefined ? undefined : p.after('FROM', stringValue);
  if (p.is('WITH', 'PRIVILEGES')) p.refuse('SHOW … WITH PRIVILEGES');
  const filters = { terse, history, like, scope: within, startsWith, rootOnly, limit, from };
  return {
    kind: 'show',
    subject: subject.toLowerCase(),
    objectKind: PLURAL_KINDS[subject],
    ...filters,
    span: p.span(start),
  };
}

export function describe(p: Parser): Statement {
  const start = p.advance();
  if (p.is('RESULT') && p.peek().kind !== 'end') {
    p.advance();
    return { kind: 'describeResult', queryId: expression(p), span: p.span(start) };
  }
  const object = objectReference(p, optionalKind(p, 'DESCRIBE') ?? 'table');
  return { kind: 'describe', object, properties: properties(p), span: p.span(start) };
}
