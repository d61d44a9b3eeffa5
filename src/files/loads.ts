/** What is remembered of the files that have been loaded into a table. Records are stored as JSON. */

/** A record that could not be loaded. Lines, characters and rows count from 1. */
export interface RejectedRow {
  readonly message: string;
  readonly code: string;
  readonly sqlState: string;
  readonly category: 'parsing' | 'conversion' | 'check_constraint';
  readonly file: string;
  readonly column: string;
  readonly row?: number | undefined;
  readonly startLine?: number | undefined;
  /** Where the faulty field starts. */
  readonly line?: number | undefined;
  readonly character?: number | undefined;
  readonly offset?: number | undefined;
  readonly record?: string | undefined;
}

/** How many of a file's rejected rows its history keeps. */
export const REJECTS_KEPT = 1000;

export interface LoadRecord {
  /** The stage's id, or an external stage's URL. With the path and the checksum, it identifies the file. */
  readonly origin: string;
  readonly path: string;
  readonly md5: string;
  /** As LIST shows it. */
  readonly name: string;
  readonly size: number;
  readonly status: 'LOADED' | 'PARTIALLY_LOADED' | 'LOAD_FAILED';
  readonly rowsParsed: number;
  readonly rowsLoaded: number;
  readonly errorLimit: number;
  readonly errorsSeen: number;
  readonly rejects: readonly RejectedRow[];
  /** Milliseconds since 1970. */
  readonly loadedAt: number;
  readonly queryId: string;
  /** The id of the pipe that loaded it. A pipe's history is its own, and outlasts a TRUNCATE. */
  readonly pipe?: number | undefined;
}

export type LoadEvent = LoadRecord | 'truncated';

/** The records that remain after some more events. */
export function afterEvents(records: readonly LoadRecord[], events: readonly LoadEvent[]): LoadRecord[] {
  const all = [...records, ...events];
  const truncation = all.lastIndexOf('truncated');
  return all.filter(
    (event, i): event is LoadRecord => event !== 'truncated' && (i > truncation || event.pipe !== undefined),
  );
}
