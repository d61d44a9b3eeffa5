/** Checks a COPY INTO a table, and works out what it reads and how. */

import type { Table } from '../../catalog/objects.js';
import { Compilation } from '../../compiler/binder/compilation.js';
import { Scope } from '../../compiler/binder/scope.js';
import { namedColumns, targetTable } from '../../compiler/dml/columns.js';
import type { Environment } from '../../compiler/environment.js';
import { formatParameters, loadedValues, type Mapping } from '../../compiler/files/load-values.js';
import { noFileRows, ROW_NUMBER } from '../../compiler/files/rows.js';
import { refuseStar, sourceOptions } from '../../compiler/files/staged-files.js';
import { transformReading } from '../../compiler/files/transform-reading.js';
import { locationText, writtenOptions } from '../../compiler/files/written.js';
import { invalidCopy, oneColumnOnly } from '../../errors/files.js';
import { LOAD_OPTIONS } from '../../files/copy-options.js';
import type { StagedFile } from '../../files/folder.js';
import { REJECTS_KEPT } from '../../files/loads.js';
import { formatFor, heldOptions, type Location, locate } from '../../files/locations.js';
import { defaultsOf, readOptions, type Values } from '../../files/options.js';
import type { Reading } from '../../files/scan.js';
import type { CopyIntoTable, StagedFiles } from '../../sql/ast/files.js';
import type { Query, Select } from '../../sql/ast/query.js';
import { formatName } from '../../sql/identifiers.js';
import { isSemiStructured } from '../../types/data-type.js';

/** How a pipe's load differs from a statement's. */
export interface PipeLoad {
  readonly pipe: number;
  readonly choose?: (file: StagedFile) => boolean;
}

export interface LoadPlan extends Mapping {
  readonly table: Table;
  readonly location: Location;
  readonly options: Values<typeof LOAD_OPTIONS>;
  readonly reading: Reading;
  readonly pipe: PipeLoad | undefined;
}

function transformOf({ body, ctes, orderBy, limit, span }: Query): { select: Select; files: StagedFiles } {
  if (body.kind === 'select' && ctes.length === 0 && orderBy.length === 0 && !limit) {
    const [files, ...others] = body.from;
    const hasClauses = body.distinct || body.where || body.groupBy || body.having || body.qualify || body.hierarchy;
    if (files?.kind === 'stagedFiles' && others.length === 0 && !hasClauses) return { select: body, files };
  }
  throw invalidCopy('COPY statement only supports simple SELECT from stage statements for import.', span);
}

const MATCHERS = {
  NONE: undefined,
  CASE_SENSITIVE: (field: string, column: string): boolean => field === column,
  CASE_INSENSITIVE: (field: string, column: string): boolean => field.toUpperCase() === column.toUpperCase(),
};

function checkCombination({
  format,
  options,
  transform,
  matches,
  columns,
  metadata,
  table,
}: Omit<LoadPlan, 'reading'>): void {
  const parsesHeader = format.TYPE === 'CSV' && format.PARSE_HEADER;
  const [only, ...others] = columns;
  const rules = [
    [transform && options.VALIDATION_MODE, 'VALIDATION_MODE does not support COPY with transform.'],
    [matches && options.VALIDATION_MODE, 'VALIDATION_MODE does not support COPY with MATCH_BY_COLUMN_NAME.'],
    [matches && transform, 'match_by_column_name is not supported with copy transform'],
    [matches && columns !== table.columns, 'match_by_column_name is not supported with a column list'],
    [
      matches && format.TYPE === 'CSV' && !parsesHeader,
      'match_by_column_name option is not supported for file format CSV without PARSE_HEADER = TRUE',
    ],
    [
      !matches && parsesHeader,
      'Invalid file format "PARSE_HEADER" is only allowed for CSV INFER_SCHEMA and MATCH_BY_COLUMN_NAME',
    ],
    [!matches && Object.keys(metadata).length > 0, 'INCLUDE_METADATA is only supported with MATCH_BY_COLUMN_NAME'],
    [
      Object.keys(metadata).some((name) => !columns.some((column) => column.name === name)),
      'INCLUDE_METADATA names a column that the table does not have',
    ],
  ] as const;
  const broken = rules.find(([isBroken]) => isBroken);
  if (broken) throw invalidCopy(broken[1]);
  const takesDocuments = others.length === 0 && only && isSemiStructured(only.type);
  if (format.TYPE !== 'CSV' && !transform && !matches && !takesDocuments) throw oneColumnOnly(format.TYPE);
}

function readingOf(plan: Omit<LoadPlan, 'reading'>, env: Environment): Reading {
  const { transform, matches, columns, table, metadata, options } = plan;
  const faultsKept = options.ON_ERROR === 'ABORT_STATEMENT' ? 0 : REJECTS_KEPT;
  if (transform) return { ...transformReading(transform, columns, plan.format, env), faultsKept };
  const isNumbered = Object.values(metadata).some((name) => String(name).toUpperCase() === ROW_NUMBER);
  const effort = isNumbered ? 'exact' : 'hopeful';
  return {
    by: matches ? 'names' : 'positions',
    columns,
    matches,
    strictFor: table.name,
    effort,
    faultsKept,
    parameters: env.parameters,
  };
}

/** The scope in which a load's values are bound: the format's DATE_FORMAT and the like apply. */
export const loadScope = ({ format }: Pick<LoadPlan, 'format'>, env: Environment): Scope =>
  Scope.root(new Compilation({ ...env, parameters: formatParameters(format, env.parameters, 'INPUT') }));

export function planLoad(statement: CopyIntoTable, env: Environment, pipe?: PipeLoad): LoadPlan {
  const { source, span } = statement;
  const table = targetTable(statement.table, 'COPY', ['INSERT'], env);
  const { select, files } = source?.kind === 'query' ? transformOf(source) : { select: undefined, files: source };
  const ownStage = `@${formatName(env.resolver.path(table).slice(0, -1))}.%${formatName([table.name])}`;
  const location = locate(env, files ? locationText(files.location, env) : ownStage, 'READ', span);
  const given = {
    ...(files && sourceOptions(files, env)),
    ...readOptions(LOAD_OPTIONS, writtenOptions(statement.options, env)),
  };
  if (given.TRUNCATECOLUMNS !== undefined && given.TRUNCATECOLUMNS === given.ENFORCE_LENGTH) {
    throw invalidCopy("conflicting values for copy option 'TRUNCATECOLUMNS'");
  }
  const held = [table, location.holder].map((holder) => heldOptions(holder, 'COPY_OPTIONS'));
  const options: LoadPlan['options'] = Object.assign(
    defaultsOf(LOAD_OPTIONS),
    pipe && { ON_ERROR: 'SKIP_FILE' },
    ...held,
    given,
  );
  const format = formatFor(env.resolver, given.FILE_FORMAT, location.holder, table);
  const mapping = {
    table,
    location,
    options,
    pipe,
    format,
    span,
    columns: namedColumns(table, statement.columns),
    transform: select && { select, alias: files?.alias },
    matches: MATCHERS[options.MATCH_BY_COLUMN_NAME],
    metadata: options.INCLUDE_METADATA,
    truncates: options.TRUNCATECOLUMNS || !options.ENFORCE_LENGTH,
  };
  checkCombination(mapping);
  if (files) refuseStar(format, select, files);
  const scope = loadScope(mapping, env);
  const plan = { ...mapping, reading: readingOf(mapping, scope.env) };
  // Binding the values reports a faulty transform even when there are no files.
  loadedValues(noFileRows(plan.reading.columns.length, format, location, scope), plan, scope);
  return plan;
}
