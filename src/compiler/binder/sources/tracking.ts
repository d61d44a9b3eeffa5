/** Binds a table or view so that each of its rows keeps one key through time, by which changes can be told. */

import type { Table, View } from '../../../catalog/objects.js';
import { tableName } from '../../../catalog/physical.js';
import { quote, type Sql, sql } from '../../../engine/sql.js';
import { staleView } from '../../../errors/binding.js';
import { untrackable } from '../../../errors/pipelines.js';
import { at, type Span, unsupported } from '../../../errors/sql-error.js';
import type { QueryBody, Select, TableExpr } from '../../../sql/ast/query.js';
import { formatName } from '../../../sql/identifiers.js';
import { parseQuery } from '../../../sql/parse.js';
import { VARCHAR } from '../../../types/data-type.js';
import type { Environment } from '../../environment.js';
import { typed } from '../../values/typed.js';
import { type BoundQuery, project, recast } from '../bound.js';
import { builtinsFor } from '../calls/arguments.js';
import { bindCondition } from '../expressions/expression.js';
import { nameParts } from '../names.js';
import { bindItem, expandSelectList } from '../queries/select-list.js';
import { branchesOf, combine, commonTypes } from '../queries/set-operations.js';
import { aliased, type ColumnShape, type Relation, relationOver } from '../relation.js';
import type { Scope } from '../scope.js';
import { barrier, concealing } from '../secure.js';
import { findNode } from '../syntax-search.js';
import { bindFrom } from './from.js';
import { withPolicies } from './policies.js';
import { tableRelation } from './tables.js';

export interface KeyedRelation extends Relation {
  readonly rowId: Sql;
}

const SUBQUERIES = ['subquery', 'exists', 'inQuery', 'quantified'];

function checkTrackable(select: Select, scope: Scope): void {
  const clauses = {
    DISTINCT: select.distinct,
    'GROUP BY': select.groupBy ?? select.having,
    QUALIFY: select.qualify,
    'CONNECT BY': select.hierarchy,
    'window functions': findNode(select, (node) => node.kind === 'call' && !!node.over),
    aggregates: findNode(
      select,
      (node) => node.kind === 'call' && builtinsFor(node, scope).some(({ kind }) => kind === 'aggregate'),
    ),
    'subqueries outside FROM': findNode(select, ({ kind }) => SUBQUERIES.includes(kind)),
  };
  const found = Object.entries(clauses).find(([, present]) => present);
  if (found) throw untrackable(found[0]);
}

/** Snowflake tracks projections, filters, inner joins and UNION ALL. Each query here has the key as its first column. */
export class Tracker {
  /** The tables and views that have been met. */
  readonly objects = new Map<number, Table | View>();
  /** Whether a row may derive from several, so that a change to one shows only beside the unchanged others. */
  joins = false;

  constructor(
    private readonly span: Span,
    /** A FROM item for the rows of each table. */
    private readonly scan: (table: Table) => Sql = tableName,
  ) {}

  get tables(): Table[] {
    return [...this.objects.values()].filter((object) => object.kind === 'table');
  }

  bind(source: Table | View, scope: Scope): KeyedRelation {
    this.objects.set(source.id, source);
    if (source.kind === 'table') return tableRelation(source, undefined, scope, this.scan(source));
    const path = scope.env.resolver.path(source);
    const query = scope.compilation.expand(source, this.span, () =>
      concealing(source, scope.env, () => this.bindBody(parseQuery(source.query), scope.inside(source))),
    );
    const columns = query.columns.slice(1);
    if (columns.length !== source.columns.length) {
      throw staleView(formatName(path), source.columns.length, columns.length, this.span);
    }
    const shapes = columns.map((column, i) => ({ ...column, name: at(source.columns, i).name }));
    return withPolicies(keyed(source.secure ? barrier(query) : sql`(${query})`, shapes, path, scope), source, scope);
  }

  private bindBody(body: QueryBody, scope: Scope, branch = ''): BoundQuery {
    if (body.kind === 'select') return this.bindSelect(body, scope, branch);
    if (body.kind === 'values') throw untrackable('VALUES');
    if (body.kind === 'query') {
      if (body.limit ?? body.offset) throw untrackable('LIMIT');
      if (body.ctes.length) throw unsupported('change tracking through WITH');
      return this.bindBody(body.body, scope, branch);
    }
    if (body.operator !== 'union' || !body.all || body.byName) throw untrackable(body.operator.toUpperCase());
    const site = scope.site(this.span);
    const branches = branchesOf(body).map((part, i) => this.bindBody(part, scope, `${branch}${i}:`));
    const types = commonTypes(branches, site);
    return combine(
      'UNION ALL',
      branches.map((part) => recast(part, types, site, scope.compilation)),
    );
  }

  private bindSelect(select: Select, outer: Scope, branch: string): BoundQuery {
    checkTrackable(select, outer);
    const keys: Sql[] = [];
    const substitute = (item: TableExpr): KeyedRelation | undefined => {
      const relation = this.bindFromItem(item, outer);
      if (relation) keys.push(relation.rowId);
      return relation;
    };
    const relation = bindFrom(select.from, outer.with({ reader: select, substitute }));
    if (keys.length === 0) throw untrackable('no FROM');
    this.joins ||= keys.length > 1;
    const aliases = select.items.filter((item) => item.kind === 'item');
    const scope = outer.over(relation).with({ aliases, visibleAliases: aliases.length });
    const where = select.where && bindCondition(select.where, scope.with({ clause: 'where' }));
    const key = { name: '', value: typed(sql`concat_ws('.', ${quote(branch)}, ${keys})`, VARCHAR) };
    const items = expandSelectList(select, scope).map((item) => ({ name: item.name, value: bindItem(item, scope) }));
    return project([key, ...items], { from: relation.from, where }, outer.compilation);
  }

  /** A join is left to the binder, which comes back here for its sides. */
  private bindFromItem(item: TableExpr, scope: Scope): KeyedRelation | undefined {
    if (item.kind === 'join') {
      if (item.type === 'inner' || item.type === 'cross') return undefined;
      throw unsupported(`change tracking through a ${item.type} join`);
    }
    if (item.kind === 'derived' && !item.lateral) {
      const query = this.bindBody(item.query, scope);
      return aliased(keyed(sql`(${query})`, query.columns.slice(1), [], scope), item.alias);
    }
    if (item.kind !== 'table' || item.at) throw unsupported('change tracking through anything but tables and views');
    const object = scope.env.resolver.relation(nameParts(item.name, scope.env), this.span);
    if (object.kind === 'stream') throw untrackable('streams');
    return aliased(this.bind(object, scope), item.alias);
  }
}

function keyed(rows: Sql, shapes: readonly ColumnShape[], path: readonly string[], scope: Scope): KeyedRelation {
  const rowId = scope.compilation.column();
  return { ...relationOver(rows, shapes, path, scope.compilation, [rowId]), rowId };
}

/** Finds out what a table or view reads, and that its changes can be tracked. */
export function survey(source: Table | View, scope: Scope, span: Span): Tracker {
  const tracker = new Tracker(span);
  tracker.bind(source, scope);
  if (tracker.tables.some((table) => table.dynamic)) throw unsupported('change tracking on a dynamic table', span);
  return tracker;
}

/** Binds, and also gives the tables whose present rows that reads, through any views and functions. */
export function tablesRead<T>(env: Environment, bind: (env: Environment) => T): { result: T; tables: Table[] } {
  const tables = new Map<number, Table>();
  const scan = (table: Table): Sql => {
    tables.set(table.id, table);
    return tableName(table);
  };
  const result = bind({ ...env, scan });
  return { result, tables: [...tables.values()] };
}
