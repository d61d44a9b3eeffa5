/** Turns records into the rows of a root table and of its child tables, linked by dlt's id columns. */

import type { Input } from '../../dataframe/values/literals.js';
import { LoadError } from '../errors.js';
import { columnHints, isMerge, type TableHints, type TablePlan } from '../hints.js';
import { digest, documentDigest } from './digest.js';
import { asWritten, type Fields, isObject } from './json.js';
import { ID, LIST_INDEX, LOAD_ID, nameOf, PARENT_ID, pathName, ROOT_ID } from './naming.js';
import { collision, type Field, type Lists, MAX_DEPTH, RowBuilder, tooDeep } from './row-builder.js';
import { type Column, RECORD_NUMBER, type StoredColumns, Table } from './table.js';
import type { TypeSpec } from './types.js';

const MAX_TABLES = 500;
const TEXT: TypeSpec = { type: 'text' };
const BIGINT: TypeSpec = { type: 'bigint' };
const SERIAL: TypeSpec = { type: 'decimal', precision: 18, scale: 0 };

/** A row's id, or the serial number that it will be made from. */
type RowId = string | number;

/** What the families of one load share. */
export interface LoadContext {
  readonly stored: ReadonlyMap<string, StoredColumns>;
  nextSerial(): number;
}

/** A table with its place in the family. */
interface Member {
  readonly builder: RowBuilder;
  readonly path: readonly string[];
  readonly children: Map<Field, Member>;
  readonly id: SystemColumn;
  readonly parentId: SystemColumn;
  readonly listIndex: SystemColumn;
  /** These two are absent where the rows do not carry them. */
  readonly rootId: SystemColumn | undefined;
  readonly recordNumber: SystemColumn | undefined;
}

/** One of the loader's own columns, which the table gets when it is first filled. */
class SystemColumn {
  private found: Column | undefined;

  constructor(
    private readonly table: Table,
    private readonly name: string,
    private readonly spec = TEXT,
  ) {}

  ensure(): Column {
    this.found ??= this.table.columns.get(this.name) ?? this.table.add(this.name, this.spec, true);
    return this.found;
  }

  set(value: string | number): void {
    let column = this.ensure();
    if (this.spec === TEXT && typeof value === 'number')
      column = column.serials ??= this.table.add(`${this.name}$serial`, SERIAL);
    this.table.set(column, value);
  }
}

const cellOf = (table: Table, name: string): Input => table.cell(table.columns.get(name));

export class TableFamily {
  readonly root: Table;
  /** Whether the rows that were there before are removed. */
  clears: boolean;
  private readonly members = new Map<string, Member>();
  private readonly top: Member;
  private readonly loadId: SystemColumn;
  private cells = 0;
  private records = 0;
  private rootId: RowId = '';

  constructor(
    name: string,
    readonly plan: TablePlan,
    private readonly load: LoadContext,
  ) {
    this.top = this.member([name]);
    this.root = this.top.builder.table;
    this.loadId = new SystemColumn(this.root, LOAD_ID);
    this.clears = plan.method === 'replace';
    for (const key of [...plan.primaryKey, ...plan.mergeKey]) this.root.required.add(key);
    if (plan.method !== 'scd2') return;
    for (const column of [plan.scd2.validFrom, plan.scd2.validTo]) this.root.add(column, { type: 'timestamp' });
  }

  /** The root comes first. */
  get tables(): Table[] {
    return [...this.members.values()].map(({ builder }) => builder.table);
  }

  /** Roughly the bytes of all the rows made so far. */
  get weight(): number {
    let characters = 0;
    for (const { builder } of this.members.values()) characters += builder.characters;
    return this.cells * 16 + characters;
  }

  /** What the program `gave` takes precedence over what the source `found`. */
  declare(gave: TableHints, found: TableHints = {}): void {
    const { root } = this;
    for (const [path, columns] of [found, gave].flatMap(({ childColumns = {} }) => Object.entries(childColumns))) {
      const { hints } = this.member([root.name, nameOf(path)]).builder.table;
      for (const [name, hint] of columnHints(columns)) hints.set(name, hint);
    }
    for (const [name, hint] of new Map([...columnHints(found.columns), ...columnHints(gave.columns)])) {
      root.hints.set(name, hint);
      if (hint.nullable === false) root.required.add(name);
      if (!root.find(name) && this.top.builder.columnMode === 'evolve') root.add(name, hint);
    }
  }

  add(record: unknown): void {
    const { root, plan } = this;
    const document = isObject(record) ? record : { value: record };
    const lists = this.build(this.top, document, plan.maxNesting);
    if (!lists) return;
    for (const name of root.required) {
      if (cellOf(root, name) !== null) continue;
      throw new LoadError(
        `${root.name}.${name} needs a ${root.find(name)?.spec.type ?? 'non-null'} value in every row`,
      );
    }
    this.records++;
    this.rootId = this.idOf(document);
    this.loadId.ensure();
    this.keep(this.top, lists, this.rootId, plan.maxNesting);
  }

  private idOf(document: Fields): RowId {
    const { root, plan } = this;
    if (plan.method === 'scd2') {
      return documentDigest(Object.fromEntries(Object.entries(document).filter(([key]) => !key.startsWith('_dlt'))));
    }
    const given = cellOf(root, ID);
    if (given) return String(given);
    if (plan.method !== 'upsert') return this.load.nextSerial();
    return documentDigest(Object.fromEntries(plan.primaryKey.map((name) => [name, cellOf(root, name)])));
  }

  private member(path: readonly string[]): Member {
    const name = pathName(path);
    const known = this.members.get(name);
    if (known) return known;
    if (this.members.size === MAX_TABLES) throw new LoadError(`it would make more than ${MAX_TABLES} child tables`);
    if (path.length > MAX_DEPTH) throw tooDeep();
    const stored = this.load.stored.get(name);
    const hasRootId = stored?.has(ROOT_ID) || (isMerge(this.plan) && this.plan.method !== 'scd2');
    const table = new Table(name, stored, path.length === 1);
    const member = {
      builder: new RowBuilder(table, this.plan.contract),
      path,
      children: new Map(),
      id: new SystemColumn(table, ID),
      parentId: new SystemColumn(table, PARENT_ID),
      listIndex: new SystemColumn(table, LIST_INDEX, BIGINT),
      rootId: hasRootId ? new SystemColumn(table, ROOT_ID) : undefined,
      recordNumber: isMerge(this.plan) ? new SystemColumn(table, RECORD_NUMBER, SERIAL) : undefined,
    };
    this.members.set(name, member);
    return member;
  }

  private build({ builder }: Member, document: Fields, levels: number): Lists | undefined {
    const { table } = builder;
    const { tables } = this.plan.contract;
    if (table.stored || tables === 'evolve') return builder.build(document, levels);
    if (tables === 'freeze') throw new LoadError(`${table.name} would be a new table, and the contract freezes tables`);
    table.discarded++;
    return undefined;
  }

  private keep(member: Member, lists: Lists, id: RowId, levels: number): void {
    const { table } = member.builder;
    member.id.set(id);
    member.recordNumber?.set(this.records);
    table.keepRow();
    this.cells += table.columns.size;
    for (const list of lists) {
      const { field, value } = list;
      if (value.length === 0) continue;
      const first = lists.find((other) => other.field.name === field.name && other.value.length > 0) ?? list;
      if (first !== list) throw collision(first.field, field, `table ${pathName([table.name, field.name])}`);
      let child = member.children.get(field);
      if (!child) {
        child = this.member([...member.path, ...field.names]);
        member.children.set(field, child);
      }
      this.addList(child, value, id, levels - 1);
    }
  }

  private addList(member: Member, list: unknown[], parentId: RowId, levels: number): void {
    const { table } = member.builder;
    const hasStableIds = this.plan.method === 'upsert' || this.plan.method === 'scd2';
    for (let index = 0; index < list.length; index++) {
      const item = list[index];
      const depth = Array.isArray(item) ? levels - 1 : levels;
      const lists = this.build(member, asDocument(list, index), depth);
      if (!lists) continue;
      member.rootId?.set(this.rootId);
      member.parentId.set(parentId);
      member.listIndex.set(index);
      const id = hasStableIds ? digest(`${parentId}_${table.name}_${index}`) : this.load.nextSerial();
      this.keep(member, lists, id, depth);
    }
  }
}

/** An element that is no object gets a key: `list` for an array, and `value` for the rest. */
function asDocument(list: unknown[], index: number): Fields {
  const item = list[index];
  if (typeof item === 'number') return { value: asWritten(list, index, item) };
  if (Array.isArray(item)) return { list: item };
  return isObject(item) ? item : { value: item };
}
