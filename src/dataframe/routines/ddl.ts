/** The CREATE statement of a routine. Its comment carries a digest, by which an unchanged one is known. */

import { createHash } from 'node:crypto';
import { SqlError } from '../../errors/sql-error.js';
import { formatName, quoteIfNeeded, quoteString } from '../../sql/identifiers.js';
import { allRows } from '../output/results.js';
import type { Statements } from '../statements.js';
import { readName, sqlName } from '../syntax.js';
import { bundle } from './bundle/bundle.js';
import type { NameRoutine } from './bundle/closure.js';
import type { Definition } from './definition.js';
import { SQL_TYPES, valueTypeOf } from './value-types.js';

export interface Deployable {
  /** What SHOW lists it under. */
  readonly listing: 'USER FUNCTIONS' | 'PROCEDURES' | 'TASKS';
  readonly parts: readonly string[];
  readonly comment: string;
}

export interface CompiledRoutine extends Deployable {
  /** Its kind, name and argument types. */
  readonly signature: string;
  readonly body: string;
  statement(mode: 'permanent' | 'temporary' | 'temporaryAgain'): string;
}

const CREATE = { permanent: 'OR REPLACE', temporary: 'TEMPORARY', temporaryAgain: 'OR REPLACE TEMPORARY' };

export const markedComment = (comment: string | undefined, ...content: unknown[]): string =>
  `${comment ?? ''} [quinzee ${createHash('sha256').update(JSON.stringify(content)).digest('hex').slice(0, 16)}]`.trim();

function returnsClause({ returns }: Definition['options']): string {
  if (typeof returns === 'string') return `RETURNS ${SQL_TYPES[returns]}`;
  const columns = Object.entries(returns).map(([name, type]) => `${quoteIfNeeded(readName(name))} ${SQL_TYPES[type]}`);
  return `RETURNS TABLE (${columns.join(', ')})`;
}

export async function compileRoutine(
  definition: Definition,
  parts: readonly string[],
  nameRoutine: NameRoutine,
): Promise<CompiledRoutine> {
  const { args = [], secure, executeAs = 'owner', externalAccessIntegrations: integrations = [] } = definition.options;
  const { body, parameters } = await bundle(definition, nameRoutine);
  const isProcedure = definition.kind === 'procedure';
  const types = args.map((type) => SQL_TYPES[valueTypeOf(type)]);
  const object = `${isProcedure ? 'PROCEDURE' : 'FUNCTION'} ${formatName(parts)}`;
  const head = `${secure ? 'SECURE ' : ''}${object}(${types.map((type, i) => `${quoteIfNeeded(parameters[i] ?? '')} ${type}`).join(', ')})`;
  const comment = markedComment(definition.options.comment, { ...definition.options, permanent: undefined }, body);
  const clauses = [
    returnsClause(definition.options),
    'LANGUAGE JAVASCRIPT',
    integrations.length > 0 && `EXTERNAL_ACCESS_INTEGRATIONS = (${integrations.map(sqlName).join(', ')})`,
    `COMMENT = ${quoteString(comment)}`,
    isProcedure && `EXECUTE AS ${executeAs === 'caller' ? 'CALLER' : 'OWNER'}`,
    `AS ${body.includes('$$') ? quoteString(body) : `$$${body}\n$$`}`,
  ].filter(Boolean);
  return {
    listing: isProcedure ? 'PROCEDURES' : 'USER FUNCTIONS',
    parts,
    comment,
    body,
    signature: `${object}(${types.join(', ')})`,
    statement: (mode) =>
      [`CREATE ${CREATE[mode]} ${head}${mode === 'permanent' ? ' COPY GRANTS' : ''}`, ...clauses].join('\n'),
  };
}

/** The row that SHOW gives for the object, if it exists just as it would be created. */
export async function deployedRow({ listing, parts, comment }: Deployable, statements: Statements) {
  const name = parts.at(-1) ?? '';
  const show = `SHOW ${listing} LIKE ${quoteString(name)} IN SCHEMA ${formatName(parts.slice(0, -1))}`;
  // If the schema is missing, creating the object will say so.
  const rows = await statements
    .run(show)
    .then(allRows, (error) => (error instanceof SqlError ? [] : Promise.reject(error)));
  return rows.find((row) => row.name === name && (row.description ?? row.comment) === comment);
}
