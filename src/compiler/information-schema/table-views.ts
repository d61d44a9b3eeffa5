/** The views of INFORMATION_SCHEMA about tables, views, their columns and their keys. */

import type { CatalogObject, View } from '../../catalog/objects.js';
import { isDynamic } from '../../catalog/pipelines.js';
import { baseTypeName, type DataType, maxTextBytes } from '../../types/data-type.js';
import type { Environment } from '../environment.js';
import {
  altered,
  bytesOf,
  type ColumnItem,
  clusteringKey,
  columnItems,
  commentOf,
  created,
  databaseOf,
  defaultOf,
  identityOf,
  isReclustered,
  isTable,
  type KeyItem,
  keyItems,
  nameOf,
  ownerOf,
  type Relation,
  referencedKey,
  retentionOf,
  rowCountOf,
  schemaOf,
  showsDefinition,
} from './facts.js';
import { instant, type Layout, NO_NUMBER, nulls, through, whole, yesNo } from './layout.js';
import { countRows } from './statistics.js';
import { type Survey, type SystemView, systemView } from './view.js';

const PLACE: Layout<CatalogObject> = { TABLE_CATALOG: databaseOf, TABLE_SCHEMA: schemaOf, TABLE_NAME: nameOf };

/** The columns that measure a type, wherever one is listed. */
export const TYPE_SIZES: Layout<DataType | undefined> = {
  CHARACTER_MAXIMUM_LENGTH: whole((type) => (type?.kind === 'text' ? type.length : null)),
  CHARACTER_OCTET_LENGTH: whole((type) => (type?.kind === 'text' ? maxTextBytes(type.length) : null)),
  NUMERIC_PRECISION: whole((type) => (type?.kind === 'number' ? type.precision : null)),
  NUMERIC_PRECISION_RADIX: whole((type) => (type?.kind === 'number' ? 10 : null)),
  NUMERIC_SCALE: whole((type) => (type?.kind === 'number' ? type.scale : null)),
};

function tableType(relation: Relation): string {
  if (relation.kind === 'view') return relation.materialized ? 'MATERIALIZED VIEW' : 'VIEW';
  return relation.session === undefined ? 'BASE TABLE' : 'TEMPORARY TABLE';
}

function countedRelations({ env, relations }: Survey): Relation[] {
  const all = relations();
  countRows(env, all.filter(isTable));
  return all;
}

const TABLES = systemView('The tables defined in this database', countedRelations, {
  ...PLACE,
  TABLE_OWNER: ownerOf,
  TABLE_TYPE: tableType,
  IS_TRANSIENT: (item) => (isTable(item) ? yesNo(item.transient) : null),
  CLUSTERING_KEY: clusteringKey,
  ROW_COUNT: whole(rowCountOf),
  BYTES: whole(bytesOf),
  RETENTION_TIME: whole((item, env) => (isTable(item) ? retentionOf(item, env) : null)),
  ...nulls(`SELF_REFERENCING_COLUMN_NAME REFERENCE_GENERATION USER_DEFINED_TYPE_CATALOG USER_DEFINED_TYPE_SCHEMA
    USER_DEFINED_TYPE_NAME`),
  IS_INSERTABLE_INTO: 'YES',
  IS_TYPED: 'YES',
  COMMIT_ACTION: null,
  CREATED: created,
  LAST_ALTERED: instant((item, { resolver }) =>
    Math.max(item.alteredAt, (isTable(item) && resolver.catalog.activity(item.id).changedAt) || 0),
  ),
  LAST_DDL: altered,
  LAST_DDL_BY: null,
  AUTO_CLUSTERING_ON: (item) => yesNo(isReclustered(item)),
  COMMENT: commentOf,
  IS_TEMPORARY: (item) => yesNo(item.session !== undefined),
  IS_ICEBERG: 'NO',
  IS_DYNAMIC: (relation) => yesNo(isDynamic(relation)),
  IS_IMMUTABLE: 'NO',
  IS_HYBRID: 'NO',
});

const plainViews = ({ relations }: Survey): View[] =>
  relations().filter((item): item is View => item.kind === 'view' && !item.materialized);

const VIEWS = systemView('The views defined in this database', plainViews, {
  ...PLACE,
  TABLE_OWNER: ownerOf,
  VIEW_DEFINITION: (view, env) => (showsDefinition(view, env) && view.text) || null,
  CHECK_OPTION: 'NONE',
  IS_UPDATABLE: 'NO',
  INSERTABLE_INTO: 'NO',
  IS_SECURE: (view) => yesNo(view.secure),
  CREATED: created,
  LAST_ALTERED: altered,
  LAST_DDL: altered,
  LAST_DDL_BY: null,
  COMMENT: commentOf,
});

const ifIdentity = (value: string) => (column: ColumnItem, env: Environment) => identityOf(column, env) && value;

const COLUMNS = systemView<ColumnItem>(
  'The columns of tables defined in this database',
  (survey) => survey.relations().flatMap(columnItems),
  {
    ...through(PLACE, (column: ColumnItem) => column.relation),
    COLUMN_NAME: nameOf,
    ORDINAL_POSITION: whole((column) => column.position),
    COLUMN_DEFAULT: defaultOf,
    IS_NULLABLE: (column) => yesNo(column.nullable),
    DATA_TYPE: ({ type }) => (type.kind === 'text' ? 'TEXT' : baseTypeName(type)),
    ...through(TYPE_SIZES, (column: ColumnItem) => column.type),
    DATETIME_PRECISION: whole(({ type }) => (type.kind !== 'number' && 'scale' in type ? type.scale : null)),
    INTERVAL_TYPE: null,
    INTERVAL_PRECISION: NO_NUMBER,
    ...nulls('CHARACTER_SET_CATALOG CHARACTER_SET_SCHEMA CHARACTER_SET_NAME COLLATION_CATALOG COLLATION_SCHEMA'),
    COLLATION_NAME: ({ type }) => (type.kind === 'text' ? type.collation : null),
    ...nulls(
      'DOMAIN_CATALOG DOMAIN_SCHEMA DOMAIN_NAME UDT_CATALOG UDT_SCHEMA UDT_NAME SCOPE_CATALOG SCOPE_SCHEMA SCOPE_NAME',
    ),
    MAXIMUM_CARDINALITY: NO_NUMBER,
    DTD_IDENTIFIER: null,
    IS_SELF_REFERENCING: 'NO',
    IS_IDENTITY: (column, env) => yesNo(identityOf(column, env)),
    IDENTITY_GENERATION: ifIdentity('BY DEFAULT'),
    IDENTITY_START: (column, env) => identityOf(column, env)?.start,
    IDENTITY_INCREMENT: (column, env) => identityOf(column, env)?.increment,
    ...nulls('IDENTITY_MAXIMUM IDENTITY_MINIMUM'),
    IDENTITY_CYCLE: ifIdentity('NO'),
    IDENTITY_ORDERED: (column, env) => identityOf(column, env) && yesNo(identityOf(column, env)?.ordered),
    SCHEMA_EVOLUTION_RECORD: null,
    COMMENT: (column) => column.comment,
    DATA_TYPE_ALIAS: (column) => column.typeAlias,
    EXPRESSION: null,
    KIND: 'COLUMN',
  },
);

const keys = ({ list, env }: Survey): KeyItem[] =>
  list('table').flatMap((table) => keyItems(table, env.resolver.catalog));

const KEY_NAME: Layout<KeyItem> = {
  CONSTRAINT_CATALOG: (key, env) => databaseOf(key.table, env),
  CONSTRAINT_SCHEMA: (key, env) => schemaOf(key.table, env),
  CONSTRAINT_NAME: nameOf,
};

const KEY_NOTES: Layout<KeyItem> = { COMMENT: (key) => key.comment, CREATED: created, LAST_ALTERED: created };

const TABLE_CONSTRAINTS = systemView('Constraints defined on the tables in this database', keys, {
  ...KEY_NAME,
  ...through(PLACE, (key: KeyItem) => key.table),
  CONSTRAINT_TYPE: (key) => key.type,
  IS_DEFERRABLE: 'NO',
  INITIALLY_DEFERRED: 'YES',
  ENFORCED: 'NO',
  ...KEY_NOTES,
  RELY: (key) => yesNo(key.rely),
});

const ofReferenced =
  (read: (key: KeyItem, env: Environment) => string | undefined) => (key: KeyItem, env: Environment) => {
    const referenced = referencedKey(key, env.resolver.catalog);
    return referenced && read(referenced, env);
  };

const REFERENTIAL_CONSTRAINTS = systemView(
  'Referential constraints in this database',
  (survey) => keys(survey).filter((key) => key.references),
  {
    ...KEY_NAME,
    UNIQUE_CONSTRAINT_CATALOG: ofReferenced((key, env) => databaseOf(key.table, env)),
    UNIQUE_CONSTRAINT_SCHEMA: ofReferenced((key, env) => schemaOf(key.table, env)),
    UNIQUE_CONSTRAINT_NAME: ofReferenced(nameOf),
    MATCH_OPTION: 'FULL',
    UPDATE_RULE: 'NO ACTION',
    DELETE_RULE: 'NO ACTION',
    ...KEY_NOTES,
  },
);

export const TABLE_VIEWS: Readonly<Record<string, SystemView>> = {
  COLUMNS,
  REFERENTIAL_CONSTRAINTS,
  TABLE_CONSTRAINTS,
  TABLES,
  VIEWS,
};
