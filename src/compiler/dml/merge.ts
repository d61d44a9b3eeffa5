/** MERGE: one join, in which each pair of rows takes the first clause that fits it. */

import type { TableColumn } from '../../catalog/objects.js';
import { columnName, ROW_ID } from '../../catalog/physical.js';
import { EMPTY, joinSql, type Sql, sql } from '../../engine/sql.js';
import { insertWidthMismatch, mergeColumnMissing, mergeWidthMismatch, unreachableMergeCase } from '../../errors/dml.js';
import { at, fail, type Span } from '../../errors/sql-error.js';
import type { Merge, MergeAction, MergeClause } from '../../sql/ast/dml.js';
import { stagedWithoutSpinning } from '../binder/calls/buffers.js';
import { bindCondition } from '../binder/expressions/expression.js';
import { type Relation, visibleColumns } from '../binder/relation.js';
import type { Scope } from '../binder/scope.js';
import { bindFrom } from '../binder/sources/from.js';
import { isConstant, type Typed } from '../values/typed.js';
import { type Count, type Dml, rowsCount, STAGED, type StagedDml, type TableChange } from './change.js';
import { bindValue, fullRow, namedColumns, type Privilege } from './columns.js';
import { storableValues } from './insert.js';
import { bindAssignments, bindTarget, type Target } from './update.js';

const EFFECTS: Record<MergeAction['kind'], Privilege> = {
  update: 'UPDATE',
  updateByName: 'UPDATE',
  delete: 'DELETE',
  insert: 'INSERT',
  insertByName: 'INSERT',
};

/** The join reads the old values of rows that do not match too. Past this, going back for those that do costs less. */
const MAX_CARRIED_COLUMNS = 8;

interface Case {
  readonly effect: Privilege;
  readonly test: Sql;
  readonly values: ReadonlyMap<TableColumn, Typed>;
}

function valuesByName({ table }: Target, source: Relation, scope: Scope, span: Span): Typed[] {
  const offered = visibleColumns(source.columns);
  if (offered.length !== table.columns.length) throw mergeWidthMismatch(offered.length, table.columns.length, span);
  const values = table.columns.map(
    ({ name }) => offered.find((column) => column.name === name)?.value ?? fail(mergeColumnMissing(name, span)),
  );
  return storableValues(values, table, table.columns, scope, span);
}

function bindAction({ action, span }: MergeClause, target: Target, source: Relation, scope: Scope): Case['values'] {
  const { table } = target;
  const wholeRow = (row: readonly Typed[]) => new Map(table.columns.map((column, i) => [column, at(row, i)]));
  if (action.kind === 'delete') return new Map();
  if (action.kind === 'update') return bindAssignments(action.assignments, target, scope);
  if (action.kind !== 'insert') return wholeRow(valuesByName(target, source, scope, span));
  const columns = namedColumns(table, action.columns);
  if (action.values.length !== columns.length) throw insertWidthMismatch(columns.length, action.values.length, span);
  const given = action.values.map((expr, i) => bindValue(expr, table, at(columns, i), scope));
  return wholeRow(fullRow(table, columns, storableValues(given, table, columns, scope, span), scope, span));
}

/** A clause for rows without a match sees the source alone. */
function bindCases(
  clauses: readonly MergeClause[],
  target: Target,
  source: Relation,
  both: Scope,
  root: Scope,
): Case[] {
  return clauses.map((clause, i) => {
    const { matched, condition } = clause;
    const isShadowed = clauses.slice(0, i).some((earlier) => earlier.matched === matched && !earlier.condition);
    if (isShadowed) throw unreachableMergeCase(clause.span);
    const scope = matched ? both : root.over(source);
    const side = sql`${target.rowId} IS ${matched ? sql`NOT ` : EMPTY}NULL`;
    // CASE, unlike AND, keeps the condition from running, and perhaps failing, on the other side's rows.
    const test = condition
      ? sql`CASE WHEN ${side} THEN ${bindCondition(condition, scope.with({ clause: 'where' }))} END`
      : side;
    return { effect: EFFECTS[clause.action.kind], test, values: bindAction(clause, target, source, scope) };
  });
}

/** Stages each value that the clauses store once, since copying them is much of the work. Constants need no staging. */
class StagedValues {
  private readonly slots = new Map<string, { name: Sql; value: Typed; clauses: Set<number> }>();

  constructor(private readonly cases: readonly Case[]) {}

  /** The items of the staging query. A value is computed only for the rows whose clause stores it. */
  get items(): Sql[] {
    return [...this.slots.values()].map(({ name, value, clauses }) =>
      clauses.size === this.cases.length
        ? sql`${value} AS ${name}`
        : sql`CASE WHEN clause IN (${[...clauses]}) THEN ${value} END AS ${name}`,
    );
  }

  /** The column's value in a staged row that took a clause with this effect. One that does not set it gives `old`. */
  read(column: TableColumn, effect: Privilege, old: Typed): Sql {
    const branches = this.cases.flatMap((each, i) =>
      each.effect === effect ? { i, value: this.staged(each.values.get(column) ?? old, column, i) } : [],
    );
    const whens = branches.map(({ i, value }) => sql`WHEN ${i} THEN ${value}`);
    const value = branches.length === 1 ? at(branches, 0).value : sql`CASE clause ${joinSql(whens, ' ')} END`;
    return sql`${value} AS ${columnName(column)}`;
  }

  private staged(value: Typed, column: TableColumn, clause: number): Sql {
    if (isConstant(value)) return value.sql;
    // Two columns that each draw a random or sequence value must not share it.
    const key = value.simple ? value.sql : `${column.id} ${value.sql}`;
    const slot = this.slots.get(key) ?? { name: sql`s${this.slots.size}`, value, clauses: new Set() };
    this.slots.set(key, slot);
    slot.clauses.add(clause);
    return slot.name;
  }
}

/** The test for staged rows that took a clause with this effect, if there is such a clause. */
function took(effect: Privilege, cases: readonly Case[]): Sql | undefined {
  const positions = cases.flatMap((each, i) => (each.effect === effect ? [i] : []));
  return positions.length > 0 ? sql`clause IN (${positions})` : undefined;
}

function effectsOf({ table, stored }: Target, cases: readonly Case[], values: StagedValues): [TableChange, Count[]] {
  const [inserts, updates, deletes] = (['INSERT', 'UPDATE', 'DELETE'] as const).map((effect) => took(effect, cases));
  const updated = table.columns.filter((column) =>
    cases.some((each) => each.effect === 'UPDATE' && each.values.has(column)),
  );
  const read = (columns: readonly TableColumn[], effect: Privilege): Sql[] =>
    columns.map((column) => values.read(column, effect, at(stored, table.columns.indexOf(column)).value));
  const change = {
    table,
    inserts: inserts && sql`SELECT ${read(table.columns, 'INSERT')} FROM ${STAGED} WHERE ${inserts}`,
    updates: updates && {
      columns: updated,
      rows: sql`(SELECT ${ROW_ID}, ${read(updated, 'UPDATE')} FROM ${STAGED} WHERE ${updates})`,
    },
    deletes: deletes && sql`(FROM ${STAGED} WHERE ${deletes})`,
  };
  const counts = [
    inserts && rowsCount('inserted', sql`count(*) FILTER (${inserts})`),
    updates && rowsCount('updated', sql`count(*) FILTER (${updates})`),
    deletes && rowsCount('deleted', sql`count(DISTINCT ${ROW_ID}) FILTER (${deletes})`),
  ];
  return [change, counts.filter((count) => count !== undefined)];
}

export function compileMerge(statement: Merge, root: Scope): Dml {
  const effects = statement.clauses.map(({ action }) => EFFECTS[action.kind]);
  const target = bindTarget(statement.table, 'MERGE', effects, root);
  const source = bindFrom([statement.source], root);
  const both = root.over({ columns: [...target.columns, ...source.columns] });
  const on = bindCondition(statement.on, both.with({ clause: 'ON' }));
  const cases = bindCases(statement.clauses, target, source, both, root);

  const join = effects.includes('INSERT') ? sql`LEFT JOIN` : sql`JOIN`;
  const choice = joinSql(
    cases.map(({ test }, i) => sql`WHEN ${test} THEN ${i}`),
    ' ',
  );
  const pairs = sql`SELECT *, CASE ${choice} END AS clause FROM ${source.from} ${join} ${target.from} ON ${on}`;
  const values = new StagedValues(cases);
  const [change, counts] = effectsOf(target, cases, values);

  // Several source rows may delete one target row, but if any updates it the outcome depends on their order.
  const updates = took('UPDATE', cases);
  const isStrict = root.env.parameters.ERROR_ON_NONDETERMINISTIC_MERGE;
  const staging = (more: readonly Sql[]): Sql => {
    const all = sql`SELECT ${[sql`${target.rowId} AS ${ROW_ID}`, sql`clause`, ...values.items, ...more]} FROM (${pairs}) WHERE clause IS NOT NULL`;
    if (!updates || isStrict) return all;
    return sql`FROM (${all}) QUALIFY ${ROW_ID} IS NULL OR row_number() OVER (PARTITION BY ${ROW_ID} ORDER BY ${updates}) = 1`;
  };
  const old = target.stored.map(({ value }) => value.sql);
  const isNarrow = old.length <= MAX_CARRIED_COLUMNS;
  const replaced = updates && isNarrow ? { pairs: staging(old), updated: updates, old } : undefined;
  const duplicate =
    updates && isStrict
      ? sql`SELECT ${ROW_ID} FROM ${STAGED} WHERE ${ROW_ID} IS NOT NULL GROUP BY 1 HAVING count(*) > 1 AND bool_or(${updates})`
      : undefined;
  const dml: StagedDml = {
    statementType: 'merge',
    staged: staging([]),
    replaced,
    changes: [change],
    counts,
    duplicate,
  };
  return stagedWithoutSpinning(dml, root.compilation);
}
