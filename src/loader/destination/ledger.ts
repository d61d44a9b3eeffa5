/** The loader's own tables: dlt's list of loads, and each pipeline's state. */

import { type Input, toJson } from '../../dataframe/values/literals.js';
import { LoadError } from '../errors.js';
import type { PipelineState } from '../extract.js';
import { parseJson } from '../records/json.js';
import type { ColumnDefinition, Dataset, StoredTables } from './dataset.js';

const LOADS = '_dlt_loads';
const STATE = '_quinzee_state';

const COLUMNS: Readonly<Record<string, readonly ColumnDefinition[]>> = {
  [LOADS]: [
    { name: 'load_id', spec: { type: 'text', precision: 64 }, isRequired: true },
    { name: 'schema_name', spec: { type: 'text' } },
    { name: 'status', spec: { type: 'bigint' }, isRequired: true },
    { name: 'inserted_at', spec: { type: 'timestamp' }, isRequired: true },
    { name: 'schema_version_hash', spec: { type: 'text' } },
  ],
  [STATE]: [
    { name: 'pipeline_name', spec: { type: 'text' }, isRequired: true },
    { name: 'version', spec: { type: 'bigint' }, isRequired: true },
    { name: 'state', spec: { type: 'text' }, isRequired: true },
  ],
};

const hasMemory = (state: PipelineState): boolean =>
  Object.values(state).some(({ cursor, own }) => cursor || Object.keys(own).length > 0);

export class Ledger {
  /** The load changes it in place. */
  readonly state: PipelineState;

  private constructor(
    private readonly dataset: Dataset,
    private readonly pipeline: string,
    private readonly version: number,
    private readonly saved: string,
  ) {
    this.state = parseJson(saved) as PipelineState;
  }

  static async read(dataset: Dataset, pipeline: string, stored: StoredTables): Promise<Ledger> {
    const query = `SELECT version, state FROM ${dataset.table(STATE)} WHERE pipeline_name = ?`;
    const [row] = stored.has(STATE) ? await dataset.run(query, [pipeline]) : [];
    return new Ledger(dataset, pipeline, Number(row?.VERSION ?? 0), String(row?.STATE ?? '{}'));
  }

  get hasChanged(): boolean {
    return this.text !== this.saved;
  }

  async createTables(stored: StoredTables): Promise<void> {
    for (const [name, columns] of Object.entries(COLUMNS)) await this.dataset.ensure(name, columns, stored.get(name));
  }

  /**
   * The first statement of a load's transaction. A MERGE locks its table, so the loads of a dataset commit one after
   * another, and one that read a state which another has since replaced finds no row to update.
   */
  async claim(): Promise<void> {
    const { dataset, pipeline, version } = this;
    const isGuarded = hasMemory(this.state);
    const [counts = {}] = await dataset.run(
      `MERGE INTO ${dataset.table(STATE)} t USING (SELECT ? AS name, ? AS version, ? AS state) s ON t.pipeline_name = s.name
       WHEN MATCHED AND t.version = s.version THEN UPDATE SET version = s.version + 1, state = s.state
       WHEN NOT MATCHED THEN INSERT (pipeline_name, version, state) VALUES (s.name, s.version + 1, s.state)`,
      [pipeline, version, this.text],
    );
    if (isGuarded && !Object.values(counts).some(Number)) {
      throw new LoadError(
        `Another run of the pipeline ${pipeline} finished first, so this one loaded nothing. Run it again.`,
      );
    }
  }

  async record(loadId: string, schemaName: string, schemaHash: string): Promise<void> {
    await this.dataset.run(
      `INSERT INTO ${this.dataset.table(LOADS)} (load_id, schema_name, status, inserted_at, schema_version_hash)
       SELECT ?, ?, 0, CURRENT_TIMESTAMP(), ?`,
      [loadId, schemaName, schemaHash],
    );
  }

  private get text(): string {
    return toJson(this.state as unknown as Input);
  }
}
