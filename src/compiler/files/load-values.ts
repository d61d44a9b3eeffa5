/** The values that COPY stores for a file's row: by position, by name, or through a transform. */

import type { TableColumn } from '../../catalog/objects.js';
import { raise, SLOT, sql } from '../../engine/sql.js';
import { invalidIdentifier } from '../../errors/binding.js';
import { insertWidthMismatch, nullInNotNull } from '../../errors/dml.js';
import { textTooLongForColumn } from '../../errors/files.js';
import { at, fail, type Span } from '../../errors/sql-error.js';
import type { Format } from '../../files/format.js';
import type { Expr } from '../../sql/ast/expression.js';
import { type DataType, DEFAULT_TEXT_LENGTH, isSemiStructured, type TextType, VARCHAR } from '../../types/data-type.js';
import type { SessionParameters } from '../../types/parameters.js';
import { bindExpr } from '../binder/expressions/expression.js';
import { aliased, visibleColumns } from '../binder/relation.js';
import type { Scope } from '../binder/scope.js';
import { canCoerce, cast } from '../values/cast.js';
import { once } from '../values/once.js';
import { constant, NULL, retyped, type Typed, typed } from '../values/typed.js';
import { toVariant } from '../values/variant/index.js';
import { callFunction, type FileRows, fileColumns } from './rows.js';
import { directRead, type Transform } from './transform-reading.js';

/** How a statement pairs a file's contents with its table's columns. */
export interface Mapping {
  readonly format: Format;
  readonly columns: readonly TableColumn[];
  readonly transform?: Transform | undefined;
  readonly matches?: ((field: string, column: string) => boolean) | undefined;
  /** The METADATA$ column for a column of the table, by its name. */
  readonly metadata: Readonly<Record<string, unknown>>;
  readonly truncates: boolean;
  readonly span: Span;
}

/** A format's own DATE_FORMAT and the like take the place of the session's. */
export function formatParameters(
  format: Format,
  session: SessionParameters,
  use: 'INPUT' | 'OUTPUT',
): SessionParameters {
  if (format.TYPE === 'PARQUET') return session;
  const given = Object.entries({
    DATE: format.DATE_FORMAT,
    TIME: format.TIME_FORMAT,
    TIMESTAMP: format.TIMESTAMP_FORMAT,
    BINARY: format.BINARY_FORMAT,
    ...(use === 'OUTPUT' &&
      Object.fromEntries(['NTZ', 'LTZ', 'TZ'].map((zone) => [`TIMESTAMP_${zone}`, format.TIMESTAMP_FORMAT]))),
  }).filter(([, model]) => model.toUpperCase() !== 'AUTO');
  return { ...session, ...Object.fromEntries(given.map(([name, model]) => [`${name}_${use}_FORMAT`, model])) };
}

/** A Parquet column converts as it would from a VARIANT. Where that changes nothing, it goes the short way. */
function asMember(value: Typed, type: DataType, scope: Scope, span: Span): Typed {
  const isDirect =
    canCoerce(value.type, type) && !isSemiStructured(type) && (type.kind !== 'text' || value.type.kind === 'text');
  return isDirect ? value : toVariant(value, scope.site(span));
}

/** TRIM_SPACE and NULL_IF for a Parquet column that is loaded by name. */
function cleaned(value: Typed, { format, span }: Mapping, scope: Scope): Typed {
  if (format.TYPE !== 'PARQUET' || value.type.kind !== 'text') return value;
  const trimmed = format.TRIM_SPACE ? callFunction('TRIM', [value], scope, span) : value;
  return format.NULL_IF.reduce(
    (kept, text) => callFunction('NULLIF', [kept, constant(text, VARCHAR)], scope, span),
    trimmed,
  );
}

function fitted(text: Typed, type: TextType, truncates: boolean): Typed {
  const { length } = type;
  if (length >= DEFAULT_TEXT_LENGTH) return retyped(text, type);
  if (truncates) return typed(sql`substring(${text}, 1, ${length})`, type);
  const refusal = (value: Typed) => raise(textTooLongForColumn(length, SLOT), value);
  return once([text], ([value]) =>
    typed(sql`CASE WHEN length(${value}) > ${length} THEN ${refusal(value)} ELSE ${value} END`, type),
  );
}

function converted(value: Typed, type: DataType, { truncates, span }: Mapping, scope: Scope): Typed {
  const site = scope.site(span);
  if (type.kind === 'text') return fitted(cast(value, VARCHAR, site), type, truncates);
  const isDocument = value.type.kind === 'text' && (isSemiStructured(type) || type.kind === 'vector');
  return cast(isDocument ? callFunction('PARSE_JSON', [value], scope, span) : value, type, site);
}

function storedValue(value: Typed, column: TableColumn, mapping: Mapping, scope: Scope): Typed {
  const result = converted(value, column.type, mapping, scope);
  return column.nullable ? result : typed(sql`coalesce(${result}, ${raise(nullInNotNull())})`, column.type);
}

/** `$1:name` and `$1:name::type` read a field that has that name, without a document being built for each row. */
function columnarItem(expr: Expr, column: TableColumn, rows: FileRows, scope: Scope): Typed | undefined {
  const read = directRead(expr, column, scope.env);
  if (read?.position !== 1 || read.member === undefined) return undefined;
  const field = rows.fields.find(({ name }) => name === read.member);
  const member = asMember(field?.value ?? NULL, read.type, scope, expr.span);
  return read.isCast ? cast(member, read.type, scope.site(expr.span)) : member;
}

function transformed(rows: FileRows, mapping: Mapping, { select, alias }: Transform, root: Scope): Typed[] {
  const { format, columns: targets, span } = mapping;
  const { columns } = aliased({ from: rows.from, columns: fileColumns(rows, format, root, span) }, alias);
  const scope = root.over({ columns });
  const values = select.items.flatMap((item, i) => {
    if (item.kind === 'star') return visibleColumns(columns).map(({ value }) => value);
    const column = rows.fields[0]?.name !== undefined && targets[i];
    return (column && columnarItem(item.expr, column, rows, scope)) || bindExpr(item.expr, scope);
  });
  return values.length === targets.length ? values : fail(insertWidthMismatch(targets.length, values.length, span));
}

/** The position of the field that a column is loaded from, or -1. */
export function fieldFor({ fields }: FileRows, column: TableColumn, { matches, columns, transform }: Mapping): number {
  if (!matches) return transform ? -1 : columns.indexOf(column);
  const exact = fields.findIndex(({ name }) => name === column.name);
  return exact >= 0 ? exact : fields.findIndex(({ name }) => name !== undefined && matches(name, column.name));
}

function named(rows: FileRows, column: TableColumn, mapping: Mapping, scope: Scope): Typed {
  const wanted = mapping.metadata[column.name]?.toString().toUpperCase();
  if (wanted)
    return (rows.metadata.find(({ name }) => name === wanted) ?? fail(invalidIdentifier(wanted, mapping.span))).value;
  const field = rows.fields[fieldFor(rows, column, mapping)];
  if (!field) return NULL;
  if (mapping.format.TYPE === 'CSV') return field.value;
  return asMember(cleaned(field.value, mapping, scope), column.type, scope, mapping.span);
}

/** One value for each of the mapping's columns. */
export function loadedValues(rows: FileRows, mapping: Mapping, scope: Scope): Typed[] {
  const { transform, matches, columns, format, span } = mapping;
  let values: readonly Typed[];
  if (transform) values = transformed(rows, mapping, transform, scope);
  else if (matches) values = columns.map((column) => named(rows, column, mapping, scope));
  else values = fileColumns(rows, format, scope, span).map(({ value }) => value);
  return columns.map((column, i) => storedValue(at(values, i), column, mapping, scope));
}
