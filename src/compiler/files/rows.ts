/** The rows of opened files as relations, with their fields and their METADATA$ columns. */

import { quote, type Sql, sql } from '../../engine/sql.js';
import type { Span } from '../../errors/sql-error.js';
import type { Format } from '../../files/format.js';
import { type Location, storedName } from '../../files/locations.js';
import type { Opened } from '../../files/open.js';
import { readerColumn, type Scan, type ScanField } from '../../files/scan.js';
import { type DataType, numberType, TIMESTAMP_LTZ, timestampType, VARCHAR, VARIANT } from '../../types/data-type.js';
import type { Value } from '../../types/value.js';
import { callSite } from '../binder/calls/calls.js';
import { type Column, columnValue } from '../binder/relation.js';
import type { Scope } from '../binder/scope.js';
import { storeOrdinaryJson } from '../functions/semi-structured/parsing.js';
import { constant, retyped, type Typed, textConstant, typed } from '../values/typed.js';

export const ROW_NUMBER = 'METADATA$FILE_ROW_NUMBER';

/** The type of the numbers of files and rows. */
const ORDINAL = numberType(18);

export interface FileField {
  readonly name: string | undefined;
  readonly value: Typed;
}

/** Files that are read together. */
export interface FileRows {
  readonly files: readonly Opened[];
  readonly from: Sql;
  /** The columns of `from`: the file's place in `files`, the row's number in the file, then the fields as read. */
  readonly stored: readonly [file: Typed, row: Typed, ...Typed[]];
  /** The row's number as a BIGINT, which spares two casts. It is NULL if the reader cannot tell. */
  readonly rowNumber: Sql;
  readonly fields: readonly FileField[];
  readonly metadata: readonly Column[];
}

export const callFunction = (name: string, args: readonly Typed[], scope: Scope, span: Span): Typed =>
  callSite(name, scope, span).call(name, ...args);

function metadataColumns(
  { files, stored: [index, row] }: Pick<FileRows, 'files' | 'stored'>,
  location: Location,
  scope: Scope,
): Column[] {
  const perFile = (type: DataType, read: (opened: Opened) => Value): Typed =>
    typed(sql`[${files.map((opened) => constant(read(opened), type))}][${index}::BIGINT + 1]`, type, false);
  const values = {
    METADATA$FILENAME: perFile(VARCHAR, ({ file }) => storedName(location, file.path)),
    [ROW_NUMBER]: row,
    METADATA$FILE_CONTENT_KEY: perFile(VARCHAR, ({ file }) => file.md5),
    METADATA$FILE_LAST_MODIFIED: perFile(timestampType('timestamp_ntz', 3), ({ file }) => ({
      nanos: BigInt(Math.floor(file.modifiedAt / 1000)) * 1_000_000_000n,
      offset: 0,
    })),
    METADATA$START_SCAN_TIME: constant({ nanos: scope.env.session.now, offset: 0 }, TIMESTAMP_LTZ),
  };
  return Object.entries(values).map(([name, value]) => ({ name, value, qualifier: [], hidden: true }));
}

function parsed({ json }: ScanField, value: Typed, scope: Scope, span: Span): Typed {
  if (json === 'ordinary') return storeOrdinaryJson(value);
  return json ? callFunction('PARSE_JSON', [value], scope, span) : value;
}

function rowsOfScan(scan: Scan, files: readonly Opened[], location: Location, scope: Scope, span: Span): FileRows {
  const { compilation } = scope;
  const column = (type: DataType): Typed => columnValue(compilation.column(), type);
  const read = scan.fields.map((field) => ({ field, value: column(field.type) }));
  const stored = [column(ORDINAL), column(ORDINAL), ...read.map(({ value }) => value)] as const;
  const paths = files.map(({ source }) => quote(source?.path ?? ''));
  const names = Array.from({ length: scan.width }, (_, i) => readerColumn(i));
  const reader = sql`${scan.reader}([${paths}], hive_partitioning = false, ${scan.options}) AS ${compilation.alias()}(${names})`;
  const ordinals = [sql`file_index`, scan.rowNumber ?? sql`NULL`].map((value) => sql`CAST(${value} AS DECIMAL(18,0))`);
  const rowNumber = compilation.column();
  const items = [...ordinals, ...scan.fields, scan.rowNumber ?? sql`NULL`];
  const from = sql`(SELECT ${items} FROM ${reader}) AS ${compilation.alias()}(${stored}, ${rowNumber})`;
  const fields = read.map(({ field, value }) => ({
    name: field.name,
    value: parsed(field, value, scope, span),
  }));
  return { files, from, stored, rowNumber, fields, metadata: metadataColumns({ files, stored }, location, scope) };
}

/** Groups neighbouring files that are read alike, so that rows keep the order of their files. */
export function bindFileRows(opened: readonly Opened[], location: Location, scope: Scope, span: Span): FileRows[] {
  const groups: { scan: Scan; key: string; files: Opened[] }[] = [];
  for (const file of opened) {
    if (!file.source) continue;
    const { scan } = file.source;
    const key = JSON.stringify(scan);
    const last = groups.at(-1);
    if (last?.key === key) last.files.push(file);
    else groups.push({ scan, key, files: [file] });
  }
  return groups.map(({ scan, files }) => rowsOfScan(scan, files, location, scope, span));
}

/** Stands in for files while a statement is only checked, or when there are none. It has no rows. */
export function noFileRows(width: number, format: Format, location: Location, scope: Scope): FileRows {
  const types = format.TYPE === 'CSV' ? Array.from({ length: width }, () => VARCHAR) : [VARIANT];
  const column = (type: DataType): Typed => columnValue(scope.compilation.column(), type);
  const stored = [column(ORDINAL), column(ORDINAL), ...types.map(column)] as const;
  const nulls = stored.map(({ type }) => constant(null, type));
  const from = sql`(SELECT ${nulls} WHERE false) AS ${scope.compilation.alias()}(${stored})`;
  const fields = stored.slice(2).map((value) => ({ name: undefined, value }));
  const metadata = metadataColumns({ files: [], stored }, location, scope).map((each) => ({
    ...each,
    value: constant(null, each.value.type),
  }));
  return { files: [], from, stored, rowNumber: sql`NULL`, fields, metadata };
}

/** A Parquet row as one document. */
function documentOf({ fields }: FileRows, keepsNulls: boolean, scope: Scope, span: Span): Typed {
  const members = fields.flatMap(({ name = '', value }) => [textConstant(name), value]);
  return retyped(
    callFunction(keepsNulls ? 'OBJECT_CONSTRUCT_KEEP_NULL' : 'OBJECT_CONSTRUCT', members, scope, span),
    VARIANT,
  );
}

/** `$1`, `$2` and so on, then the metadata. A document is `$1`. */
export function fileColumns(rows: FileRows, format: Format, scope: Scope, span: Span): Column[] {
  const isColumnar = format.TYPE === 'PARQUET' && rows.files.length > 0;
  const values = isColumnar
    ? [documentOf(rows, format.USE_VECTORIZED_SCANNER, scope, span)]
    : rows.fields.map(({ value }) => value);
  return [...values.map((value, i) => ({ name: `$${i + 1}`, value, qualifier: [] })), ...rows.metadata];
}
