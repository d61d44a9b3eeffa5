/** Reads a source's resources, each once, and passes their new records to the load and to their transformers. */

import type { Session } from '../dataframe/session.js';
import { Cursor, type CursorState } from './cursor.js';
import { faultIn, LoadError } from './errors.js';
import type { Load } from './load.js';
import type { Fields } from './records/json.js';
import type { TableFamily } from './records/table-family.js';
import { type Context, type Data, Page, type PageOptions, type Resource, type Source } from './resource.js';

export interface ResourceState {
  cursor?: CursorState | undefined;
  readonly own: Fields;
  /** The root tables that it has filled. */
  readonly tables: string[];
}

/** By source and resource. */
export type PipelineState = Record<string, ResourceState>;

/** Records are taken this many at a time, so that the sending of earlier rows never waits long for its turn. */
const SLICE = 100;

const isData = (value: unknown): value is Data<unknown> =>
  typeof value === 'object' && value !== null && (Symbol.iterator in value || Symbol.asyncIterator in value);

class Reader {
  private readonly cursor: Cursor | undefined;
  private readonly context: Context;
  private count = 0;

  constructor(
    private readonly resource: Resource,
    private readonly state: ResourceState,
    private readonly isSelected: boolean,
    private readonly children: readonly Reader[],
    private readonly load: Load,
    session: Session,
  ) {
    const { options } = resource;
    this.cursor = options.incremental && new Cursor(options.incremental, options, state.cursor);
    this.context = { since: this.cursor?.since, state: state.own, session, note: (line) => load.notes.push(line) };
    // Even a resource that gives no records replaces its tables.
    if (isSelected && options.disposition === 'replace') {
      const named = typeof options.table === 'function' ? [] : [options.table ?? options.name];
      for (const table of [...named, ...state.tables]) if (load.has(table)) load.family(table, options);
    }
  }

  async read(parentRecord?: unknown): Promise<void> {
    for await (const yielded of this.pull(parentRecord)) {
      const { records, options } =
        yielded instanceof Page ? yielded : new Page(Array.isArray(yielded) ? yielded : [yielded]);
      if (options.clears && this.isSelected) this.familyFor(undefined, options).clears = true;
      for (let start = 0; start < records.length; start += SLICE) {
        const admitted = this.take(records, start, options);
        for (const child of this.children) for (const record of admitted) await child.read(record);
        if (this.load.isDue()) await this.load.advance();
      }
    }
    this.state.cursor = this.cursor?.state ?? this.state.cursor;
  }

  private async *pull(parentRecord: unknown): AsyncGenerator<unknown> {
    try {
      const data = await this.resource.read(this.context, parentRecord);
      const isPage = Array.isArray(data) && !data.some((item) => Array.isArray(item) || item instanceof Page);
      if (isPage || !isData(data)) yield data;
      else yield* data;
    } catch (error) {
      throw faultIn(this.resource.options.name, error);
    }
  }

  private take(records: readonly unknown[], start: number, page: PageOptions): unknown[] {
    const { options } = this.resource;
    const admitted: unknown[] = [];
    let family: TableFamily | undefined;
    for (let index = start; index < Math.min(start + SLICE, records.length); index++) {
      this.count++;
      try {
        const given = records[index] ?? null;
        const record = (options.map && given !== null ? options.map(given as never) : given) ?? null;
        if (record === null || (this.cursor && !this.cursor.admits(record))) continue;
        if (record instanceof Promise)
          throw new LoadError('it is a promise. Await it in the resource or in a transformer.');
        admitted.push(record);
        if (!this.isSelected) continue;
        if (!family || typeof options.table === 'function') family = this.familyFor(record, page);
        family.add(record);
      } catch (error) {
        throw faultIn(page.place?.(index) ?? `${options.name}, record ${this.count}`, error);
      }
    }
    this.cursor?.settle();
    this.load.records += admitted.length;
    return admitted;
  }

  private familyFor(record: unknown, page: PageOptions): TableFamily {
    const { options } = this.resource;
    const table = typeof options.table === 'function' ? options.table(record as never) : options.table;
    const family = this.load.family(table ?? page.table ?? options.name, options, page.hints);
    if (!this.state.tables.includes(family.root.name)) this.state.tables.push(family.root.name);
    return family;
  }
}

const lineOf = (resource: Resource): Resource[] => [...(resource.parent ? lineOf(resource.parent) : []), resource];

/** Starts afresh if the rows that the state describes are being replaced, or their tables have been dropped. */
function resumed(saved: ResourceState | undefined, resource: Resource, load: Load, resets: boolean): ResourceState {
  const tables = saved?.tables.filter((table) => load.has(table)) ?? [];
  const isVoid = resets || resource.options.disposition === 'replace' || (saved?.tables.length && !tables.length);
  return saved && !isVoid ? saved : { own: {}, tables };
}

export async function extract(
  source: Source,
  state: PipelineState,
  load: Load,
  session: Session,
  resets: boolean,
): Promise<void> {
  const needed = [...new Set(source.resources.flatMap(lineOf))];
  const names = needed.map(({ options }) => options.name);
  const repeated = names.find((name, i) => names.indexOf(name) !== i);
  if (repeated) throw new LoadError(`Two resources are named ${repeated}.`);

  const readerOf = (resource: Resource): Reader => {
    const children = needed.filter(({ parent }) => parent === resource);
    const isSelected = source.resources.includes(resource);
    // A parent that is only read has a cursor of its own, so that its table misses nothing once it is loaded.
    const key = `${source.name}.${[resource, ...(isSelected ? [] : children)].map(({ options }) => options.name).join('>')}`;
    state[key] = resumed(state[key], resource, load, resets);
    return new Reader(resource, state[key], isSelected, children.map(readerOf), load, session);
  };
  for (const resource of needed) if (!resource.parent) await readerOf(resource).read();
}
