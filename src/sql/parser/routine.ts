/** Definitions of functions and procedures, CALL and EXECUTE IMMEDIATE. */

import type { Property } from '../ast/ddl.js';
import type { FileStatement } from '../ast/files.js';
import type {
  CallProcedure,
  ExecuteImmediate,
  ParameterDefinition,
  ReturnsClause,
  RoutineDefinition,
} from '../ast/routine.js';
import { argument } from './call.js';
import { expression } from './expression.js';
import { executeFile } from './files.js';
import { objectName, targetVariable } from './names.js';
import { identifier, isString, type Parser } from './parser.js';
import { addProperty, flag, property, textProperty } from './properties.js';
import { block } from './scripting.js';
import { typeName } from './type-name.js';

const NULL_HANDLING = { 'CALLED ON NULL INPUT': false, 'RETURNS NULL ON NULL INPUT': true, STRICT: true };

export const executeAs = (p: Parser): RoutineDefinition['executeAs'] =>
  p.choose({
    'EXECUTE AS OWNER': 'owner',
    'EXECUTE AS CALLER': 'caller',
    'EXECUTE AS RESTRICTED CALLER': 'restrictedCaller',
  });

function parameter(p: Parser): ParameterDefinition {
  const name = identifier(p);
  const out = p.choose({ IN: false, INPUT: false, OUT: true, OUTPUT: true }) ?? false;
  if (p.is('TABLE')) p.refuse('table arguments');
  return { name, out, type: typeName(p), default: p.after('DEFAULT', () => p.sourced(expression)) };
}

export function returnsClause(p: Parser): ReturnsClause {
  p.expect('RETURNS');
  if (p.accept('TABLE')) {
    const columns = p.enclosed('(', ')', () => ({ name: identifier(p), type: typeName(p) }));
    p.acceptPhrase(['NOT NULL', 'NULL']);
    return { kind: 'table', columns };
  }
  return { kind: 'value', type: typeName(p), notNull: p.choose({ 'NOT NULL': true, NULL: false }) ?? false };
}

function routineProperty(p: Parser): Property | undefined {
  const start = p.token;
  if (p.acceptAny('VOLATILE', 'IMMUTABLE')) return textProperty(p, start, 'VOLATILITY', start.key);
  return p.accept('MEMOIZABLE') ? flag(p, start, 'MEMOIZABLE') : property(p);
}

const routineBody = (p: Parser): string => (isString(p.token) ? p.string() : p.sourced(block).text);

/** Everything after a routine's name. */
export function routineDefinition(p: Parser): { definition: RoutineDefinition; copyGrants: boolean } {
  const parameters = p.enclosed('(', ')', parameter);
  const copyGrants = p.accept('COPY', 'GRANTS');
  const returns = returnsClause(p);
  const properties: Property[] = [];
  let language = 'SQL';
  let strict = false;
  let rights: RoutineDefinition['executeAs'];
  for (let start: unknown; start !== p.token; ) {
    start = p.token;
    if (p.accept('LANGUAGE')) language = p.name();
    strict = p.choose(NULL_HANDLING) ?? strict;
    rights = executeAs(p) ?? rights;
    const next = routineProperty(p);
    if (next) addProperty(properties, next);
  }
  const body = p.after('AS', routineBody);
  if (body === undefined && language === 'SQL') p.fail();
  return { definition: { parameters, returns, language, strict, executeAs: rights, properties, body }, copyGrants };
}

export const atAnonymousProcedure = (p: Parser): boolean =>
  p.is('WITH') && p.peek(2).key === 'AS' && p.peek(3).key === 'PROCEDURE';

function anonymousProcedure(p: Parser): CallProcedure['anonymous'] {
  const name = identifier(p);
  p.expect('AS', 'PROCEDURE');
  const { definition } = routineDefinition(p);
  if (p.is(',')) p.refuse('common table expressions beside an anonymous procedure');
  return { ...definition, name };
}

export function callProcedure(p: Parser): CallProcedure {
  const start = p.token;
  const anonymous = p.after('WITH', anonymousProcedure);
  p.expect('CALL');
  const name = objectName(p);
  const args = p.enclosed('(', ')', argument);
  return { kind: 'callProcedure', name, args, into: p.after('INTO', targetVariable), anonymous, span: p.span(start) };
}

export function execute(p: Parser): FileStatement | ExecuteImmediate {
  const start = p.advance();
  p.refuseAny(['ALERT', 'NOTEBOOK', 'DBT PROJECT', 'JOB SERVICE'], 'EXECUTE ');
  p.expect('IMMEDIATE');
  if (p.accept('FROM')) return executeFile(p, start);
  const source = expression(p);
  const using = p.accept('USING') ? p.tuple(expression) : [];
  return { kind: 'executeImmediate', source, using, span: p.span(start) };
}
