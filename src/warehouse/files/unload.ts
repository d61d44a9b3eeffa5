/** COPY INTO a stage. No file reaches the stage until all have been written. */

import { rmSync } from 'node:fs';
import { derivedRelation } from '../../compiler/binder/bound.js';
import { Compilation } from '../../compiler/binder/compilation.js';
import { bindExpr } from '../../compiler/binder/expressions/expression.js';
import { bindQuery } from '../../compiler/binder/queries/query.js';
import { Scope } from '../../compiler/binder/scope.js';
import type { Environment } from '../../compiler/environment.js';
import { formatParameters } from '../../compiler/files/load-values.js';
import { callFunction } from '../../compiler/files/rows.js';
import { bindLocation, writtenOptions } from '../../compiler/files/written.js';
import { type Layout, whole } from '../../compiler/information-schema/layout.js';
import { cast } from '../../compiler/values/cast.js';
import { outward } from '../../compiler/values/temporal/intervals.js';
import { constant, type Typed, typed } from '../../compiler/values/typed.js';
import { EMPTY, quote, sql, stored } from '../../engine/sql.js';
import { filesAtDestination, invalidCopy, singleFileTooLarge, unsupportedUnloadType } from '../../errors/files.js';
import { type Span, unsupported } from '../../errors/sql-error.js';
import { UNLOAD_OPTIONS } from '../../files/copy-options.js';
import { checkPath } from '../../files/folder.js';
import type { Format } from '../../files/format.js';
import { formatFor, type Location, pathWithin } from '../../files/locations.js';
import { defaultsOf, readOptions, type Values } from '../../files/options.js';
import { compressorOf, csvWriter, type Part, textParts } from '../../files/unload-text.js';
import type { CopyIntoLocation } from '../../sql/ast/files.js';
import {
  ARRAY,
  isNumeric,
  isSemiStructured,
  MAX_TEXT_LENGTH,
  textType,
  VARCHAR,
  VARIANT,
} from '../../types/data-type.js';
import type { Outcome, Run } from '../run.js';
import { report } from './listing.js';
import { isUncompressed, parquetParts } from './unload-parquet.js';

type Options = Values<typeof UNLOAD_OPTIONS>;

/** A value as it goes into a file: text, but in Parquet only for a document. */
function unloaded(value: Typed, format: Format, scope: Scope, span: Span): Typed {
  const site = scope.site(span);
  const { kind } = value.type;
  if (kind === 'vector') return unloaded(cast(value, ARRAY, site), format, scope, span);
  if (isSemiStructured(value.type)) return callFunction('TO_JSON', [cast(value, VARIANT, site)], scope, span);
  if (format.TYPE === 'PARQUET') {
    if (kind === 'timestamp_ltz' || kind === 'timestamp_tz') throw unsupportedUnloadType(kind.toUpperCase(), 'PARQUET');
    return value;
  }
  // A FLOAT's usual text has too few digits to give the same number back.
  if (kind === 'float')
    return typed(sql`replace(replace(${stored(value, VARCHAR)}, '-nan', 'nan'), 'nan', 'NaN')`, VARCHAR);
  return cast(value, textType(MAX_TEXT_LENGTH), site);
}

function compileRows({ query, partitionBy, span }: CopyIntoLocation, format: Format, env: Environment) {
  const root = Scope.root(new Compilation(env));
  const { from, columns } = derivedRelation(bindQuery(query, root), root.compilation);
  const types = columns.map(({ value }) => outward(value.type, span));
  if (format.TYPE === 'JSON' && !(types.length === 1 && types.every(isSemiStructured))) {
    throw unsupported('unloading of more than one column or non-json values', span);
  }
  const partition = partitionBy && bindExpr(partitionBy, root.over({ columns }));
  if (partition && partition.type.kind !== 'text')
    throw invalidCopy('PARTITION BY needs an expression of type VARCHAR.', span);
  const scope = Scope.root(root.compilation, {
    ...env,
    parameters: formatParameters(format, env.parameters, 'OUTPUT'),
  });
  return {
    types,
    names: columns.map(({ name }) => name),
    values: [partition ?? constant(null, VARCHAR), ...columns.map(({ value }) => unloaded(value, format, scope, span))],
    clauses: sql`FROM ${from}${partition ? sql` ORDER BY concat(${partition}, ''), ${partition} IS NULL, row_number() OVER ()` : EMPTY}`,
  };
}

async function* partsOf(
  rows: ReturnType<typeof compileRows>,
  format: Format,
  options: Options,
  run: Run,
): AsyncGenerator<Part> {
  const limit = options.SINGLE ? Number.MAX_SAFE_INTEGER : options.MAX_FILE_SIZE;
  if (format.TYPE === 'PARQUET') {
    const names = rows.names.map((name, i) => (options.HEADER ? name : `_COL_${i}`));
    return yield* parquetParts({ ...rows, names, format, limit }, run);
  }
  const path = run.scratchPath();
  const lines = sql`SELECT to_json([${rows.values}]) ${rows.clauses}`;
  const target = sql`${quote(path)} (FORMAT csv, HEADER false, QUOTE '', ESCAPE '')`;
  await run.services.engine.run(sql`COPY (${lines}) TO ${target}`, run.signal);
  const isBare = rows.types.map((type) => isNumeric(type) || type.kind === 'boolean');
  const write = format.TYPE === 'CSV' ? csvWriter(format, isBare) : ([json]: readonly (string | null)[]) => `${json}\n`;
  const header = format.TYPE === 'CSV' && options.HEADER ? csvWriter(format)(rows.names) : '';
  yield* textParts(path, { format, write, header, limit, signal: run.signal }, run.services.files);
}

function extensionOf(format: Format): string {
  if (format.TYPE === 'PARQUET') return isUncompressed(format) ? '.parquet' : '.snappy.parquet';
  const own = format.FILE_EXTENSION.replace(/^\.|^NONE$/i, '');
  const { suffix } = compressorOf(format);
  return own ? `.${own}` : `.${format.TYPE.toLowerCase()}${suffix}`;
}

/** A location that does not end in a slash is the start of the files' names, or the whole name of a single file. */
function namer(location: Location, format: Format, options: Options, isPartitioned: boolean, queryId: string) {
  const stem = /^$|\/$/.test(location.path) ? `${location.path}data` : location.path;
  const extension = extensionOf(format);
  return ({ partition }: Part, index: number): string => {
    if (options.SINGLE) return stem;
    const start = isPartitioned ? pathWithin(location, `${(partition ?? '__NULL__').replace(/\/$/, '')}/data`) : stem;
    return checkPath(
      `${start}${isPartitioned || options.INCLUDE_QUERY_ID ? `_${queryId}` : ''}_0_0_${index}${extension}`,
    );
  };
}

type Placed = Part & { readonly path: string };

const total = (read: (part: Part) => number) =>
  whole((parts: readonly Part[]) => parts.reduce((sum, part) => sum + read(part), 0));

const SUMMARY: Layout<readonly Part[]> = {
  rows_unloaded: total(({ rows }) => rows),
  input_bytes: total(({ inputBytes }) => inputBytes),
  output_bytes: total(({ arrival }) => arrival.size),
};

const DETAIL: Layout<Placed> = {
  FILE_NAME: ({ path }) => path,
  FILE_SIZE: whole(({ arrival }) => arrival.size),
  ROW_COUNT: whole(({ rows }) => rows),
};

export async function copyIntoLocation(statement: CopyIntoLocation, run: Run): Promise<Outcome> {
  const location = bindLocation(statement.location, 'WRITE', run.env);
  const given = readOptions(UNLOAD_OPTIONS, writtenOptions(statement.options, run.env));
  const options = { ...defaultsOf(UNLOAD_OPTIONS), ...given };
  if (options.VALIDATION_MODE) return run.select(statement.query);
  const isPartitioned = statement.partitionBy !== undefined;
  const clash = (['SINGLE', 'OVERWRITE'] as const).find(
    (name) => options[name] && (isPartitioned || options.INCLUDE_QUERY_ID),
  );
  if (clash)
    throw invalidCopy(`${clash} = TRUE cannot be used with ${isPartitioned ? 'PARTITION BY' : 'INCLUDE_QUERY_ID'}.`);
  const format = formatFor(run.resolver, given.FILE_FORMAT, location.holder);
  const nameOf = namer(location, format, options, isPartitioned, run.queryId);
  const rows = await run.compileToConsume((env) => compileRows(statement, format, env));
  const parts: Placed[] = [];
  for await (const part of run.describeOnly ? [] : partsOf(rows, format, options, run)) {
    run.onRelease(() => rmSync(part.arrival.source, { force: true }));
    if (options.SINGLE && part.arrival.size > options.MAX_FILE_SIZE) throw singleFileTooLarge(options.MAX_FILE_SIZE);
    parts.push({ ...part, path: nameOf(part, parts.length) });
  }
  if (!options.OVERWRITE && parts.some(({ path }) => location.folder.find(path)))
    throw filesAtDestination(location.text);
  for (const { path, arrival } of parts) location.folder.add(path, arrival);
  await run.consumeStreams();
  if (!options.DETAILED_OUTPUT) return report('unload', SUMMARY, [parts], run);
  const folderLength = isPartitioned ? pathWithin(location, '').length : location.path.lastIndexOf('/') + 1;
  return report(
    'unload',
    DETAIL,
    parts.map((part) => ({ ...part, path: part.path.slice(folderLength) })),
    run,
  );
}
