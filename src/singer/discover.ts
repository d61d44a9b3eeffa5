/** Describes a database's tables and views as a Singer catalog. */

import type { Session } from '../dataframe/session.js';
import type { Row } from '../dataframe/values/native.js';
import { quoteIdentifier, quoteString } from '../sql/identifiers.js';
import type { CatalogEntry, Schema } from './catalog.js';
import { TapError } from './errors.js';
import { singerName } from './names.js';
import type { Settings } from './settings.js';

export interface Relation {
  /** As the catalog names them. */
  readonly schemaName: string;
  readonly tableName: string;
  /** As Snowflake does. */
  readonly schema: string;
  readonly table: string;
  readonly isView: boolean;
}

export const JSON_SCHEMA = 'https://json-schema.org/draft/2020-12/schema';

export async function listRelations(session: Session): Promise<Relation[]> {
  const rows = await session
    .sql<{ S: string; T: string; KIND: string }>(
      `SELECT table_schema AS s, table_name AS t, table_type AS kind FROM information_schema.tables
       WHERE table_schema <> 'INFORMATION_SCHEMA' ORDER BY 1, 2`,
    )
    .collect();
  const schemas = new Set(rows.map(({ S }) => S));
  const tables = new Map(
    [...schemas].map((schema) => [schema, new Set(rows.filter(({ S }) => S === schema).map(({ T }) => T))]),
  );
  return rows.map(({ S, T, KIND }) => ({
    schemaName: singerName(S, schemas),
    tableName: singerName(T, tables.get(S) ?? new Set()),
    schema: S,
    table: T,
    isView: KIND.endsWith('VIEW'),
  }));
}

function chosen(relations: readonly Relation[], tables: readonly string[] = []): readonly Relation[] {
  if (tables.length === 0) return relations;
  const nameOf = ({ schema, table }: Relation): string => `${schema}.${table}`.toLowerCase();
  const wanted = tables.map((name) => String(name).trim().toLowerCase());
  const missing = wanted.filter((name) => !relations.some((relation) => nameOf(relation) === name));
  if (missing.length > 0)
    throw new TapError(`The role sees no table ${missing.join(' or ')}. Write each of \`tables\` as schema.table.`);
  return relations.filter((relation) => wanted.includes(nameOf(relation)));
}

function propertyOf(column: Row, isKey: boolean, settings: Settings): Schema {
  const number = settings.use_singer_decimal ? { type: 'string', format: 'singer.decimal' } : { type: 'number' };
  const schemas: Record<string, Schema & { type: string }> = {
    NUMBER: number,
    FLOAT: number,
    TEXT: { type: 'string', maxLength: column.LENGTH },
    BOOLEAN: { type: 'boolean' },
    DATE: { type: 'string', format: 'date' },
    TIME: { type: 'string', format: 'time' },
  };
  const { type, ...keywords } = schemas[String(column.TYPE)] ?? { type: 'string' };
  return {
    ...(column.COMMENT ? { description: column.COMMENT } : {}),
    ...keywords,
    type: isKey ? [type] : [type, 'null'],
  };
}

function entryOf(
  { schemaName, tableName, isView }: Relation,
  columns: readonly Row[],
  key: readonly Row[],
  settings: Settings,
): CatalogEntry {
  const siblings = new Set(columns.map(({ NAME }) => String(NAME)));
  const keyNames = key
    .toSorted((a, b) => Number(a.key_sequence) - Number(b.key_sequence))
    .map((row) => singerName(String(row.column_name), siblings));
  const properties = columns.map((column): [string, Schema] => {
    const name = singerName(String(column.NAME), siblings);
    return [name, propertyOf(column, keyNames.includes(name), settings)];
  });
  const names = properties.map(([name]) => name);
  const required = names.filter((name) => keyNames.includes(name));
  const stream = `${schemaName}-${tableName}`;
  const root = {
    inclusion: 'available',
    'table-key-properties': keyNames,
    'forced-replication-method': '',
    'schema-name': schemaName,
  };
  return {
    tap_stream_id: stream,
    table_name: tableName,
    replication_method: '',
    key_properties: keyNames,
    schema: {
      properties: Object.fromEntries(properties),
      type: 'object',
      ...(required.length > 0 && { required }),
      $schema: JSON_SCHEMA,
    },
    is_view: isView,
    stream,
    metadata: [
      ...names.map((name) => ({
        breadcrumb: ['properties', name],
        metadata: { inclusion: keyNames.includes(name) ? 'automatic' : 'available' },
      })),
      { breadcrumb: [], metadata: root },
    ],
  };
}

function groupedBy(rows: readonly Row[], column: string): Map<unknown, Row[]> {
  const groups = new Map<unknown, Row[]>();
  for (const row of rows) groups.get(row[column])?.push(row) ?? groups.set(row[column], [row]);
  return groups;
}

export async function discover(session: Session, settings: Settings): Promise<CatalogEntry[]> {
  const relations = chosen(await listRelations(session), settings.tables);
  const entries: CatalogEntry[] = [];
  for (const schema of new Set(relations.map((relation) => relation.schema))) {
    const query = `SELECT table_name, column_name AS name, data_type AS type, character_maximum_length AS length, comment
      FROM information_schema.columns WHERE table_schema = ${quoteString(schema)} ORDER BY ordinal_position`;
    const columns = groupedBy(await session.sql(query).collect(), 'TABLE_NAME');
    const keys = groupedBy(
      await session.sql(`SHOW PRIMARY KEYS IN SCHEMA ${quoteIdentifier(schema)}`).collect(),
      'table_name',
    );
    for (const relation of relations.filter((one) => one.schema === schema)) {
      entries.push(entryOf(relation, columns.get(relation.table) ?? [], keys.get(relation.table) ?? [], settings));
    }
  }
  return entries;
}
