/** CREATE DYNAMIC TABLE, and its SUSPEND, RESUME and REFRESH. */

import type { Change } from '../../catalog/change.js';
import type { CatalogObject, Table } from '../../catalog/objects.js';
import type { DynamicTable } from '../../catalog/pipelines.js';
import { instant, type Layout, tabulate, whole } from '../../compiler/information-schema/layout.js';
import type { RefreshRecord } from '../../compiler/pipelines.js';
import { invalidPropertyValue, missingOptions } from '../../errors/ddl.js';
import { unsupported } from '../../errors/sql-error.js';
import type { AlterDynamicTable, CreateDynamicTable } from '../../sql/ast/pipelines.js';
import { formatName } from '../../sql/identifiers.js';
import { findTarget } from '../ddl/alter.js';
import { checkClusteringKey, checkQueryColumns, defineColumn, storableType } from '../ddl/columns.js';
import { changeCatalog } from '../ddl/commit.js';
import { type Add, create, draftObject, isTransient } from '../ddl/create.js';
import { storedRows } from '../ddl/create-table.js';
import { fieldsFor, readSettings } from '../ddl/properties.js';
import { type Outcome, type Run, status } from '../run.js';
import { compileDerivation, lagOf, upstreamOf } from './refresher.js';
import { checkWarehouse, warehouseOf } from './task-rules.js';

const SHORTEST_LAG = 60_000;

/** Checks the properties as a CREATE or ALTER has left them. */
export function checkDynamicTable(table: Pick<Table, 'properties'>, { catalog, resolver }: Run): void {
  const { TARGET_LAG, WAREHOUSE, SCHEDULER } = table.properties;
  const missing = [TARGET_LAG === undefined && SCHEDULER !== 'DISABLE' && 'TARGET_LAG', !WAREHOUSE && 'WAREHOUSE'];
  if (missing.some(Boolean)) throw missingOptions(missing.filter((name) => name !== false));
  const isTimed = TARGET_LAG !== undefined && String(TARGET_LAG).toUpperCase() !== 'DOWNSTREAM';
  if (isTimed && (lagOf(table) ?? 0) < SHORTEST_LAG) throw invalidPropertyValue('TARGET_LAG', String(TARGET_LAG));
  checkWarehouse(catalog, table);
  const warehouse = warehouseOf(catalog, table);
  if (warehouse) resolver.rights.require(warehouse, 'USAGE');
}

export async function createDynamicTable(statement: CreateDynamicTable, run: Run): Promise<Outcome> {
  const { refresher } = run.services.scheduler;
  if (statement.existing === 'alter') throw unsupported('CREATE OR ALTER DYNAMIC TABLE', statement.span);
  const fields = fieldsFor(await readSettings('dynamicTable', statement.properties, run));
  checkDynamicTable(fields, run);
  const dynamic = { query: statement.query.text, text: run.text };
  const shell = { kind: 'table', columns: [], lastColumnId: 0, constraints: [], dynamic, ...fields } as const;
  const draft = draftObject(run, statement, shell);
  const isFilled = fields.properties.INITIALIZE !== 'ON_SCHEDULE';
  const dataTime = isFilled ? run.services.clock.now() : undefined;
  if (isFilled) for (const table of await upstreamOf(draft, run)) await refresher.refreshNow(table, 'CREATION');
  const { query, signature } = await compileDerivation(draft, run);
  checkQueryColumns(statement.query.node, query.columns, statement.columns);

  let created: DynamicTable | undefined;
  const build = (add: Add, change: Change, container: CatalogObject): void => {
    const id = run.catalog.allocateId();
    const columns = query.columns.map(({ name, type }, i) => {
      const declared = statement.columns[i];
      const site = { run, change, table: id, collation: undefined };
      const inferred = { id: i + 1, name, type: storableType(type), nullable: true };
      return declared ? defineColumn(site, inferred.id, declared, inferred.type) : inferred;
    });
    const shape = { columns, lastColumnId: columns.length, transient: isTransient(statement, container) };
    created = add({ ...shell, ...shape, dynamic: { ...dynamic, dataTime } }, { id });
    checkClusteringKey(created, run);
    if (isFilled) change.run(run.fill(created, storedRows(created, query, { env: run.env, span: statement.span })));
  };
  const outcome = await create(run, statement, shell, { build });
  if (created && isFilled) await refresher.noteCreation(created, signature, run.queryId);
  return outcome;
}

function statisticsOf({ action, rows }: RefreshRecord): string {
  if (action === 'NO_DATA') return 'No new data';
  return JSON.stringify({ insertedRows: rows?.inserted, copiedRows: 0, deletedRows: rows?.deleted });
}

const REFRESHED: Layout<{ readonly own: RefreshRecord; readonly count: number }> = {
  dt_name: ({ own }) => formatName(own.subject.path),
  statistics: ({ own }) => statisticsOf(own),
  refreshed_dt_count: whole(({ count }) => count),
  data_timestamp: instant(({ own }) => own.scheduledAt),
};

export async function alterDynamicTable(statement: AlterDynamicTable, run: Run): Promise<Outcome> {
  const { action } = statement;
  const table = await changeCatalog(run, (change) => {
    const target = findTarget(statement, run) as DynamicTable | undefined;
    if (!target) return undefined;
    run.resolver.rights.require(target, 'OPERATE');
    if (action === 'refresh') return target;
    const state =
      action === 'suspend' ? { suspended: true, suspendedAt: change.now } : { suspended: false, failures: 0 };
    return change.update(target, { dynamic: { ...target.dynamic, ...state } });
  });
  if (!table || action !== 'refresh') return status();
  const refreshed = await run.services.scheduler.refresher.refreshNow(table, 'MANUAL', run.signal);
  return { statementType: 'call', ...tabulate(REFRESHED, [refreshed], run.env) };
}
