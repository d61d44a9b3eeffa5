/** The statements that are running or have run, with their results, within fixed bounds of memory. */

import type { QuerySummary } from '../../compiler/environment.js';
import type { Result } from '../../connection/connection.js';
import { canceled } from '../../errors/engine.js';
import type { SqlError } from '../../errors/sql-error.js';
import { redact } from './redact.js';

const MAX_QUERIES = 10_000;
const MAX_TEXT_LENGTH = 100_000;
const MAX_TOTAL_TEXT_LENGTH = 50_000_000;
/** Over all results but the latest, which is kept whatever its size. */
const MAX_TOTAL_CELLS = 10_000_000;

type Mutable<T> = { -readonly [Key in keyof T]: T[Key] };

export interface QueryRecord extends Mutable<QuerySummary> {
  readonly userId: number;
  readonly warehouseId: number | null;
  /** The role of the owner's rights procedure that ran the statement, if one did. */
  readonly ownerRole: number | undefined;
  /** Absent while the statement runs, if it failed, and once newer results have pushed it out. */
  result: Result | undefined;
  /** What handlers printed or logged while it ran. */
  log?: string[];
}

interface Running {
  readonly record: QueryRecord;
  readonly controller: AbortController;
}

const cellsOf = ({ result }: QueryRecord): number => (result ? result.rows.count * result.rows.width : 0);

/** A slice would keep the whole of a long text in memory, so it is copied. */
export const historyText = (text: string): string =>
  redact(text.length > MAX_TEXT_LENGTH ? Buffer.from(text.slice(0, MAX_TEXT_LENGTH)).toString() : text);

export class QueryLog {
  private readonly active = new Map<string, Running>();
  private readonly ended = new Map<string, QueryRecord>();
  private readonly withResults = new Set<QueryRecord>();
  private textLength = 0;
  private cells = 0;

  get(id: string): QueryRecord | undefined {
    return this.ended.get(id) ?? this.active.get(id)?.record;
  }

  running(): QueryRecord[] {
    return [...this.active.values()].map(({ record }) => record);
  }

  /** In the order of ending, then those that have not. */
  all(): QueryRecord[] {
    return [...this.ended.values(), ...this.running()];
  }

  start(record: QueryRecord, controller: AbortController): void {
    this.active.set(record.id, { record, controller });
  }

  /** Says whether the statement was running. */
  cancel(id: string, reason: SqlError = canceled()): boolean {
    this.active.get(id)?.controller.abort(reason);
    return this.active.has(id);
  }

  end(record: QueryRecord): void {
    this.active.delete(record.id);
    for (const older of this.withResults) {
      if (this.cells <= MAX_TOTAL_CELLS) break;
      this.dropResult(older);
    }
    this.ended.set(record.id, record);
    this.withResults.add(record);
    this.textLength += record.text.length;
    this.cells += cellsOf(record);
    if (this.ended.size > 2 * MAX_QUERIES || this.textLength > 2 * MAX_TOTAL_TEXT_LENGTH) this.forgetOldest();
  }

  private forgetOldest(): void {
    for (const oldest of this.ended.values()) {
      if (this.ended.size <= MAX_QUERIES && this.textLength <= MAX_TOTAL_TEXT_LENGTH) break;
      this.dropResult(oldest);
      this.ended.delete(oldest.id);
      this.textLength -= oldest.text.length;
    }
  }

  private dropResult(record: QueryRecord): void {
    this.cells -= cellsOf(record);
    this.withResults.delete(record);
    record.result = undefined;
  }
}
