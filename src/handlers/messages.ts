/** What the warehouse and a worker say to each other. Every request gets one reply, in order. */

import type { DataType, Field } from '../types/data-type.js';

export type Shape = 'scalar' | 'table' | 'aggregate' | 'procedure';

/** Runs a routine's code once, and keeps its handler under `key`. */
export interface LoadRequest {
  readonly op: 'load';
  readonly key: string;
  readonly name: string;
  readonly shape: Shape;
  readonly body: string;
  readonly handler: string;
  readonly parameters: readonly Field[];
  /** One field, unless the shape is `table`. */
  readonly returns: readonly Field[];
}

/**
 * Calls a handler on the frame's rows from `from` up to `to`, or on those of its groups. Grouped rows have an extra
 * first column that numbers them from 1, in order. So do a table function's results: it names the row that produced
 * each, or is minus the partition's first for those produced at its end.
 */
export interface CallRequest {
  readonly op: 'call';
  readonly key: string;
  readonly from: number;
  readonly to: number;
  readonly groups: readonly number[] | undefined;
  readonly timezone: string;
}

export type Request = LoadRequest | CallRequest;

export interface Reply {
  /** Why the request failed, in the words of the handler's language. */
  readonly error?: string;
  /** What the handler printed or logged. */
  readonly log?: readonly string[];
  /** How many rows a table function produced for each group. */
  readonly counts?: readonly number[];
}

export const ROW_NUMBER: DataType = { kind: 'number', precision: 18, scale: 0 };
