/** Flattens one object into a row of a table, adding the columns that its contract allows. */

import { toJson } from '../../dataframe/values/literals.js';
import { LoadError } from '../errors.js';
import type { Contract, ContractMode } from '../hints.js';
import { converterFor, inferType, typeOf } from './coerce.js';
import { asWritten, type Fields, isObject } from './json.js';
import { nameOf, pathName } from './naming.js';
import type { Column, Table } from './table.js';
import type { TypeSpec } from './types.js';

export const MAX_DEPTH = 100;

/** A key at its place in the documents. It remembers its names, so that each is worked out once. */
export class Field {
  readonly name: string;
  column: Column | undefined;
  private readonly members = new Map<string, Field>();
  /** The members of the last object, in its order, which the next one nearly always shares. */
  private readonly recent: Field[] = [];

  constructor(
    readonly keys: readonly string[],
    readonly names: readonly string[],
    private readonly key = '',
  ) {
    this.name = pathName(names);
  }

  member(key: string, position: number): Field {
    let field = this.recent[position];
    if (field?.key === key) return field;
    field = this.members.get(key);
    if (!field) {
      field = new Field([...this.keys, key], [...this.names, nameOf(key)], key);
      this.members.set(key, field);
    }
    this.recent[position] = field;
    return field;
  }
}

export interface Nested<T> {
  readonly field: Field;
  readonly value: T;
}

/** A row's arrays, which become child tables. */
export type Lists = readonly Nested<unknown[]>[];

const NO_LISTS: Lists = [];

/** Most rows have few such members or none, and a first push would make room for seventeen. */
function appended<T>(items: T[] | undefined, item: T): T[] {
  items?.push(item);
  return items ?? [item];
}

export const tooDeep = (): LoadError =>
  new LoadError(`it is nested more than ${MAX_DEPTH} levels deep, or contains itself`);

export const collision = (first: Field, second: Field, target: string): LoadError =>
  new LoadError(
    `the keys '${first.keys.join('.')}' and '${second.keys.join('.')}' both become the ${target}. Rename one of them.`,
  );

export class RowBuilder {
  /** Characters of text that the rows have taken. */
  characters = 0;
  private readonly top = new Field([], []);
  /** By column, the key that last filled it. */
  private readonly writers: Field[] = [];
  /** Values that need a new column. They wait until the contract has accepted their whole row. */
  private homeless: Nested<unknown>[] = [];
  private lists: Nested<unknown[]>[] | undefined;

  constructor(
    readonly table: Table,
    private readonly contract: Contract,
  ) {}

  /** `levels` is how far to flatten. Undefined if the contract discards the row. */
  build(document: Fields, levels: number): Lists | undefined {
    this.lists = undefined;
    this.flatten(document, this.top, levels);
    const lists = this.lists ?? NO_LISTS;
    if (this.homeless.length === 0) return lists;
    const { homeless } = this;
    this.homeless = [];
    const modes = homeless.map((member) => this.modeFor(member));
    if (modes.includes('discardRow')) {
      this.table.discardRow();
      return undefined;
    }
    homeless.forEach(({ field, value }, i) => {
      if (modes[i] === 'discardValue') this.table.discarded++;
      else while (!this.place(field, value)) this.table.add(...this.neededColumn(field, value));
    });
    return lists;
  }

  /** A new table takes all the columns of its first load. */
  get columnMode(): ContractMode {
    return this.table.stored ? this.contract.columns : 'evolve';
  }

  private flatten(object: Fields, parent: Field, levels: number): void {
    let objects: Nested<Fields>[] | undefined;
    let position = 0;
    // This is the one way through an object for which V8 makes no array and searches for no key.
    for (const key in object) {
      let value = object[key];
      position++;
      // biome-ignore lint/suspicious/noPrototypeBuiltins: V8 removes the test only when it is written so
      if (value === null || value === undefined || !Object.prototype.hasOwnProperty.call(object, key)) continue;
      const field = parent.member(key, position - 1);
      if (typeof value === 'number') value = asWritten(object, key, value);
      else if (typeof value === 'object' && levels > 0 && !this.isJson(field)) {
        if (Array.isArray(value)) {
          this.lists = appended(this.lists, { field, value });
          continue;
        }
        if (isObject(value)) {
          objects = appended(objects, { field, value });
          continue;
        }
      }
      if (!this.place(field, value)) this.homeless.push({ field, value });
    }
    if (!objects) return;
    if (parent.keys.length === MAX_DEPTH) throw tooDeep();
    // The last object comes first, which gives the columns dlt's order.
    for (const { field, value } of objects.reverse()) this.flatten(value, field, levels - 1);
  }

  private isJson({ name, column }: Field): boolean {
    if (column) return column.spec.type === 'json';
    const { columns, stored, hints } = this.table;
    return (columns.get(name)?.spec ?? stored?.get(name) ?? hints.get(name))?.type === 'json';
  }

  /** Stores a value in its column or in the variant for its type. False if that column is missing. */
  private place(field: Field, value: unknown): boolean {
    field.column ??= this.table.find(field.name);
    let { column } = field;
    if (!column) return false;
    let cell = column.convert(value);
    if (cell === undefined) {
      column = this.table.find(this.neededColumn(field, value)[0]);
      if (!column) return false;
      cell = column.convert(value);
      if (cell === undefined) throw new LoadError(`the value of '${field.keys.join('.')}' does not fit ${column.name}`);
    }
    const { index } = column;
    const taken = this.table.cell(column);
    if (taken !== null && toJson(taken) !== toJson(cell)) {
      throw collision(this.writers[index] ?? field, field, `column ${column.name}`);
    }
    if (typeof cell === 'string') this.characters += cell.length;
    this.table.set(column, cell);
    this.writers[index] = field;
    return true;
  }

  private neededColumn({ name }: Field, value: unknown): [string, TypeSpec] {
    const hint = this.table.hints.get(name);
    if (!this.table.find(name)) return [name, hint ?? { type: inferType(value) }];
    // A source such as CSV gives its values as text, and their type as a hint.
    if (hint && converterFor(hint)(value) !== undefined) return [pathName([name, `v_${hint.type}`]), hint];
    return [pathName([name, `v_${typeOf(value)}`]), { type: inferType(value) }];
  }

  private modeFor({ field, value }: Nested<unknown>): ContractMode {
    const column = this.table.find(field.name);
    const mode = column ? this.contract.dataType : this.columnMode;
    if (mode !== 'freeze') return mode;
    const place = `${this.table.name}.${field.name}`;
    throw new LoadError(
      column
        ? `${place} is ${column.spec.type}, but the value is ${typeOf(value)}, and the contract freezes data types`
        : `${place} would be a new column, and the contract freezes columns`,
    );
  }
}
