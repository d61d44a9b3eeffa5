/** Where a load's rows wait until it commits. Neither place outlives a load that is killed. */

import type { HeldColumn, HeldRows, HeldTable } from '../../dataframe/held-rows.js';
import type { Row } from '../../dataframe/values/native.js';
import type { Column, Table } from '../records/table.js';
import { sqlType } from '../records/types.js';
import { type Dataset, definitionOf, quoted } from './dataset.js';

export interface Stages {
  /** Whether making a stage takes statements, which a small append is spared. */
  readonly isCostly: boolean;
  /** Takes the tables' waiting rows at once, so that more may be added while these travel. */
  send(tables: readonly Table[], isLast: boolean): Promise<void>;
  /** A FROM item with every column that the table had when it was last sent, if any of its rows were. */
  of(table: Table): string | undefined;
  /** Runs a statement that may read the stages. */
  run(text: string): Promise<Row[]>;
  drop(): Promise<void>;
}

const heldColumn = ({ name, spec }: Column): HeldColumn => ({ name: quoted(name), type: sqlType(spec) });

/** Beside a warehouse in this process, which then reads and converts the rows only once. */
export class HeldStages implements Stages {
  readonly isCostly = false;
  private readonly stages = new Map<Table, HeldTable>();

  constructor(private readonly held: HeldRows) {}

  async send(tables: readonly Table[], isLast: boolean): Promise<void> {
    for (const table of tables) {
      const columns = Array.from(table.take(), ([column, values]) => ({ ...heldColumn(column), values }));
      if (columns.length === 0) continue;
      const stage = this.stages.get(table) ?? this.held.newTable();
      this.stages.set(table, stage);
      stage.add(columns, isLast);
    }
  }

  of(table: Table): string | undefined {
    const stage = this.stages.get(table);
    return stage && `(${stage.query(Array.from(table.columns.values(), heldColumn))})`;
  }

  run(text: string): Promise<Row[]> {
    return this.held.run(text);
  }

  async drop(): Promise<void> {
    this.held.close();
  }
}

/** In temporary tables, which go with the session. */
export class TemporaryStages implements Stages {
  readonly isCostly = true;
  private readonly stages = new Map<Table, { readonly name: string; width: number }>();

  constructor(
    private readonly dataset: Dataset,
    private readonly token: string,
  ) {}

  async send(tables: readonly Table[]): Promise<void> {
    const { dataset, stages } = this;
    const parts = tables.map((table) => ({ table, columns: [...table.columns.values()], taken: table.take() }));
    for (const { table, columns, taken } of parts) {
      let stage = stages.get(table);
      if (stage) await dataset.addColumns(stage.name, columns.slice(stage.width));
      else if (taken.size > 0) {
        stage = { name: `_quinzee_stage_${this.token}_${stages.size}`, width: 0 };
        stages.set(table, stage);
        const definitions = columns.map(({ name, spec }) => definitionOf({ name, spec }));
        await dataset.run(`CREATE TEMPORARY TABLE ${dataset.table(stage.name)} (${definitions.join(', ')})`);
      } else continue;
      stage.width = columns.length;
      await dataset.insert(stage.name, taken);
    }
  }

  of(table: Table): string | undefined {
    const stage = this.stages.get(table);
    return stage && this.dataset.table(stage.name);
  }

  run(text: string): Promise<Row[]> {
    return this.dataset.run(text);
  }

  async drop(): Promise<void> {
    for (const table of this.stages.keys()) await this.dataset.run(`DROP TABLE IF EXISTS ${this.of(table)}`);
  }
}
