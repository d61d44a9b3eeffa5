/**
 * Replays a golden script and returns it with fresh results. A statement starts with `> ` and continues on lines
 * indented by two spaces; `#` starts a comment; `@name` switches to that session. Every other line is a result.
 */

import type { Connection, Result } from '../../src/connection/connection.js';
import { eachRow } from '../../src/connection/rows.js';
import { SqlError } from '../../src/errors/sql-error.js';
import { servingProcedures } from '../../src/server/procedure-protocol.js';
import { type DataType, DEFAULT_TEXT_LENGTH, MAX_TEXT_LENGTH, typeName } from '../../src/types/data-type.js';
import { formatValue } from '../../src/types/format.js';
import { Instance } from '../../src/warehouse/instance.js';

/** Statements whose success needs no record. */
const QUIET = new Set(['ddl', 'use', 'session', 'transaction']);

const EXACT_FORMATS = {
  JSON_INDENT: 0,
  TIME_OUTPUT_FORMAT: 'HH24:MI:SS.FF9',
  TIMESTAMP_NTZ_OUTPUT_FORMAT: 'YYYY-MM-DD HH24:MI:SS.FF9',
  TIMESTAMP_OUTPUT_FORMAT: 'YYYY-MM-DD HH24:MI:SS.FF9 TZHTZM',
};

const shortName = (type: DataType) =>
  type.kind === 'text' && [DEFAULT_TEXT_LENGTH, MAX_TEXT_LENGTH].includes(type.length) ? 'VARCHAR' : typeName(type);

/** Keeps a result on one line that cannot be mistaken for input or lose its outer spaces. */
function cell(text: string) {
  const line = text.replaceAll('\n', '\\n').replaceAll('\r', '\\r').replaceAll('\0', '\\0');
  return /^$|^[\s>#@]|\s$|^NULL$/.test(line) ? `'${line}'` : line;
}

function renderResult({ statementType, columns, rows, parameters }: Result) {
  if (QUIET.has(statementType)) return [];
  const formats = { ...parameters, ...EXACT_FORMATS };
  const show = (value, i) => {
    if (value === null) return 'NULL';
    const { type } = columns[i];
    const text = formatValue(value, type, formats);
    return cell(type.kind.startsWith('time') ? text.replace(/\.?0*( [+-]\d{4}| Z|)$/, '$1') : text);
  };
  return [
    columns.map(({ name, type }) => `${cell(name)} ${shortName(type)}`).join(' | '),
    ...[...eachRow(rows)].map((row) => row.map(show).join(' | ')),
  ];
}

async function run(connection: Connection, statement: string) {
  try {
    return renderResult(await connection.execute(statement));
  } catch (error) {
    if (!(error instanceof SqlError)) throw new Error(`Not a Snowflake error: ${statement}`, { cause: error });
    const place = error.span ? ` at ${error.span.line}:${error.span.column}` : '';
    const detail = error.message.replace(/^SQL compilation error:( error line \d+ at position \d+)?\s/, '');
    return [`error ${error.code} (${error.sqlState})${place}: ${cell(detail)}`];
  }
}

export async function replay(script: string) {
  const instance = servingProcedures(await Instance.open());
  const sessions = new Map<string, Connection>();
  const output: string[] = [];
  let current = 'main';
  try {
    for (const [block] of script.matchAll(/^> .*(?:\n {2}.*)*|^[#@].*|^(?=\n)/gm)) {
      output.push(block);
      if (block.startsWith('@')) current = block.slice(1);
      if (!block.startsWith('> ')) continue;
      if (!sessions.has(current)) sessions.set(current, instance.connect({ localFiles: true }));
      output.push(...(await run(sessions.get(current) as Connection, block.replace(/^.{2}/gm, ''))));
    }
  } finally {
    await instance.close();
  }
  return `${output.join('\n')}\n`;
}
