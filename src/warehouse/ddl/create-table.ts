/** CREATE TABLE with a column list, LIKE or AS, and CREATE OR ALTER TABLE. */

import type { Change } from '../../catalog/change.js';
import type { CatalogObject, Table, TableColumn } from '../../catalog/objects.js';
import { compileQuery } from '../../compiler/binder/queries/query.js';
import { storable } from '../../compiler/dml/columns.js';
import { requireObject } from '../../compiler/object-reference.js';
import type { Site } from '../../compiler/values/typed.js';
import { typed } from '../../compiler/values/typed.js';
import { type Sql, sql } from '../../engine/sql.js';
import { invalidColumnList, invalidOperation } from '../../errors/ddl.js';
import { at, unsupported } from '../../errors/sql-error.js';
import type { CreateTable } from '../../sql/ast/ddl.js';
import type { ObjectName } from '../../sql/ast/expression.js';
import type { ColumnDefinition } from '../../sql/ast/table.js';
import { templateColumns } from '../files/template.js';
import { Protection } from '../policies/attach.js';
import type { Outcome, Run } from '../run.js';
import { moveOffsets } from '../transactions/offsets.js';
import { addColumn, columnSite, dropColumn, redefineColumn } from './alter-columns.js';
import {
  type ColumnSite,
  checkClusteringKey,
  checkDistinct,
  checkQueryColumns,
  defineColumn,
  storableType,
} from './columns.js';
import { declareConstraints } from './constraints.js';
import { Copier } from './copier.js';
import { type Add, containerFor, create, isTransient } from './create.js';
import { fieldsFor, readSettings, type Settings } from './properties.js';

type CompiledQuery = ReturnType<typeof compileQuery>;

/** The declared columns, where those of a primary key are NOT NULL. */
function declaredColumns({ columns, constraints }: CreateTable): ColumnDefinition[] {
  const key = constraints.find(({ type }) => type === 'primaryKey')?.columns.map(({ name }) => name) ?? [];
  return columns.map((column) => (key.includes(column.name.name) ? { ...column, notNull: true } : column));
}

function columnsOf(statement: CreateTable, site: ColumnSite, query: CompiledQuery | undefined): TableColumn[] {
  const inferred = query?.columns.map(({ name, type }) => ({ name, type: storableType(type) })) ?? [];
  if (!statement.columns.length) return inferred.map((column, i) => ({ id: i + 1, ...column, nullable: true }));
  return declaredColumns(statement).map((column, i) => defineColumn(site, i + 1, column, inferred[i]?.type));
}

/** A SELECT of the query's rows as the table stores them. */
export function storedRows(table: Table, query: CompiledQuery, site: Site): Sql {
  const values = query.columns.map(({ id, type }, i) => storable(typed(id, type), table, at(table.columns, i), site));
  return sql`SELECT ${values} FROM (${query.sql})`;
}

function createLike(statement: CreateTable, name: ObjectName, settings: Settings, run: Run): Promise<Outcome> {
  const build = (add: Add, change: Change, container: CatalogObject): void => {
    const reference = { objectKind: 'table', name, span: name.span } as const;
    const source = requireObject(reference, run.env, { action: 'CREATE TABLE', anyRelation: true });
    run.resolver.rights.require(source);
    if (source.kind === 'stream') throw unsupported('CREATE TABLE … LIKE a stream', name.span);
    const fields = {
      ...fieldsFor({ CLUSTER_BY: source.properties.CLUSTER_BY, ...settings }),
      transient: isTransient(statement, container),
    };
    if (source.kind === 'view') {
      const columns = source.columns.map((column, i) => ({ ...column, id: i + 1 }));
      const table = add(
        { kind: 'table', columns, lastColumnId: columns.length, constraints: [], ...fields },
        { source },
      );
      new Protection(change, run, table).declare(statement);
      return;
    }
    const identities = run.catalog.contents(source.id);
    const copier = new Copier(change, [source, ...identities]);
    const table = add(
      { ...copier.definition(source), ...fields, policies: undefined, dynamic: undefined },
      { id: copier.id(source.id), source },
    );
    new Protection(change, run, table as Table).declare(statement);
    for (const sequence of identities) copier.child(sequence);
  };
  return create(run, statement, { kind: 'table' }, { build });
}

/** Brings an existing table to the definition. Columns are matched by name, and new ones must come last. */
function alterToMatch(statement: CreateTable, settings: Settings, run: Run, existing: Table, change: Change): void {
  if (statement.query) throw unsupported('CREATE OR ALTER TABLE … AS', statement.span);
  if (statement.rowAccess || statement.columns.some(({ masking }) => masking)) {
    throw unsupported('policies in CREATE OR ALTER TABLE', statement.span);
  }
  let table = change.alter(existing, { ...fieldsFor(settings), constraints: [] });
  const declared = declaredColumns(statement);
  for (const definition of declared) {
    const column = table.columns.find(({ name }) => name === definition.name.name);
    const site = columnSite(change, run, table);
    table = column ? redefineColumn(site, table, column, definition) : addColumn(site, table, definition);
  }
  for (const column of existing.columns) {
    if (!declared.some(({ name }) => name.name === column.name)) table = dropColumn(change, table, column);
  }
  if (table.columns.some(({ name }, i) => name !== declared[i]?.name.name)) {
    throw invalidOperation('Columns cannot be reordered, and can be added only at the end.', statement.span);
  }
  declareConstraints(change, run, table, statement.constraints);
}

export async function createTable(statement: CreateTable, run: Run): Promise<Outcome> {
  const { template, ...rest } = statement;
  if (template) return createTable({ ...rest, columns: await templateColumns(template, run) }, run);
  const { query: source, span } = statement;
  const settings = await readSettings('table', statement.properties, run);
  if (statement.like) return createLike(statement, statement.like, settings, run);
  containerFor(run, statement, { kind: 'table' });
  const query = source && (await run.compileToConsume((env) => compileQuery(source, env)));
  if (source && query) checkQueryColumns(source, query.columns, statement.columns);
  else if (!statement.columns.length) throw invalidColumnList(span);
  checkDistinct(
    statement.columns.map(({ name }) => name.name),
    span,
  );

  const build = (add: Add, change: Change, container: CatalogObject): void => {
    const id = run.catalog.allocateId();
    const collation = settings.DEFAULT_DDL_COLLATION ?? run.catalog.inherited(container, 'DEFAULT_DDL_COLLATION');
    const columns = columnsOf(statement, { run, change, table: id, collation: collation?.toString() }, query);
    const fields = { ...fieldsFor(settings), transient: isTransient(statement, container) };
    const table = add({ kind: 'table', columns, lastColumnId: columns.length, constraints: [], ...fields }, { id });
    declareConstraints(change, run, table, statement.constraints);
    checkClusteringKey(table, run);
    new Protection(change, run, table).declare(statement);
    if (query) change.run(run.fill(table, storedRows(table, query, { env: run.env, span })));
    moveOffsets(change, run.streamsRead.values());
  };
  const alter = (existing: CatalogObject, change: Change): void =>
    alterToMatch(statement, settings, run, existing as Table, change);
  return create(run, statement, { kind: 'table' }, { build, alter });
}
