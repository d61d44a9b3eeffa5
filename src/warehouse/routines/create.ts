/** CREATE FUNCTION and CREATE PROCEDURE, and the procedure that WITH … AS PROCEDURE makes for one call. */

import { SYSTEM_ROLES } from '../../catalog/bootstrap.js';
import { ACCOUNT, type Definition, type Routine, type RoutineParameter } from '../../catalog/objects.js';
import { Compilation } from '../../compiler/binder/compilation.js';
import { bindExpr } from '../../compiler/binder/expressions/expression.js';
import { Scope } from '../../compiler/binder/scope.js';
import { assign } from '../../compiler/values/cast.js';
import { resolveCastType, resolveType } from '../../compiler/values/type-names.js';
import {
  bodyDoesNotCompile,
  duplicateParameter,
  invalidRoutine,
  requiredAfterOptional,
  unknownLanguage,
} from '../../errors/scripting.js';
import { type Span, SqlError, unsupported } from '../../errors/sql-error.js';
import type { CallProcedure, CreateRoutine, RoutineDefinition } from '../../sql/ast/routine.js';
import { parseFunctionBody, parseProcedureBody } from '../../sql/parse.js';
import { createObject, draftObject } from '../ddl/create.js';
import type { Outcome, Run } from '../run.js';
import { findImports } from './handler-imports.js';
import { routineProperties } from './properties.js';
import { checkRoutine } from './runners.js';

/** The id of a routine that is not in the catalog. */
export const UNSTORED = -1;

function sqlLanguage(kind: Routine['kind'], body: string): Routine['language'] {
  if (kind === 'procedure') {
    parseProcedureBody(body);
    return 'scripting';
  }
  try {
    return parseFunctionBody(body).kind === 'block' ? 'scripting' : 'sql';
  } catch (error) {
    throw error instanceof SqlError && error.sqlState !== '0A000' ? bodyDoesNotCompile(error) : error;
  }
}

function languageOf(
  kind: Routine['kind'],
  { language, body = '' }: RoutineDefinition,
  span: Span,
): Routine['language'] {
  switch (language) {
    case 'SQL':
      return sqlLanguage(kind, body);
    case 'PYTHON':
      return 'python';
    case 'JAVASCRIPT':
      return 'javascript';
    case 'JAVA':
    case 'SCALA':
      throw unsupported(`LANGUAGE ${language}`, span);
    default:
      throw unknownLanguage(language, span);
  }
}

function checkParameters({ parameters }: RoutineDefinition, allowsOut: boolean): void {
  for (const [i, { name, out, default: initial }] of parameters.entries()) {
    const earlier = parameters.slice(0, i);
    const refuse = (detail: string) => invalidRoutine(`Argument '${name.name}' ${detail}.`, name.span);
    if (earlier.some((other) => other.name.name === name.name)) throw duplicateParameter(name.name, name.span);
    if (!initial && earlier.some((other) => other.default)) throw requiredAfterOptional(name.name, name.span);
    if (out && !allowsOut) throw refuse('cannot be OUT: only Snowflake Scripting procedures have output arguments');
    if (out && initial) throw refuse('cannot be both OUT and optional');
  }
}

const parametersOf = ({ parameters }: RoutineDefinition, run: Run): Promise<RoutineParameter[]> =>
  run.compile((env) =>
    parameters.map(({ name, type: written, out, default: initial }) => {
      const type = resolveType(written, env);
      if (initial)
        assign(bindExpr(initial.node, Scope.root(new Compilation(env))), type, { env, span: name.span }, name.name);
      return { name: name.name, type, ...(initial && { default: initial.text }), ...(out && { out }) };
    }),
  );

function returnsOf({ returns }: RoutineDefinition, { env }: Run): Routine['returns'] {
  return returns.kind === 'value'
    ? { kind: 'value', type: resolveCastType(returns.type, env), nullable: !returns.notNull }
    : {
        kind: 'table',
        columns: returns.columns.map(({ name, type }) => ({ name: name.name, type: resolveCastType(type, env) })),
      };
}

/** Whether an account administrator is at work, in code that no one else wrote. */
function isTrusted({ frame: { session, trusted }, catalog }: Run): boolean {
  // A task has no user, and its owner may have been given it by anyone.
  const user = trusted && catalog.get(session.userId, 'user');
  return !!user && catalog.rolesOf(session.token?.role ?? user.id).has(SYSTEM_ROLES.ACCOUNTADMIN);
}

async function define(
  kind: Routine['kind'],
  written: RoutineDefinition,
  span: Span,
  run: Run,
): Promise<Definition<Routine>> {
  const language = languageOf(kind, written, span);
  checkParameters(written, kind === 'procedure' && language === 'scripting');
  if (kind === 'function' && written.executeAs) throw invalidRoutine('EXECUTE AS applies only to procedures.', span);
  const properties = await routineProperties(kind, language, written.properties, run);
  return {
    kind,
    language,
    parameters: await parametersOf(written, run),
    returns: returnsOf(written, run),
    body: written.body ?? '',
    strict: written.strict,
    trusted: isTrusted(run),
    executeAs: written.executeAs ?? 'owner',
    properties,
    ...(properties.IMPORTS && { imports: await findImports(properties.IMPORTS, run.env) }),
  };
}

export async function createRoutine(statement: CreateRoutine, run: Run): Promise<Outcome> {
  const { objectKind, secure, aggregate, span } = statement;
  const defined = await define(objectKind, statement, span, run);
  if (aggregate && defined.language !== 'python')
    throw invalidRoutine('An aggregate function must be written in Python.', span);
  const definition = {
    ...defined,
    secure,
    properties: { ...defined.properties, ...(aggregate && { AGGREGATE: true }) },
  };
  await checkRoutine(draftObject(run, statement, definition), run);
  return createObject(run, statement, definition);
}

export async function anonymousRoutine(
  written: NonNullable<CallProcedure['anonymous']>,
  span: Span,
  run: Run,
): Promise<Routine> {
  const { role, schema } = run.resolver;
  const place = { id: UNSTORED, parent: schema?.id ?? ACCOUNT, name: written.name.name, owner: role };
  const definition = await define('procedure', written, span, run);
  const routine: Routine = {
    properties: {},
    ...definition,
    ...place,
    executeAs: 'caller',
    grants: [],
    createdAt: 0,
    alteredAt: 0,
  };
  await checkRoutine(routine, run);
  return routine;
}
