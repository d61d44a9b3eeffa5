/** Binds `FROM @stage`. */

import { joinSql, sql } from '../../engine/sql.js';
import { noColumnsSelected } from '../../errors/binding.js';
import { located } from '../../errors/files.js';
import { at, type SqlError } from '../../errors/sql-error.js';
import { FILE_FORMAT, type Format } from '../../files/format.js';
import { formatFor, type Location, listFiles, storedName } from '../../files/locations.js';
import { type Opened, openFiles } from '../../files/open.js';
import { readOptions, text } from '../../files/options.js';
import type { Reading, Reject } from '../../files/scan.js';
import { countLines, fromBytes } from '../../files/text-file.js';
import type { StagedFiles } from '../../sql/ast/files.js';
import { nodesOf, type Syntax } from '../../sql/walk.js';
import { VARCHAR } from '../../types/data-type.js';
import { type Relation, relationOver } from '../binder/relation.js';
import type { Scope } from '../binder/scope.js';
import type { Environment } from '../environment.js';
import { bindFileRows, fileColumns, noFileRows, ROW_NUMBER } from './rows.js';
import { bindLocation, writtenOptions } from './written.js';

/** Snowflake reads no field past this one. */
const MAX_POSITION = 4096;

export const sourceOptions = ({ options }: StagedFiles, env: Environment) =>
  readOptions({ FILE_FORMAT, PATTERN: text() }, writtenOptions(options, env));

/** What a query needs of CSV files: their fields up to the highest `$n` in it, and perhaps their rows' numbers. */
export function readingFor(reader: Syntax | undefined, { parameters }: Environment): Reading {
  const nodes = reader ? [...nodesOf(reader)] : [];
  const width = nodes.reduce((most, node) => (node.kind === 'position' ? Math.max(most, node.position) : most), 1);
  const isNumbered = nodes.some(
    (node) => node.kind === 'column' && (node.name.kind !== 'name' || node.name.parts.at(-1) === ROW_NUMBER),
  );
  const columns = Array.from({ length: Math.min(width, MAX_POSITION) }, (_, i) => ({
    name: `$${i + 1}`,
    type: VARCHAR,
  }));
  return { by: 'positions', columns, effort: isNumbered ? 'exact' : 'plain', faultsKept: 0, parameters };
}

/** The line and character at which a reject's field starts. A missing field starts where its record ends. */
export function placeOf({ starts, field = 0, source, line, offset }: Reject) {
  if (source === undefined || line === undefined) return {};
  const before = source.slice(0, starts ? starts[field] : 0);
  const character = fromBytes(before.slice(before.lastIndexOf('\n') + 1)).length + 1;
  return { line: line + countLines(before), character, offset: (offset ?? 0) + before.length };
}

export const rejection = (location: Location, { file }: Opened, reject: Reject, column?: string): SqlError =>
  located(
    reject.error,
    { ...placeOf(reject), row: reject.row, file: storedName(location, file.path), column, hint: reject.hint },
    !!column,
  );

export function refuseStar(format: Format, reader: Syntax | undefined, { span }: StagedFiles): void {
  const takesAll =
    reader?.kind === 'select' && reader.from.length === 1 && reader.items.some(({ kind }) => kind === 'star');
  if (format.TYPE === 'CSV' && takesAll) throw noColumnsSelected(span);
}

export function bindStagedFiles(source: StagedFiles, scope: Scope): Relation {
  const { env, compilation } = scope;
  const { reader } = scope.fields;
  const { span } = source;
  const location = bindLocation(source.location, 'READ', env);
  const options = sourceOptions(source, env);
  const format = formatFor(env.resolver, options.FILE_FORMAT, location.holder);
  refuseStar(format, reader, source);
  const reading = readingFor(reader, env);
  const opened = env.prepare(async (bench) => {
    const files = await openFiles(bench.describeOnly ? [] : listFiles(location, options), format, reading, bench);
    const faulty = files.find(({ faults }) => faults > 0);
    if (faulty) throw rejection(location, faulty, at(faulty.rejects, 0));
    return files;
  });
  const groups = bindFileRows(opened, location, scope, span);
  if (groups.length === 0) groups.push(noFileRows(reading.columns.length, format, location, scope));
  const parts = groups.map((rows) => ({ from: rows.from, columns: fileColumns(rows, format, scope, span) }));
  const selects = parts.map(({ from, columns }) => sql`SELECT ${columns.map(({ value }) => value)} FROM ${from}`);
  const shapes = at(parts, 0).columns.map(({ name, hidden, value }) => ({ name, hidden, type: value.type }));
  return relationOver(sql`(${joinSql(selects, ' UNION ALL ')})`, shapes, [], compilation);
}
