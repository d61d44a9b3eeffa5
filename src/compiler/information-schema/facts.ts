/** How SHOW, DESCRIBE, GET_DDL and INFORMATION_SCHEMA put the facts about an object into words. */

import type { Catalog } from '../../catalog/catalog.js';
import {
  ACCOUNT,
  type CatalogObject,
  type Constraint,
  isRoutine,
  type Routine,
  type Sequence,
  type Table,
  type TableColumn,
  textProperty,
  type View,
} from '../../catalog/objects.js';
import { formatName, quoteIfNeeded, quoteString } from '../../sql/identifiers.js';
import { baseTypeName, type DataType, type Field, typeName } from '../../types/data-type.js';
import type { Environment } from '../environment.js';
import { instant } from './layout.js';

export type Relation = Table | View;

/** A column of a table or view; a view's has only a name, a type and a comment. */
export interface ColumnItem extends Omit<TableColumn, 'id'> {
  readonly relation: Relation;
  readonly id?: number;
  readonly position: number;
}

export interface KeyItem extends Constraint {
  readonly table: Table;
}

export const nameOf = ({ name }: { readonly name: string }): string => name;

const containerName =
  (kind: 'database' | 'schema') =>
  (object: CatalogObject, { resolver: { catalog } }: Environment): string | undefined => {
    let level = catalog.record(object.parent);
    while (level && level.kind !== kind) level = catalog.record(level.parent);
    return level?.name;
  };

export const databaseOf = containerName('database');
export const schemaOf = containerName('schema');

export const roleName = (id: number, { resolver }: Environment): string | undefined =>
  id === ACCOUNT ? undefined : resolver.catalog.record(id)?.name;

export function roleType(id: number, { resolver }: Environment): string | undefined {
  const kind = id === ACCOUNT ? undefined : resolver.catalog.record(id)?.kind;
  return kind && (kind === 'databaseRole' ? 'DATABASE_ROLE' : kind.toUpperCase());
}

export const ownerOf = (object: CatalogObject, env: Environment): string | undefined => roleName(object.owner, env);

export const commentOf = (object: CatalogObject): string | null => textProperty(object, 'COMMENT');

export const created = instant(({ createdAt }: { readonly createdAt: number }) => createdAt);

export const altered = instant(({ alteredAt }: CatalogObject) => alteredAt);

export const retentionOf = (object: CatalogObject, env: Environment): number =>
  env.resolver.catalog.retentionDays(object);

export function clusteringKey(object: CatalogObject): string | undefined {
  const key = textProperty(object, 'CLUSTER_BY');
  return key === null ? undefined : /^\s*linear\s*\(/i.test(key) ? key : `LINEAR(${key})`;
}

export const isReclustered = ({ properties }: CatalogObject): boolean =>
  'CLUSTER_BY' in properties && !properties.RECLUSTER_SUSPENDED;

/** `countRows` must have run. */
export const rowCountOf = (relation: Relation, env: Environment): number | undefined =>
  relation.kind === 'table' ? env.resolver.catalog.activity(relation.id).rowCount : undefined;

/** Snowflake's compressed size cannot be known here: this is 8 bytes a cell, in its blocks of 512. */
export function bytesOf(relation: Relation, env: Environment): number | undefined {
  const rows = rowCountOf(relation, env);
  return rows && Math.ceil((rows * relation.columns.length * 8) / 512) * 512;
}

export const isTable = (object: CatalogObject): object is Table => object.kind === 'table';

/** Only its owner may read the definition of a secure object or of an owner's rights procedure. */
export function showsDefinition(object: View | Routine, env: Environment): boolean {
  const guarded = object.secure || (object.kind === 'procedure' && object.executeAs === 'owner');
  return !guarded || env.resolver.rights.owns(object);
}

export const columnItems = (relation: Relation): ColumnItem[] =>
  relation.columns.map((column, i) => ({ ...column, relation, position: i + 1 }));

/** A foreign key is not listed while the table that it references is dropped. */
export const keyItems = (table: Table, catalog: Catalog): KeyItem[] =>
  table.constraints
    .filter(({ references }) => !references || catalog.get(references.table, 'table'))
    .map((constraint) => ({ ...constraint, table }));

/** The table and the key that a listed foreign key references. */
export function referencedKey({ references }: KeyItem, catalog: Catalog): KeyItem | undefined {
  const table = catalog.get(references?.table, 'table');
  const key = table?.constraints.find(
    ({ type, columns }) => type !== 'FOREIGN KEY' && sameColumns(columns, references?.columns ?? []),
  );
  return table && key && { ...key, table };
}

export const sameColumns = (a: readonly number[], b: readonly number[]): boolean =>
  a.length === b.length && a.every((id) => b.includes(id));

export const columnNameIn = (table: Table, id: number | undefined): string =>
  table.columns.find((column) => column.id === id)?.name ?? '';

export function identityOf({ sequence, relation }: ColumnItem, env: Environment): Sequence | undefined {
  const found = env.resolver.catalog.get(sequence, 'sequence');
  return found?.parent === relation.id ? found : undefined;
}

export const identityText = ({ start, increment, ordered }: Sequence): string =>
  `START ${start} INCREMENT ${increment} ${ordered ? 'ORDER' : 'NOORDER'}`;

/** The DEFAULT expression; an identity column has none. */
export function defaultOf(column: ColumnItem, env: Environment): string | undefined {
  const sequence = env.resolver.catalog.get(column.sequence, 'sequence');
  if (!sequence || identityOf(column, env)) return column.default;
  return `${formatName(env.resolver.path(sequence))}.NEXTVAL`;
}

export const typeWithCollation = (type: DataType): string =>
  typeName(type) + (type.kind === 'text' && type.collation ? ` COLLATE ${quoteString(type.collation)}` : '');

const fieldList = (fields: readonly Field[]): string =>
  fields.map(({ name, type }) => `${quoteIfNeeded(name)} ${baseTypeName(type)}`).join(', ');

/** `(X NUMBER, Y VARCHAR)`. */
export const signatureOf = ({ parameters }: Pick<Routine, 'parameters'>): string => `(${fieldList(parameters)})`;

export const returnsOf = ({ returns }: Routine, spell: (type: DataType) => string = typeName): string =>
  returns.kind === 'table' ? `TABLE (${fieldList(returns.columns)})` : spell(returns.type);

export const languageOf = ({ language }: Routine): string =>
  language === 'scripting' ? 'SQL' : language.toUpperCase();

export const volatilityOf = (routine: Routine): string => textProperty(routine, 'VOLATILITY') ?? 'VOLATILE';

/** A list property, written as a Python list is. */
export function listProperty({ properties }: Routine, name: string, quoted: boolean): string | undefined {
  const items = properties[name];
  if (!Array.isArray(items)) return undefined;
  return `[${items.map((item) => (quoted ? `'${item}'` : item)).join(',')}]`;
}

/** An object's own name as grants show it: a routine's has its signature. */
export function grantedName(object: CatalogObject): string {
  if (!isRoutine(object)) return object.name;
  return `${object.name}${signatureOf(object)}:${returnsOf(object)}`;
}
