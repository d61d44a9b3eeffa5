/** Turns plans into one statement: a chain of WITH steps, whose sources' columns it asks the warehouse for. */

import type { ExecuteOptions, Result, ResultColumn } from '../../connection/connection.js';
import { printQuery } from '../../sql/print.js';
import { DataFrameError } from '../errors.js';
import { uniqueNames } from '../output/results.js';
import type { Statements } from '../statements.js';
import { columnNode } from '../syntax.js';
import { isUnchanged, type Layer, layerOver, queryOf, repeat, tableNode, visible } from './layer.js';
import type { Plan } from './plan.js';

const READABLE_STEPS = 8;

export class Compilation {
  /** Rows that the statement reads from memory. */
  readonly piped: NonNullable<ExecuteOptions['piped']>[number][] = [];
  private readonly steps: string[] = [];
  private readonly layers = new Map<Plan, Layer>();
  private readonly settled = new Map<Layer, Layer>();
  private hiddenCount = 0;

  /** `mayPipe` is false for a statement that has to stand alone, such as a view's. */
  constructor(
    readonly statements: Statements,
    readonly mayPipe = true,
  ) {}

  async layerOf(plan: Plan): Promise<Layer> {
    // Waiting first keeps the stack shallow, however long the chain of plans is.
    const known = await this.layers.get(plan);
    if (known) return known;
    try {
      const compiled = await plan.compile(this);
      // Each plan has fields of its own, so that the two sides of a self-join can be told apart.
      const fields = compiled.fields.map(repeat);
      const layer = { ...compiled, fields };
      this.layers.set(plan, layer);
      return layer;
    } catch (error) {
      throw error instanceof DataFrameError ? error.at(plan.origin) : error;
    }
  }

  /** Whether the statement is past the length at which anyone would read it. */
  get isDeep(): boolean {
    return this.steps.length >= READABLE_STEPS;
  }

  hiddenName(): string {
    return `_ORDER${++this.hiddenCount}`;
  }

  /** Adds a WITH step, and returns a layer that reads it. `columnList` renames the query's columns. */
  step(query: string, columns: readonly string[], columnList = ''): Layer {
    const name = `_STEP${this.steps.length + 1}`;
    this.steps.push(`${name}${columnList} AS (\n  ${query}\n)`);
    return layerOver(tableNode([name]), columns);
  }

  /** The columns of a query that may read the steps so far. */
  describe(query: string): Promise<readonly ResultColumn[]> {
    return this.statements.describe(this.withSteps(query), { piped: this.piped });
  }

  async describeNames(query: string): Promise<string[]> {
    return uniqueNames((await this.describe(query)).map(({ name }) => name));
  }

  /** The same rows as a plain read of one table or step, on which any operation can be built. */
  settle(layer: Layer): Layer {
    const { from, columns, fields, where, closed } = layer;
    const isWhole =
      fields.length === columns?.length && fields.every((field, i) => isUnchanged(field) && field.name === columns[i]);
    if (from.kind === 'table' && isWhole && !where && !closed) return layer;
    const names = fields.map(({ name }) => name);
    const read = this.settled.get(layer) ?? this.step(printQuery(queryOf(layer), '  '), names);
    this.settled.set(layer, read);
    const repeated = fields.map((field) => ({ ...repeat(field), expr: columnNode(field.name) }));
    return { ...read, fields: repeated, order: layer.order, alias: layer.alias };
  }

  /** Like `settle`, where the order is of no use. */
  relation(layer: Layer): Layer {
    const shown = layer.limit && layer.order.length > 0 ? this.settle(layer) : layer;
    const isPlain = shown.order.length === 0 && visible(shown).length === shown.fields.length;
    return this.settle(isPlain ? shown : { ...shown, fields: visible(shown), order: [] });
  }

  /** The whole query for a layer's rows, in their order. */
  text(layer: Layer): string {
    const last = layer.fields.some(({ hidden }) => hidden) ? this.settle(layer) : layer;
    return this.withSteps(printQuery(queryOf({ ...last, fields: visible(last) }, true)));
  }

  run(statement: string, options: ExecuteOptions = {}): Promise<Result> {
    return this.statements.run(statement, [], { ...options, piped: this.piped });
  }

  private withSteps(query: string): string {
    return this.steps.length > 0 ? `WITH ${this.steps.join(', ')}\n${query}` : query;
  }
}
