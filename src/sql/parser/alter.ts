/** ALTER, DROP, UNDROP and COMMENT, for every kind of object. */

import type { AlterAction, Comment, Drop, ObjectKind, ObjectReference, Undrop } from '../ast/ddl.js';
import type { AlterSession, Statement } from '../ast/statement.js';
import { dropBehavior, tableActions } from './alter-table.js';
import { expression } from './expression.js';
import { refreshStage } from './files.js';
import { dottedName, ifExists, objectName } from './names.js';
import { objectKind, objectReference } from './object-kinds.js';
import { identifier, type Parser } from './parser.js';
import { pipelineAlteration } from './pipelines.js';
import { clusterBy, flag, properties, propertyNames, setProperties } from './properties.js';
import { executeAs } from './routine.js';
import { allowedValuesAction, tagAction } from './tags.js';

const REFUSED_SETTINGS = ['AGGREGATION POLICY', 'JOIN POLICY', 'CONTACT', 'SESSION POLICY', 'PASSWORD POLICY'];
const REFUSED_ACTIONS = [
  'ADD SEARCH OPTIMIZATION',
  'DROP SEARCH OPTIMIZATION',
  'ADD DATA METRIC FUNCTION',
  'DROP DATA METRIC FUNCTION',
  'ENABLE REPLICATION',
  'ENABLE FAILOVER',
  'RESET PASSWORD',
  'RECLUSTER',
  'REFRESH',
  ...REFUSED_SETTINGS.flatMap((setting) => [`SET ${setting}`, `UNSET ${setting}`]),
];
const TOKEN_VERBS = ['ADD', 'REMOVE', 'ROTATE', 'MODIFY'] as const;

const tokenVerb = (p: Parser) => TOKEN_VERBS.find((verb) => p.is(verb, 'PAT') || p.is(verb, 'PROGRAMMATIC'));

function tokenAction(p: Parser): AlterAction | undefined {
  const verb = tokenVerb(p);
  if (!verb) return undefined;
  const start = p.advance();
  if (!p.acceptPhrase(['PROGRAMMATIC ACCESS TOKEN', 'PAT'])) p.fail();
  const head = { kind: 'token', verb, ifExists: verb !== 'ADD' && ifExists(p), name: identifier(p) } as const;
  if (verb !== 'MODIFY') return { ...head, properties: properties(p), unset: [], span: p.span(start) };
  const to = p.after('RENAME TO', identifier);
  const change = to ? undefined : p.expectAny('SET', 'UNSET');
  const set = change === 'SET' ? setProperties(p) : [];
  return { ...head, to, properties: set, unset: change === 'UNSET' ? propertyNames(p) : [], span: p.span(start) };
}

function alterSession(p: Parser): Omit<AlterSession, 'span'> {
  return p.expectAny('SET', 'UNSET') === 'SET'
    ? { kind: 'alterSession', set: setProperties(p), unset: [] }
    : { kind: 'alterSession', set: [], unset: propertyNames(p) };
}

/** Kinds whose name can be left out, to mean the session's current one. */
const HAS_CURRENT: readonly ObjectKind[] = ['account', 'user', 'warehouse', 'database', 'schema'];

function alteredObject(p: Parser, kind: ObjectKind): ObjectReference {
  const atState = (p.is('SUSPEND') || p.is('RESUME')) && ['', ';', 'IF'].includes(p.peek().key);
  const atAction = p.is('SET') || (p.is('UNSET') && p.peek().key !== 'SET') || tokenVerb(p) || atState;
  if (!atAction || !HAS_CURRENT.includes(kind)) return objectReference(p, kind);
  const span = p.span(p.previous);
  return { objectKind: kind, name: { kind: 'name', parts: [], span }, span };
}

export function alter(p: Parser): Statement {
  const start = p.advance();
  if (p.accept('SESSION')) return { ...alterSession(p), span: p.span(start) };
  const kind = objectKind(p, 'ALTER');
  const refresh = kind === 'stage' && refreshStage(p, start);
  if (refresh) return refresh;
  const lenient = ifExists(p);
  const object = alteredObject(p, kind);
  const tagging = tagAction(p) ?? (kind === 'tag' ? allowedValuesAction(p) : undefined);
  if (tagging) return { kind: 'alter', object, ifExists: lenient, actions: [tagging], span: p.span(start) };
  const particular = pipelineAlteration(p, start, { object, ifExists: lenient });
  if (particular) return particular;
  p.refuseAny(REFUSED_ACTIONS, 'ALTER … ');
  const action = (kind === 'user' ? tokenAction(p) : undefined) ?? generalAction(p);
  const isRelation = ['table', 'dynamicTable', 'view', 'materializedView'].includes(kind);
  const actions = action ? [action] : isRelation ? tableActions(p) : p.fail();
  return { kind: 'alter', object, ifExists: lenient, actions, span: p.span(start) };
}

function generalAction(p: Parser): AlterAction | undefined {
  const start = p.token;
  const span = () => p.span(start);
  const unset = (name: string): AlterAction => ({ kind: 'unset', names: [{ name, span: span() }], span: span() });
  if (p.accept('RENAME', 'TO')) return { kind: 'rename', to: objectName(p), span: span() };
  if (p.accept('SWAP', 'WITH')) return { kind: 'swap', other: objectName(p), span: span() };
  if (p.accept('SET', 'BODY', '->')) return { kind: 'setBody', body: p.sourced(expression), span: span() };
  if (p.accept('UNSET')) return { kind: 'unset', names: propertyNames(p), span: span() };
  if (p.accept('DISABLE', 'MANAGED', 'ACCESS')) return unset('MANAGED_ACCESS');
  if (p.accept('DROP', 'CLUSTERING', 'KEY')) return unset('CLUSTER_BY');
  if (p.accept('ABORT', 'ALL', 'QUERIES')) return { kind: 'abortQueries', span: span() };
  const rights = executeAs(p);
  if (rights) return { kind: 'executeAs', rights, span: span() };
  const suspended = p.choose({ 'SUSPEND RECLUSTER': true, 'RESUME RECLUSTER': false });
  if (suspended !== undefined) return { kind: 'recluster', suspended, span: span() };
  const state = p.choose({ SUSPEND: 'suspend', RESUME: 'resume' });
  if (state) return { kind: state, lenient: state === 'resume' && p.accept('IF', 'SUSPENDED'), span: span() };
  const switched = p.choose({ 'SET SECURE': 'SECURE', 'ENABLE MANAGED ACCESS': 'MANAGED_ACCESS' });
  const single = switched ? flag(p, start, switched) : clusterBy(p);
  if (single) return { kind: 'set', properties: [single], span: span() };
  // A sequence's properties need no SET.
  if (p.accept('SET') || ['INCREMENT', 'ORDER', 'NOORDER'].includes(p.token.key) || p.is('COMMENT', '='))
    return { kind: 'set', properties: setProperties(p), span: span() };
  return undefined;
}

export function drop(p: Parser): Drop {
  const start = p.advance();
  const kind = objectKind(p, 'DROP');
  const lenient = ifExists(p);
  const object = objectReference(p, kind);
  return { kind: 'drop', object, ifExists: lenient, behavior: dropBehavior(p), span: p.span(start) };
}

export function undrop(p: Parser): Undrop {
  const start = p.advance();
  return { kind: 'undrop', object: objectReference(p, objectKind(p, 'UNDROP')), span: p.span(start) };
}

function commentedColumn(p: Parser): Pick<Comment, 'object' | 'column'> {
  const start = p.token;
  const parts = dottedName(p, p.name());
  const span = p.span(start);
  const name = parts.pop();
  if (name === undefined || parts.length === 0) p.fail();
  return { object: { objectKind: 'table', name: { kind: 'name', parts, span }, span }, column: { name, span } };
}

export function comment(p: Parser): Comment {
  const start = p.advance();
  const lenient = ifExists(p);
  p.expect('ON');
  const target = p.accept('COLUMN') ? commentedColumn(p) : { object: objectReference(p, objectKind(p, 'COMMENT ON')) };
  p.expect('IS');
  return { kind: 'comment', ...target, ifExists: lenient, text: p.string(), span: p.span(start) };
}
