/** A DataFrame that is a whole table, whose rows can therefore be changed. */

import type { RowChanges } from '../connection/connection.js';
import { formatName, quoteIfNeeded } from '../sql/identifiers.js';
import { printExpr } from '../sql/print.js';
import { buildOperand, Column } from './column.js';
import { DataFrame } from './dataframe.js';
import { DataFrameError, here } from './errors.js';
import { changesOf } from './output/results.js';
import { Compilation } from './plan/compilation.js';
import { qualifiedFields } from './plan/joins.js';
import { fieldNamed, type Layer, namesOf } from './plan/layer.js';
import { PLAN, type Planned } from './plan/plan.js';
import { type Scope, scopeOver } from './plan/scope.js';
import { tablePlan } from './plan/sources.js';
import type { Statements } from './statements.js';
import { readName } from './syntax.js';
import type { AnyColumn, ColumnOf, Operand, Spelling } from './typing.js';
import type { Input } from './values/literals.js';
import type { Row } from './values/native.js';

/** New values by column. */
export type Assignments<R, Seen = R> = { readonly [K in Spelling<R>]?: ColumnOf<Seen> | Input };

/** `update` and `delete` apply to rows that match, and `insert` to those that do not. `'all'` matches columns by name. */
export type MergeClause<R, O> = { readonly when?: ColumnOf<R & O> } & (
  | { readonly update: Assignments<R, R & O> | 'all' }
  | { readonly insert: Assignments<R, O> | 'all' }
  | { readonly delete: true }
);

type Values = Readonly<Record<string, Operand>> | 'all';

/** The parts of one statement that changes a table. */
class Change {
  constructor(
    private readonly target: Layer,
    private readonly source: Layer | undefined,
    private readonly compilation: Compilation,
    /** The source as an item of FROM. */
    readonly from: string | undefined,
  ) {}

  /** An inserted row has only the source's columns to read. */
  async text(operand: Operand, sees: 'both' | 'source' = 'both'): Promise<string> {
    const targets = sees === 'both' ? qualifiedFields(this.target, 'TARGET') : [];
    const fields = [...targets, ...(this.source ? qualifiedFields(this.source, 'SOURCE') : [])];
    const scope: Scope = {
      ...scopeOver(fields, this.compilation).scope,
      subquery: () => Promise.reject(new DataFrameError('To change rows by another DataFrame, give it as the source.')),
    };
    return printExpr(await buildOperand(operand, scope));
  }

  async where(condition: AnyColumn | undefined): Promise<string> {
    return condition === undefined ? '' : `\nWHERE ${await this.text(condition)}`;
  }

  async pairs(values: Values, sees: 'both' | 'source'): Promise<(readonly [name: string, value: string])[]> {
    const column = (name: string): string => quoteIfNeeded(fieldNamed(this.target, name).name);
    if (values === 'all')
      return (this.source ? namesOf(this.source) : []).map((name) => [column(name), `SOURCE.${column(name)}`]);
    const pairs = [];
    for (const [name, value] of Object.entries(values)) {
      if (value !== undefined) pairs.push([column(readName(name)), await this.text(value, sees)] as const);
    }
    return pairs;
  }

  async assignments(values: Values): Promise<string> {
    return `SET ${(await this.pairs(values, 'both')).map((pair) => pair.join(' = ')).join(', ')}`;
  }

  async clause(clause: { when?: AnyColumn; update?: Values; insert?: Values; delete?: true }): Promise<string> {
    const condition = clause.when ? ` AND ${await this.text(clause.when, clause.insert ? 'source' : 'both')}` : '';
    if (clause.update) return `WHEN MATCHED${condition} THEN UPDATE ${await this.assignments(clause.update)}`;
    if (clause.delete) return `WHEN MATCHED${condition} THEN DELETE`;
    if (!clause.insert) throw new DataFrameError('A clause of a merge has one of update, delete and insert.');
    const pairs = await this.pairs(clause.insert, 'source');
    const [names, values] = [0, 1].map((i) => pairs.map((pair) => pair[i]).join(', '));
    return `WHEN NOT MATCHED${condition} THEN INSERT (${names}) VALUES (${values})`;
  }
}

export class Table<R = Row> extends DataFrame<R> {
  private readonly target: string;

  constructor(statements: Statements, parts: readonly string[]) {
    super(statements, tablePlan(parts));
    this.target = `${formatName(parts)} AS TARGET`;
  }

  /** Changes the rows that meet the condition, or all of them. Both may read a `source` that is joined to the table. */
  update<O = unknown>(
    values: Assignments<R, R & O>,
    condition?: ColumnOf<R & O>,
    source?: DataFrame<O>,
  ): Promise<RowChanges> {
    return this.change(source, async (change) => {
      const from = change.from ? `\nFROM ${change.from}` : '';
      return `UPDATE ${this.target}\n${await change.assignments(values as Values)}${from}${await change.where(condition)}`;
    });
  }

  delete<O = unknown>(condition?: ColumnOf<R & O>, source?: DataFrame<O>): Promise<RowChanges> {
    return this.change(source, async (change) => {
      const using = change.from ? `\nUSING ${change.from}` : '';
      return `DELETE FROM ${this.target}${using}${await change.where(condition)}`;
    });
  }

  /** `on` is a condition, or the names of keys that both have. Each row takes the first clause that fits it. */
  merge<O>(
    source: DataFrame<O>,
    on: ColumnOf<R & O> | (Spelling<R> & Spelling<O>) | readonly (Spelling<R> & Spelling<O>)[],
    clauses: readonly MergeClause<R, NoInfer<O>>[],
  ): Promise<RowChanges> {
    const equal = (key: string): AnyColumn => this.typed<Row>().col(key).eq(source.typed<Row>().col(key));
    const conditions = on instanceof Column ? [on] : ([on].flat() as string[]).map(equal);
    return this.change(source, async (change) => {
      const condition = await change.text(conditions.reduce((a, b) => a.and(b)));
      const lines = [`MERGE INTO ${this.target}`, `USING ${change.from}`, `ON ${condition}`];
      for (const clause of clauses) lines.push(await change.clause(clause as Parameters<Change['clause']>[0]));
      return lines.join('\n');
    });
  }

  private async change(source: Planned | undefined, write: (change: Change) => Promise<string>): Promise<RowChanges> {
    const origin = here();
    const compilation = new Compilation(this.statements);
    const target = await compilation.layerOf(this[PLAN]);
    const joined = source && (await compilation.layerOf(source[PLAN]));
    const change = new Change(target, joined, compilation, joined && `(${compilation.text(joined)}) AS SOURCE`);
    const statement = await write(change).catch((error: unknown) => {
      throw error instanceof DataFrameError ? error.at(origin) : error;
    });
    return changesOf(await compilation.run(statement));
  }
}
