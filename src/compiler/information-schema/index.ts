/** INFORMATION_SCHEMA: views over the catalog, which are computed when a query that reads one is compiled. */

import {
  ACCOUNT,
  type CatalogObject,
  type Database,
  INFORMATION_SCHEMA,
  isInformationSchema,
  type ObjectKind,
  type View,
} from '../../catalog/objects.js';
import { byName, type Selection } from '../../catalog/resolver.js';
import { type Span, unsupported } from '../../errors/sql-error.js';
import type { Expr } from '../../sql/ast/expression.js';
import { wordSet } from '../../sql/identifiers.js';
import { nodesOf } from '../../sql/walk.js';
import type { Environment, StoredResult } from '../environment.js';
import { ACCESS_VIEWS } from './access-views.js';
import { nameOf, type Relation } from './facts.js';
import { FILE_VIEWS } from './file-views.js';
import { OBJECT_VIEWS } from './object-views.js';
import { TABLE_VIEWS } from './table-views.js';
import type { Survey } from './view.js';

const VIEWS = new Map(Object.entries({ ...TABLE_VIEWS, ...OBJECT_VIEWS, ...ACCESS_VIEWS, ...FILE_VIEWS }));

/** Snowflake's other views, which are refused rather than reported missing. */
const REFUSED = wordSet(`
  CLASSES CLASS_INSTANCES CURRENT_PACKAGES_POLICY ELEMENT_TYPES EVENT_TABLES EXTERNAL_TABLES FIELDS
  HYBRID_TABLES INDEXES INDEX_COLUMNS PIPES REPLICATION_DATABASES REPLICATION_GROUPS
  SEMANTIC_VIEWS SERVICES TABLE_STORAGE_METRICS`);

/** The schema's views as records, which the catalog does not hold. */
export const systemViewsOf = (schema: CatalogObject): View[] =>
  [...VIEWS].map(([name, view]) => ({
    kind: 'view',
    id: -1,
    parent: schema.id,
    name,
    owner: ACCOUNT,
    createdAt: 0,
    alteredAt: 0,
    properties: { COMMENT: view.comment },
    grants: [],
    query: '',
    text: '',
    columns: view.columns,
  }));

/** The visible tables and views inside a container, by schema and name. */
export function relationsIn(
  container: CatalogObject,
  { resolver }: Environment,
  wanted?: Selection['wanted'],
): Relation[] {
  return resolver.list('schema', container).flatMap((schema) => {
    const relations = isInformationSchema(schema)
      ? systemViewsOf(schema).filter((view) => wanted?.(view) ?? true)
      : [...resolver.list('table', schema, { wanted }), ...resolver.list('view', schema, { wanted })];
    return relations.toSorted(byName);
  });
}

function soughtIn(filter: Expr, column: string): string[] {
  return [...nodesOf(filter)].flatMap((node) => {
    const sides = node.kind === 'binary' && node.operator === '=' ? [node.left, node.right] : [];
    const operands = node.kind === 'inList' ? [node.operand, ...node.items] : sides;
    const isColumn = (expr: Expr) =>
      expr.kind === 'column' && expr.name.kind === 'name' && expr.name.parts.at(-1) === column;
    if (!operands.some(isColumn)) return [];
    return operands.flatMap((expr) =>
      expr.kind === 'literal' && expr.literal.type === 'string' ? [expr.literal.value] : [],
    );
  });
}

function survey(database: Database, env: Environment, filter: Expr | undefined, wanted: Selection['wanted']): Survey {
  const { catalog, rights } = env.resolver;
  const isHeld = (object: CatalogObject): boolean =>
    object.owner === ACCOUNT || catalog.lineage(object).every((level) => level.id === ACCOUNT || rights.holds(level));
  return {
    env,
    database,
    list: <Kind extends ObjectKind>(kind: Kind, within: CatalogObject = database) =>
      env.resolver.list(kind, within, kind === 'table' || kind === 'view' ? { wanted } : {}).filter(isHeld),
    relations: () => relationsIn(database, env, wanted).filter(isHeld),
    sought: (column) => (filter ? soughtIn(filter, column) : []),
  };
}

/** The rows of the view that a name refers to, if it is one of INFORMATION_SCHEMA's. */
export function informationSchemaView(
  parts: readonly string[],
  env: Environment,
  span: Span,
  filter?: Expr,
  narrow?: (columns: readonly string[]) => Selection['wanted'],
): StoredResult | undefined {
  const { resolver } = env;
  if ((parts.length === 1 ? resolver.schema?.name : parts.at(-2)) !== INFORMATION_SCHEMA) return undefined;
  const schema = resolver.container('view', parts, { action: 'SELECT', span });
  const name = parts.at(-1) ?? '';
  if (REFUSED.has(name)) throw unsupported(`${INFORMATION_SCHEMA}.${name}`, span);
  const view = VIEWS.get(name);
  const database = resolver.catalog.existing(schema.parent) as Database;
  return view?.read(survey(database, env, filter, narrow?.(view.columns.map(nameOf))));
}
