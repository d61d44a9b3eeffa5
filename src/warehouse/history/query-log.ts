/** The statements that are running or have run, with their results, within fixed bounds of memory. */

import type { Routine } from '../../catalog/objects.js';
import type { Mutable } from '../../common/mutable.js';
import type { QuerySummary } from '../../compiler/environment.js';
import type { Result } from '../../connection/connection.js';
import type { Rows } from '../../connection/rows.js';
import type { Operator } from '../../engine/profile.js';
import { batchBytes } from '../../engine/raw-batch.js';
import { canceled } from '../../errors/engine.js';
import type { SqlError } from '../../errors/sql-error.js';
import { redact } from './redact.js';

export const MAX_QUERIES = 10_000;
/** How far past its limit a collection grows before it is cut back. */
export const SLACK = 1.05;
const MAX_TEXT_LENGTH = 100_000;
const MAX_TOTAL_TEXT_LENGTH = 50_000_000;
/** Over all results but the latest, which is kept whatever its size. */
const MAX_RESULT_BYTES = 256 * 2 ** 20;

export interface QueryRecord extends Mutable<QuerySummary> {
  readonly userId: number;
  /** The role to which the session's access token restricts it. */
  readonly tokenRole: number | undefined;
  readonly warehouseId: number | null;
  /** The role of the owner's rights procedure that ran the statement, if one did. */
  readonly ownerRole: number | undefined;
  /** Absent while the statement runs, if it failed, and once newer results have pushed it out. */
  result: Result | undefined;
  /** The procedure that a CALL ran. */
  procedure?: Routine;
  /** The profile of a query that the console ran. */
  operators?: readonly Operator[];
  /** The time that its requests have spent with workers, which may be at work at once. */
  handlerMillis?: number;
}

interface Running {
  readonly record: QueryRecord;
  readonly controller: AbortController;
}

const textLengthOf = ({ text, log = [] }: QueryRecord): number =>
  log.reduce((sum, { message }) => sum + message.length, text.length);

const bytesOf = ({ batches, width }: Rows): number => batches.reduce((sum, batch) => sum + batchBytes(batch, width), 0);

/** A slice would keep the whole of a long text in memory, so it is copied. */
const clipped = (text: string, length: number): string =>
  text.length > length ? Buffer.from(text.slice(0, length)).toString() : text;

export const historyText = (text: string): string => redact(clipped(text, MAX_TEXT_LENGTH));

const MAX_LOG_LINES = 1000;
const MAX_LOG_LINE_LENGTH = 4000;

/** Keeps the start of a statement's log. */
export function addToLog(record: QueryRecord, { name, owner }: { name: string; owner: number }, text: string): void {
  record.log ??= [];
  if (record.log.length < MAX_LOG_LINES)
    record.log.push({ source: name, owner, message: clipped(text, MAX_LOG_LINE_LENGTH) });
}

export class QueryLog {
  private readonly active = new Map<string, Running>();
  private readonly ended = new Map<string, QueryRecord>();
  /** Those that still have their result, with its size. */
  private readonly resultSizes = new Map<QueryRecord, number>();
  private textLength = 0;
  private resultBytes = 0;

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
    this.ended.set(record.id, record);
    // Until its stack has been read, an error keeps the objects of each frame alive.
    void record.error?.stack;
    this.textLength += textLengthOf(record);
    if (record.result) this.keepResult(record, bytesOf(record.result.rows));
    if (this.ended.size > SLACK * MAX_QUERIES || this.textLength > SLACK * MAX_TOTAL_TEXT_LENGTH) this.forgetOldest();
  }

  /** Forgets many at once, since finding the first entry of a Map is slow after deletions. */
  private forgetOldest(): void {
    for (const oldest of this.ended.values()) {
      if (this.ended.size <= MAX_QUERIES && this.textLength <= MAX_TOTAL_TEXT_LENGTH) break;
      this.dropResult(oldest);
      this.ended.delete(oldest.id);
      this.textLength -= textLengthOf(oldest);
    }
  }

  private keepResult(record: QueryRecord, size: number): void {
    if (this.resultBytes > MAX_RESULT_BYTES) {
      for (const older of this.resultSizes.keys()) if (this.resultBytes > MAX_RESULT_BYTES) this.dropResult(older);
    }
    this.resultSizes.set(record, size);
    this.resultBytes += size;
  }

  private dropResult(record: QueryRecord): void {
    this.resultBytes -= this.resultSizes.get(record) ?? 0;
    this.resultSizes.delete(record);
    record.result = undefined;
  }
}

/** Who ran a statement, or asks about one. */
export type Requester = Pick<QueryRecord, 'userId' | 'tokenRole'>;

/** Users reach their own statements, but a token for one role reaches only those run under such a token. */
export const reaches = (asker: Requester, runner: Requester): boolean =>
  asker.userId === runner.userId && (asker.tokenRole === undefined || asker.tokenRole === runner.tokenRole);
