/** Writes the TypeScript declarations that type `session.table(name)`. */

import { formatName } from '../sql/identifiers.js';
import { DataFrameError } from './errors.js';
import type { Session } from './session.js';
import { readParts } from './syntax.js';

interface ColumnFacts {
  readonly TABLE_NAME: string;
  readonly COLUMN_NAME: string;
  readonly DATA_TYPE: string;
  readonly NUMERIC_PRECISION: number | null;
  readonly NUMERIC_SCALE: number | null;
  readonly IS_NULLABLE: string;
}

/** A double holds every decimal of this many digits. */
const EXACT_DIGITS = 15;

const TYPES: readonly (readonly [RegExp, string])[] = [
  [/^FLOAT/, 'number'],
  [/^(DATE|TIMESTAMP)/, 'Date'],
  [/^(TEXT|TIME)/, 'string'],
  [/^BOOLEAN/, 'boolean'],
  [/^BINARY/, 'Uint8Array'],
  [/^(ARRAY|VECTOR)/, 'quinzee.Native[]'],
  [/^(OBJECT|MAP)/, 'quinzee.Row'],
];

function valueType({ DATA_TYPE, NUMERIC_PRECISION, NUMERIC_SCALE }: ColumnFacts): string {
  if (DATA_TYPE !== 'NUMBER') return TYPES.find(([pattern]) => pattern.test(DATA_TYPE))?.[1] ?? 'quinzee.Native';
  if ((NUMERIC_PRECISION ?? 0) <= EXACT_DIGITS) return 'number';
  return NUMERIC_SCALE ? 'number | string' : 'number | bigint';
}

const key = (name: string): string => (/^[A-Za-z_]\w*$/.test(name) ? name : JSON.stringify(name));

async function declareSchema(
  session: Session,
  [database, schema]: readonly [string, string],
  isCurrent: boolean,
): Promise<string[]> {
  const columns = await session
    .sql<ColumnFacts>(
      `SELECT table_name, column_name, data_type, numeric_precision, numeric_scale, is_nullable
       FROM ${formatName([database])}.information_schema.columns WHERE table_schema = ? ORDER BY table_name, ordinal_position`,
      [schema],
    )
    .collect();
  if (columns.length === 0)
    throw new DataFrameError(`There are no tables or views in ${formatName([database, schema])}.`);
  const members = new Map<string, string[]>();
  for (const column of columns) {
    const member = `      ${key(column.COLUMN_NAME)}: ${valueType(column)}${column.IS_NULLABLE === 'YES' ? ' | null' : ''};`;
    members.set(column.TABLE_NAME, [...(members.get(column.TABLE_NAME) ?? []), member]);
  }
  return [...members].flatMap(([table, lines]) => {
    const whole = JSON.stringify(formatName([database, schema, table]));
    const shorter = [[schema, table], ...(isCurrent ? [[table]] : [])];
    return [
      `    ${whole}: {`,
      ...lines,
      '    };',
      ...shorter.map((parts) => `    ${key(formatName(parts))}: Tables[${whole}];`),
    ];
  });
}

/** With no schemas named, the current one is declared. */
export async function tableTypes(session: Session, schemas: readonly string[]): Promise<string> {
  const current = await session
    .sql<Record<string, string>>('SELECT CURRENT_DATABASE() AS d, CURRENT_SCHEMA() AS s')
    .first();
  const lines: string[] = [];
  for (const parts of schemas.length > 0 ? schemas.map(readParts) : [[]]) {
    const [database, schema] = [parts.at(-2) ?? current?.D, parts.at(-1) ?? current?.S];
    if (!database || !schema)
      throw new DataFrameError('The session has no current schema. Name one as DATABASE.SCHEMA.');
    lines.push(...(await declareSchema(session, [database, schema], database === current?.D && schema === current.S)));
  }
  const header = ['// Written by `quinzee types`.', "import type * as quinzee from 'quinzee';", ''];
  return [...header, "declare module 'quinzee' {", '  interface Tables {', ...lines, '  }', '}', ''].join('\n');
}
