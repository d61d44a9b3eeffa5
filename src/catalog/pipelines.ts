/** What the catalog records about streams, tasks, dynamic tables and pipes, and what follows from those records. */

import { DAY } from '../common/durations.js';
import type { Catalog } from './catalog.js';
import type { Change } from './change.js';
import type { CatalogObject, ObjectBase, Table } from './objects.js';

/** How far a stream has been read: through this commit, at this time. */
export interface Offset {
  readonly commit: number;
  readonly time: number;
}

/** APPEND_ONLY and SHOW_INITIAL_ROWS are among its properties. */
export interface Stream extends ObjectBase {
  readonly kind: 'stream';
  /** The id of a table or view. */
  readonly source: number;
  readonly sourceKind: 'table' | 'view';
  /** The ids of the tables whose histories it reads. */
  readonly tables: readonly number[];
  readonly offset: Offset;
  /** Until it is first consumed, it shows the rows that its source had at the offset. */
  readonly initial?: boolean;
  /** It went unread for too long, so its tables keep no history for it. */
  readonly lapsed?: boolean;
}

export interface Suspension {
  readonly time: number;
  readonly reason: 'USER_SUSPENDED' | 'SUSPENDED_DUE_TO_ERRORS' | 'GRANT_OWNERSHIP' | `${string}_BECAME_ROOT`;
}

/** WAREHOUSE, SCHEDULE, CONFIG and the session parameters of its runs are among its properties. */
export interface Task extends ObjectBase {
  readonly kind: 'task';
  /** The id that users see. */
  readonly uuid: string;
  /** The statement that it runs. */
  readonly body: string;
  /** The WHEN expression. */
  readonly condition?: string;
  /** The ids of the tasks that it runs after. */
  readonly after: readonly number[];
  /** The id of the root whose finalizer it is. */
  readonly finalizes?: number;
  /** Set while it is started. An interval counts from here. */
  readonly resumedAt?: number;
  readonly suspension?: Suspension;
  /** The latest state of a root's graph to have been resumed or run. */
  readonly version?: { readonly number: number; readonly time: number; readonly outdated?: boolean };
  /** How many runs of a root's graph have failed in a row. */
  readonly failures?: number;
  readonly lastSuccess?: { readonly group: string; readonly time: number };
}

/** What makes a table dynamic. TARGET_LAG, WAREHOUSE and REFRESH_MODE are among the table's properties. */
export interface Derivation {
  readonly query: string;
  /** The whole CREATE statement, as it was written. */
  readonly text: string;
  /** When its sources held what its rows show. Absent until the first refresh. */
  readonly dataTime?: number;
  readonly suspended?: boolean;
  readonly suspendedAt?: number;
  /** How many scheduled refreshes have failed in a row. */
  readonly failures?: number;
  readonly cloned?: boolean;
}

export type DynamicTable = Table & { readonly dynamic: Derivation };

export interface Pipe extends ObjectBase {
  readonly kind: 'pipe';
  /** Its COPY statement. */
  readonly definition: string;
}

const DEFAULT_EXTENSION_DAYS = 14;

export const isDynamic = (object: CatalogObject): object is DynamicTable => object.kind === 'table' && !!object.dynamic;

/** The time until which every table of a stream keeps the history that it needs. */
export function staleAfter(catalog: Catalog, { tables, offset }: Stream): number {
  const days = tables.flatMap((id) => {
    const table = catalog.record(id);
    if (!table) return [];
    const extension = catalog.inherited(table, 'MAX_DATA_EXTENSION_TIME_IN_DAYS') ?? DEFAULT_EXTENSION_DAYS;
    return Math.max(catalog.retentionDays(table), Number(extension));
  });
  return offset.time + (days.length ? Math.min(...days) : 0) * DAY;
}

export const hasLapsed = (catalog: Catalog, stream: Stream, now: number): boolean =>
  !!stream.lapsed || now > staleAfter(catalog, stream);

export const hasLostSource = (catalog: Catalog, { source, sourceKind, tables }: Stream): boolean =>
  !catalog.get(source, sourceKind) || tables.some((id) => !catalog.get(id, 'table'));

export const isStarted = (task: Task): boolean => task.resumedAt !== undefined;

/** The tasks of one schema, and the links among them. A link holds only between tasks of one owner. */
export class TaskGraph {
  private readonly tasks: ReadonlyMap<number, Task>;

  /** With a change, the tasks are as that change leaves them so far. */
  constructor(catalog: Catalog, schema: number, change?: Change) {
    const all = [...catalog.children(schema, 'task'), ...(change?.written.values() ?? [])];
    const kept = all.filter(
      (task): task is Task => task.kind === 'task' && task.parent === schema && !change?.removed.has(task.id),
    );
    this.tasks = new Map(kept.map((task) => [task.id, task]));
  }

  get all(): Task[] {
    return [...this.tasks.values()];
  }

  predecessors(task: Task): Task[] {
    return task.after.flatMap((id) => this.linked(task, id) ?? []);
  }

  children({ id, owner }: Task): Task[] {
    return this.all.filter((other) => other.owner === owner && other.after.includes(id));
  }

  finalized(task: Task): Task | undefined {
    return this.linked(task, task.finalizes);
  }

  finalizer({ id, owner }: Task): Task | undefined {
    return this.all.find((other) => other.owner === owner && other.finalizes === id);
  }

  isRoot(task: Task): boolean {
    return this.parents(task).length === 0;
  }

  /** The task, then all that it follows. */
  ancestry(task: Task): Task[] {
    return reachable(task, (member) => this.parents(member));
  }

  /** A root is its own. Only a graph that cannot run has several, or none. */
  roots(task: Task): Task[] {
    return this.ancestry(task).filter((member) => this.isRoot(member));
  }

  /** The task, then all that follow it, without a finalizer. */
  family(task: Task): Task[] {
    return reachable(task, (member) => this.children(member));
  }

  private parents(task: Task): Task[] {
    const root = this.finalized(task);
    return root ? [root] : this.predecessors(task);
  }

  private linked({ owner }: Task, id: number | undefined): Task | undefined {
    const other = id === undefined ? undefined : this.tasks.get(id);
    return other?.owner === owner ? other : undefined;
  }
}

function reachable(start: Task, next: (task: Task) => readonly Task[]): Task[] {
  const found = new Map([[start.id, start]]);
  // A Map's iteration reaches the entries that are added during it.
  for (const task of found.values())
    for (const other of next(task)) if (!found.has(other.id)) found.set(other.id, other);
  return [...found.values()];
}
