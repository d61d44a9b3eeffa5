/** Temporary tables that hold a load's rows until it commits. They go with the session if the load is killed. */

import type { Column, Table } from '../records/table.js';
import { type Dataset, definitionOf, quoted } from './dataset.js';

export class Staging {
  private readonly stages = new Map<Table, { readonly name: string; width: number }>();

  constructor(
    private readonly dataset: Dataset,
    private readonly token: string,
  ) {}

  /** The stage as SQL, if any rows of the table were staged. */
  of(table: Table): string | undefined {
    const stage = this.stages.get(table);
    return stage && this.dataset.table(stage.name);
  }

  columnsOf(table: Table): Column[] {
    return [...table.columns.values()].slice(0, this.stages.get(table)?.width ?? 0);
  }

  /** Takes the tables' waiting rows at once, so that more may be added while these travel. */
  async send(tables: readonly Table[]): Promise<void> {
    const { dataset, stages } = this;
    for (const { table, columns, rows } of tables.map((table) => ({ table, ...table.take() }))) {
      let stage = stages.get(table);
      if (stage) await dataset.addColumns(stage.name, columns.slice(stage.width));
      else if (rows.length > 0) {
        stage = { name: `_quinzee_stage_${this.token}_${stages.size}`, width: 0 };
        stages.set(table, stage);
        const definitions = columns.map(({ name, spec }) => definitionOf({ name, spec }));
        await dataset.run(`CREATE TEMPORARY TABLE ${dataset.table(stage.name)} (${definitions.join(', ')})`);
      } else continue;
      stage.width = columns.length;
      await dataset.session.insert(
        dataset.table(stage.name),
        columns.map(({ name }) => quoted(name)),
        rows,
      );
    }
  }

  async drop(): Promise<void> {
    for (const table of this.stages.keys()) await this.dataset.run(`DROP TABLE IF EXISTS ${this.of(table)}`);
  }
}
