/** Moves the rows of a root table and its children into the destination, by the table's disposition. */

import { dateText } from '../../dataframe/values/literals.js';
import { quoteString } from '../../sql/identifiers.js';
import { LoadError } from '../errors.js';
import { isMerge, type TablePlan } from '../hints.js';
import { ID, LOAD_ID, PARENT_ID, ROOT_ID, SEPARATOR } from '../records/naming.js';
import { RECORD_NUMBER, type Table } from '../records/table.js';
import type { TableFamily } from '../records/table-family.js';
import { timestampText } from '../records/timestamps.js';
import { type Dataset, quoted, type StoredTables } from './dataset.js';
import type { RowIds } from './row-ids.js';
import type { Stages } from './stages.js';

const isBelow = (name: string, ancestor: string): boolean => name.startsWith(ancestor + SEPARATOR);

/** Parents come before their children. A table such as `a__b` may be a root with children of its own. */
function childTables(root: string, stored: StoredTables): string[] {
  const below = [...stored.keys()].filter((name) => isBelow(name, root)).sort();
  const roots = below.filter((name) => stored.get(name)?.has(LOAD_ID) && !stored.get(name)?.has(PARENT_ID));
  return below.filter((name) => stored.get(name)?.has(PARENT_ID) && !roots.some((other) => isBelow(name, other)));
}

function timestampLiteral(value: string | Date): string {
  const text = value instanceof Date ? dateText(value) : timestampText(value);
  if (!text) throw new LoadError(`'${value}' is not an ISO 8601 timestamp.`);
  return `${quoteString(text)}::TIMESTAMP_LTZ`;
}

export class FamilyWriter {
  private readonly plan: TablePlan;
  private readonly root: Table;
  private readonly target: string;
  /** Those that got rows. */
  private readonly tables: readonly Table[];

  constructor(
    private readonly family: TableFamily,
    private readonly dataset: Dataset,
    private readonly stages: Stages,
    private readonly ids: RowIds,
  ) {
    this.plan = family.plan;
    this.root = family.root;
    this.target = dataset.table(this.root.name);
    this.tables = family.tables.filter(({ rowCount }) => rowCount > 0);
  }

  /** All the DDL, which must come before the transaction. */
  async prepare(stored: StoredTables): Promise<void> {
    const { dataset, plan, stages } = this;
    await stages.send(
      this.tables.filter((table) => isMerge(plan) || !stages.isCostly || stages.of(table)),
      true,
    );
    for (const table of this.tables) await dataset.ensure(table.name, table.storedColumns, table.stored);
    if (!isMerge(plan) || plan.method === 'scd2' || this.root.rowCount === 0) return;
    for (const child of childTables(this.root.name, stored)) {
      await dataset.ensure(child, [{ name: ROOT_ID, spec: { type: 'text' } }], stored.get(child));
    }
  }

  async write(stored: StoredTables): Promise<void> {
    const { dataset, root, plan } = this;
    for (const table of this.tables) this.checkColumns(table, stored);
    const children = childTables(root.name, stored);
    if (this.family.clears && stored.has(root.name)) {
      for (const name of [root.name, ...children]) await dataset.run(`DELETE FROM ${dataset.table(name)}`);
    }
    if (root.rowCount === 0) return;
    if (!isMerge(plan)) for (const table of this.tables) await this.append(table);
    else if (plan.method === 'scd2') await this.addVersions();
    else {
      if (root.stored || (await dataset.run(`SELECT 1 FROM ${this.target} LIMIT 1`)).length > 0) {
        await this.linkToRoots(children, stored);
        await this.deleteMatches(children);
      }
      await this.insertSurvivors();
    }
  }

  private checkColumns(table: Table, stored: StoredTables): void {
    const odd = table.storedColumns.find(({ name, spec }) => {
      const found = stored.get(table.name)?.get(name)?.type;
      return found !== spec.type && !(found === 'bigint' && spec.type === 'decimal');
    });
    if (odd)
      throw new LoadError(`${table.name}.${odd.name} changed while the load ran, so it loaded nothing. Run it again.`);
  }

  private async append(table: Table): Promise<void> {
    if (this.stages.of(table)) await this.insert(table, 'TRUE');
    else await this.dataset.insert(table.name, this.ids.filled(table, table.take()));
  }

  private async insert(table: Table, condition: string, fixed?: ReadonlyMap<string, string>): Promise<void> {
    const columns = table.storedColumns;
    const names = columns.map(({ name }) => quoted(name)).join(', ');
    const values = columns.map((column) => fixed?.get(column.name) ?? this.ids.expression(table, column)).join(', ');
    await this.stages.run(
      `INSERT INTO ${this.dataset.table(table.name)} (${names}) SELECT ${values} FROM ${this.stages.of(table)} WHERE ${condition}`,
    );
  }

  /** Whether the target row `t` shares these columns' values with a staged row. */
  private isStaged(key: readonly string[]): string {
    const equal = key.map((name) => `s.${quoted(name)} = t.${quoted(name)}`).join(' AND ');
    return `EXISTS (SELECT 1 FROM ${this.stages.of(this.root)} s WHERE ${equal})`;
  }

  /** Child rows that were appended before the table was first merged learn their roots. */
  private async linkToRoots(children: readonly string[], stored: StoredTables): Promise<void> {
    const { dataset, root } = this;
    for (const child of children.filter((name) => stored.get(name)?.get(ROOT_ID)?.nullable)) {
      for (const parent of [root.name, ...children].filter((name) => isBelow(child, name))) {
        await dataset.run(
          `UPDATE ${dataset.table(child)} c SET ${ROOT_ID} = p.root_id
           FROM (SELECT DISTINCT ${ID} AS id, ${parent === root.name ? ID : ROOT_ID} AS root_id FROM ${dataset.table(parent)}) p
           WHERE c.${PARENT_ID} = p.id AND c.${ROOT_ID} IS NULL`,
        );
      }
    }
  }

  private async deleteMatches(children: readonly string[]): Promise<void> {
    const { dataset, plan, target, stages } = this;
    for (const key of [plan.primaryKey, plan.mergeKey].filter(({ length }) => length > 0)) {
      const matched = `FROM ${target} t WHERE ${this.isStaged(key)}`;
      for (const child of children) {
        await stages.run(`DELETE FROM ${dataset.table(child)} WHERE ${ROOT_ID} IN (SELECT t.${ID} ${matched})`);
      }
      await stages.run(`DELETE ${matched}`);
    }
  }

  /** A condition on any staged table: its record is the one kept for its `key`, and is not `unwanted`. */
  private async survivors(key: readonly string[], unwanted: string | undefined): Promise<string> {
    const { dedupSort } = this.plan;
    const sorted = dedupSort && this.root.columns.has(dedupSort.column);
    const order = `${sorted ? `${quoted(dedupSort.column)} ${dedupSort.order} NULLS LAST, ` : ''}${RECORD_NUMBER} DESC`;
    const [from, keys] = [`FROM ${this.stages.of(this.root)}`, key.map(quoted).join(', ')];
    const conditions = ['TRUE'];
    // Most loads drop nothing, and then no table need be searched.
    const drop = async (which: string, any = which): Promise<void> => {
      if ((await this.stages.run(`SELECT 1 ${from} ${any} LIMIT 1`)).length > 0)
        conditions.push(`${RECORD_NUMBER} NOT IN (SELECT ${RECORD_NUMBER} ${from} ${which})`);
    };
    const repeated = `QUALIFY ROW_NUMBER() OVER (PARTITION BY ${keys} ORDER BY ${order}) > 1`;
    if (keys) await drop(repeated, `GROUP BY ${keys} HAVING COUNT(*) > 1`);
    if (unwanted) await drop(`WHERE ${unwanted}`);
    return conditions.join(' AND ');
  }

  private async insertSurvivors(): Promise<void> {
    const { primaryKey, hardDelete = '' } = this.plan;
    const flag = this.root.columns.get(hardDelete);
    const isDeleted = flag && `${quoted(flag.name)} ${flag.spec.type === 'bool' ? '= TRUE' : 'IS NOT NULL'}`;
    const condition = await this.survivors(primaryKey, isDeleted);
    for (const table of this.tables) await this.insert(table, condition);
  }

  /** scd2: a row's id is the hash of its content, so a changed row is one whose id is new. */
  private async addVersions(): Promise<void> {
    const { dataset, root, target } = this;
    const { scd2, mergeKey } = this.plan;
    const boundary = timestampLiteral(scd2.boundary ?? dataset.now);
    const open = scd2.activeUntil === undefined ? 'NULL' : timestampLiteral(scd2.activeUntil);
    const isActive = `${quoted(scd2.validTo)} ${open === 'NULL' ? 'IS NULL' : `= ${open}`}`;
    const inScope = mergeKey.length > 0 ? this.isStaged(mergeKey) : 'TRUE';
    await this.stages.run(
      `UPDATE ${target} t SET ${quoted(scd2.validTo)} = ${boundary} WHERE ${isActive} AND ${inScope} AND NOT ${this.isStaged([ID])}`,
    );
    const kept = await this.survivors([ID], undefined);
    const validity = new Map([
      [scd2.validFrom, boundary],
      [scd2.validTo, open],
    ]);
    for (const table of this.tables) {
      const known = `SELECT ${ID} FROM ${dataset.table(table.name)} WHERE ${table === root ? isActive : 'TRUE'}`;
      await this.insert(table, `${kept} AND ${ID} NOT IN (${known})`, table === root ? validity : undefined);
    }
  }
}
