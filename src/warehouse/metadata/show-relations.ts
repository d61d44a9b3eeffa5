/** SHOW of tables, views, sequences and columns. */

import type { CatalogObject, Sequence, Table, View } from '../../catalog/objects.js';
import { isDynamic } from '../../catalog/pipelines.js';
import { matchesLike } from '../../common/like.js';
import type { Environment } from '../../compiler/environment.js';
import {
  bytesOf,
  type ColumnItem,
  clusteringKey,
  columnItems,
  databaseOf,
  defaultOf,
  identityOf,
  identityText,
  isReclustered,
  isTable,
  nameOf,
  type Relation,
  retentionOf,
  rowCountOf,
  schemaOf,
  showsDefinition,
} from '../../compiler/information-schema/facts.js';
import { relationsIn } from '../../compiler/information-schema/index.js';
import {
  instant,
  type Layout,
  NO_NUMBER,
  nulls,
  onOff,
  trueFalse,
  whole,
  yn,
} from '../../compiler/information-schema/layout.js';
import { countRows, nextValues } from '../../compiler/information-schema/statistics.js';
import { common, type Listing, listing, type Request, terse } from './listing.js';
import { typeDescriptor } from './type-descriptor.js';

export const relations = ({ within, env }: Request, like?: string): Relation[] =>
  within.kind === 'table' || within.kind === 'view' ? [within] : relationsIn(within, env, matchesLike(like));

const prepare = (items: readonly Relation[], env: Environment): void => countRows(env, items.filter(isTable));

const tableKind = (table: Table): string =>
  table.session !== undefined ? 'TEMPORARY' : table.transient ? 'TRANSIENT' : 'TABLE';

const SIZE: Layout<Relation> = {
  cluster_by: (item) => clusteringKey(item) ?? '',
  rows: whole((item, env) => rowCountOf(item, env) ?? 0),
  bytes: whole((item, env) => bytesOf(item, env) ?? 0),
};

export const RETENTION: Layout<CatalogObject> = { retention_time: (item, env) => String(retentionOf(item, env)) };

const tables = listing<Table>({
  level: 'schema',
  items: ({ env, within, show }) =>
    env.resolver.list('table', within, { includeDropped: show.history, wanted: matchesLike(show.like) }),
  prepare,
  paged: true,
  terse: terse(tableKind),
  layout: {
    ...common('created_on name database_name schema_name'),
    kind: tableKind,
    ...common('comment'),
    ...SIZE,
    ...common('owner'),
    ...RETENTION,
    automatic_clustering: (table) => onOff(isReclustered(table)),
    change_tracking: (table) => onOff(table.properties.CHANGE_TRACKING),
    search_optimization: 'OFF',
    search_optimization_progress: NO_NUMBER,
    search_optimization_bytes: NO_NUMBER,
    is_external: 'N',
    enable_schema_evolution: (table) => yn(table.properties.ENABLE_SCHEMA_EVOLUTION),
    ...common('owner_role_type'),
    is_event: 'N',
    is_hybrid: 'N',
    is_iceberg: 'N',
    is_dynamic: (item) => yn(isDynamic(item)),
    is_immutable: 'N',
    is_interactive: 'N',
    row_timestamp: 'OFF',
    error_logging: 'OFF',
  },
});

const objectKind = ({ kind }: Relation): string => kind.toUpperCase();

const objects = listing<Relation>({
  level: 'schema',
  items: (request) => relations(request, request.show.like),
  prepare,
  paged: true,
  terse: terse(objectKind),
  layout: {
    ...common('created_on name database_name schema_name'),
    kind: objectKind,
    ...common('comment'),
    ...SIZE,
    ...common('owner'),
    ...RETENTION,
    ...common('owner_role_type'),
    is_hybrid: 'N',
    is_dynamic: (item) => yn(isDynamic(item)),
    is_iceberg: 'N',
    is_interactive: 'N',
  },
});

const viewsIn = (request: Request): View[] =>
  relations(request, request.show.like).filter((item) => item.kind === 'view');

const DEFINITION: Layout<View> = {
  text: (view, env) => (showsDefinition(view, env) ? view.text : ''),
  is_secure: (view) => trueFalse(view.secure),
};

const views = listing<View>({
  level: 'schema',
  items: viewsIn,
  paged: true,
  terse: terse((view) => (view.materialized ? 'MATERIALIZED_VIEW' : 'VIEW')),
  layout: {
    ...common('created_on name'),
    reserved: '',
    ...common('database_name schema_name owner comment'),
    ...DEFINITION,
    is_materialized: (view) => trueFalse(view.materialized),
    ...common('owner_role_type'),
    change_tracking: (view) => onOff(view.properties.CHANGE_TRACKING),
  },
});

const materializedViews = listing<View>({
  level: 'schema',
  items: (request) => viewsIn(request).filter((view) => view.materialized),
  layout: {
    ...common('created_on name'),
    reserved: '',
    ...common('database_name schema_name'),
    cluster_by: (view) => clusteringKey(view) ?? '',
    rows: NO_NUMBER,
    bytes: NO_NUMBER,
    ...nulls('source_database_name source_schema_name source_table_name'),
    refreshed_on: instant(() => null),
    compacted_on: instant(() => null),
    ...common('owner'),
    invalid: 'false',
    invalid_reason: null,
    behind_by: '0s',
    ...common('comment'),
    ...DEFINITION,
    automatic_clustering: (view) => onOff(isReclustered(view)),
    ...common('owner_role_type'),
  },
});

type Positioned = Sequence & { readonly next: bigint | undefined };

export function positioned(items: readonly Sequence[], env: Environment): Positioned[] {
  const next = nextValues(env, items);
  return items.map((sequence) => ({ ...sequence, next: next.get(sequence.id) }));
}

export const SEQUENCE: Layout<Positioned> = {
  ...common('name database_name schema_name'),
  next_value: whole((sequence) => sequence.next),
  interval: whole((sequence) => BigInt(sequence.increment)),
  ...common('created_on owner comment owner_role_type'),
  ordered: (sequence) => yn(sequence.ordered),
};

const columns = listing<ColumnItem>({
  level: 'table',
  items: (request) => relations(request).flatMap(columnItems),
  layout: {
    table_name: (column) => column.relation.name,
    schema_name: (column, env) => schemaOf(column.relation, env),
    column_name: nameOf,
    data_type: (column) => JSON.stringify(typeDescriptor(column.type, column.nullable)),
    'null?': (column) => (column.nullable ? 'true' : 'NOT_NULL'),
    default: (column, env) => defaultOf(column, env) ?? '',
    kind: 'COLUMN',
    expression: '',
    comment: (column) => column.comment ?? '',
    database_name: (column, env) => databaseOf(column.relation, env),
    autoincrement(column, env) {
      const identity = identityOf(column, env);
      return identity ? `IDENTITY ${identityText(identity)}` : '';
    },
    ...nulls('schema_evolution_record write_default'),
  },
});

export const RELATION_LISTINGS: Readonly<Record<string, Listing>> = {
  tables,
  objects,
  views,
  'materialized views': materializedViews,
  sequences: listing({
    level: 'schema',
    items: ({ env, within }) => positioned(env.resolver.list('sequence', within), env),
    layout: SEQUENCE,
  }),
  columns,
};
