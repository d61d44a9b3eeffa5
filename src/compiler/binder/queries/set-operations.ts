/** Binds UNION, INTERSECT and EXCEPT. */

import { joinSql, raw, sql } from '../../../engine/sql.js';
import { ambiguousColumn, setOperationWidth } from '../../../errors/binding.js';
import { at, type Span, unsupported } from '../../../errors/sql-error.js';
import type { QueryBody, SetOperation } from '../../../sql/ast/query.js';
import type { DataType } from '../../../types/data-type.js';
import { unionTree } from '../../union-tree.js';
import { commonType } from '../../values/common-type.js';
import { NULL, type Site } from '../../values/typed.js';
import {
  type BoundQuery,
  comparesAsStored,
  distinctRows,
  equalityKeys,
  literalRows,
  outputColumns,
  outputValues,
  project,
  recast,
} from '../bound.js';
import type { Scope } from '../scope.js';
import { bindQueryBody } from './query.js';

/** The branches of a chain of one operator. Generated SQL has thousands, so this does not recurse. */
export function branchesOf(operation: SetOperation): QueryBody[] {
  const { operator, all, byName } = operation;
  const branches: QueryBody[] = [];
  let body: QueryBody = operation;
  while (body.kind === 'setOperation' && body.operator === operator && body.all === all && body.byName === byName) {
    branches.push(body.right);
    body = body.left;
  }
  return [body, ...branches.reverse()];
}

/** Gives every branch the same columns, in the order in which their names first appear. */
function alignByName(branches: readonly BoundQuery[], scope: Scope, span: Span): BoundQuery[] {
  const names = [...new Set(branches.flatMap(({ columns }) => columns.map(({ name }) => name)))];
  return branches.map((branch) => {
    const columns = outputColumns(branch);
    const items = names.map((name) => {
      const [match, another] = columns.filter((column) => column.name === name);
      if (another) throw ambiguousColumn(name, span);
      return { name, value: match?.value ?? NULL };
    });
    return project(items, { from: sql`(${branch})` }, scope.compilation);
  });
}

export function commonTypes(branches: readonly BoundQuery[], site: Site): DataType[] {
  const { length } = at(branches, 0).columns;
  branches.forEach(({ columns }, i) => {
    if (columns.length !== length) throw setOperationWidth(length, columns.length, i + 1, site.span);
  });
  const rows = branches.flatMap((branch) => branch.constantRows ?? [outputValues(branch)]);
  return Array.from({ length }, (_, i) => {
    const cells = rows.map((row) => at(row, i));
    return commonType(cells, site);
  });
}

/** Joins branches of the same types with one of DuckDB's operators. The first branch names the columns. */
export function combine(operator: string, branches: readonly BoundQuery[]): BoundQuery {
  const columns = at(branches, 0).columns.map((column, i) => ({
    ...column,
    known: undefined,
    nullable: branches.some((branch) => branch.columns[i]?.nullable),
  }));
  const queries = branches.map((branch) => sql`(${branch})`);
  return { columns, sql: operator === 'UNION ALL' ? unionTree(queries) : joinSql(queries, ` ${operator} `) };
}

function unionAll(branches: readonly BoundQuery[], scope: Scope): BoundQuery {
  if (branches.every((branch) => branch.constantRows)) {
    const rows = branches.flatMap((branch) => branch.constantRows ?? []);
    return literalRows(at(branches, 0).columns, rows, scope.compilation);
  }
  return combine('UNION ALL', branches);
}

/** INTERSECT or EXCEPT on comparison keys. */
function filterByKeys(join: 'SEMI' | 'ANTI', left: BoundQuery, right: BoundQuery, site: Site): BoundQuery {
  const others = equalityKeys(right, site);
  const tests = equalityKeys(left, site).map((key, i) => sql`${key} IS NOT DISTINCT FROM ${at(others, i)}`);
  const rows = sql`SELECT * FROM (${left}) ${raw(join)} JOIN (${right}) ON ${joinSql(tests, ' AND ')}`;
  return { columns: left.columns, sql: rows };
}

export function bindSetOperation(operation: SetOperation, scope: Scope): BoundQuery {
  const { operator, all, byName, span } = operation;
  const keyword = operator.toUpperCase();
  if (operator !== 'union' && (all || byName)) throw unsupported(`${keyword} ${all ? 'ALL' : 'BY NAME'}`, span);
  const site = scope.site(span);
  const written = branchesOf(operation).map((body) => bindQueryBody(body, scope));
  const aligned = byName ? alignByName(written, scope, span) : written;
  const types = commonTypes(aligned, site);
  const branches = aligned.map((branch) => recast(branch, types, site, scope.compilation));
  if (operator === 'union') return all ? unionAll(branches, scope) : distinctRows(unionAll(branches, scope), site);
  if (comparesAsStored(at(branches, 0), site)) return combine(keyword, branches);
  const join = operator === 'intersect' ? 'SEMI' : 'ANTI';
  const kept = branches.reduce((left, right) => filterByKeys(join, left, right, site));
  return distinctRows(kept, site);
}
