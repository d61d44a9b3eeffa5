/** One run's rows on their way to the destination. They are staged in parts, so that memory stays flat. */

import type { Dataset } from './destination/dataset.js';
import { RowIds } from './destination/row-ids.js';
import { HeldStages, type Stages, TemporaryStages } from './destination/stages.js';
import { LoadError } from './errors.js';
import { planOf, type TableHints } from './hints.js';
import { nameOf } from './records/naming.js';
import type { StoredColumns } from './records/table.js';
import { type LoadContext, TableFamily } from './records/table-family.js';

export interface Progress {
  readonly step: 'reading' | 'committing';
  readonly records: number;
}

export interface Observer {
  readonly onProgress?: ((progress: Progress) => void) | undefined;
  /** Stops the load, unless it is already committing. */
  readonly signal?: AbortSignal | undefined;
}

/** Roughly the bytes of rows that are worth sending, and those that may wait for a warehouse that is still busy. */
const SENDING_WEIGHT = 2_000_000;
const BUFFER_WEIGHT = 8_000_000;

/** A child table is known by its name, so a root's must survive the shortening of long names. */
const MAX_TABLE_NAME = 120;

const ID_PREFIX_LENGTH = 11;

export class Load implements LoadContext {
  readonly ids: RowIds;
  readonly families = new Map<string, TableFamily>();
  readonly stages: Stages;
  readonly notes: string[] = [];
  records = 0;
  /** Tables by their names as given, with the hints that they have been told. */
  private readonly given = new Map<
    string,
    { family: TableFamily; hints: TableHints; pageHints?: TableHints | undefined }
  >();
  private serials = 0;
  private sentWeight = 0;
  private reported = 0;
  private sending: Promise<void> = Promise.resolve();
  private isSending = false;

  constructor(
    dataset: Dataset,
    readonly stored: ReadonlyMap<string, StoredColumns>,
    private readonly observer: Observer,
  ) {
    const random = BigInt(`0x${dataset.uuid.replaceAll('-', '')}`);
    // Seconds since 1970, as in dlt. Random digits tell apart the loads of one millisecond.
    const loadId = `${(dataset.now.getTime() / 1000).toFixed(3)}${String(random).slice(-4)}`;
    this.ids = new RowIds(loadId, random.toString(36).slice(-ID_PREFIX_LENGTH));
    const held = dataset.session.holdRows();
    this.stages = held ? new HeldStages(held) : new TemporaryStages(dataset, this.ids.prefix);
  }

  nextSerial(): number {
    return this.serials++;
  }

  has(table: string): boolean {
    return this.stored.has(nameOf(table));
  }

  family(table: string, hints: TableHints, pageHints?: TableHints): TableFamily {
    const known = this.given.get(table);
    if (known?.hints === hints && known.pageHints === pageHints) return known.family;
    const name = nameOf(table);
    if (name.length > MAX_TABLE_NAME)
      throw new LoadError(`A table's name may have ${MAX_TABLE_NAME} characters: ${name}`);
    const plan = planOf({
      ...pageHints,
      ...Object.fromEntries(Object.entries(hints).filter(([, hint]) => hint !== undefined)),
    });
    const family = this.families.get(name) ?? new TableFamily(name, plan, this);
    if (JSON.stringify(family.plan) !== JSON.stringify(plan)) {
      throw new LoadError(`The table ${name} is loaded in two different ways in one run.`);
    }
    family.declare(hints, pageHints);
    this.families.set(name, family);
    this.given.set(table, { family, hints, pageHints });
    return family;
  }

  /** Whether it is time to `advance`. */
  isDue(): boolean {
    this.observer.signal?.throwIfAborted();
    return this.records - this.reported >= 100 || this.weight - this.sentWeight > SENDING_WEIGHT;
  }

  /** Reports progress and starts to send the waiting rows. The warehouse stores them while more are read. */
  async advance(): Promise<void> {
    this.report('reading');
    // The sending needs the event loop for each of its steps. A procedure has none.
    if (this.isSending && typeof setImmediate !== 'undefined') await new Promise((resolve) => setImmediate(resolve));
    const { weight } = this;
    if (weight - this.sentWeight <= (this.isSending ? BUFFER_WEIGHT : SENDING_WEIGHT)) return;
    this.sentWeight = weight;
    await this.sent();
    this.isSending = true;
    const tables = [...this.families.values()].flatMap((family) => family.tables);
    this.sending = this.stages.send(tables, false).then(() => {
      this.isSending = false;
    });
    // A failure is raised by the next `sent`.
    this.sending.catch(() => undefined);
  }

  sent(): Promise<void> {
    return this.sending;
  }

  report(step: Progress['step']): void {
    this.observer.signal?.throwIfAborted();
    this.reported = this.records;
    this.observer.onProgress?.({ step, records: this.records });
  }

  private get weight(): number {
    let weight = 0;
    for (const family of this.families.values()) weight += family.weight;
    return weight;
  }
}
