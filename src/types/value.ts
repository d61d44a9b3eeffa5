/**
 * Exact values in memory. A value means something only beside its type:
 *
 * | Type                        | Value                                        |
 * |-----------------------------|----------------------------------------------|
 * | NUMBER(p,s)                 | bigint: the number times 10^s                |
 * | FLOAT                       | number                                       |
 * | BOOLEAN, VARCHAR, BINARY    | boolean, string, Uint8Array                  |
 * | DATE                        | number: days since 1970-01-01                |
 * | TIME                        | bigint: nanoseconds since midnight           |
 * | TIMESTAMP_*                 | Timestamp                                    |
 * | INTERVAL                    | bigint: months or nanoseconds                |
 * | VARIANT, ARRAY, OBJECT, MAP | string: the stored document (see `variant/`) |
 * | VECTOR                      | number[]                                     |
 */

import type { DataType } from './data-type.js';

export interface Timestamp {
  /** Nanoseconds since 1970: on the wall clock for NTZ, in UTC for LTZ and TZ. */
  readonly nanos: bigint;
  /** Minutes east of UTC. Zero unless the type is TIMESTAMP_TZ. */
  readonly offset: number;
}

export type Value = null | boolean | number | bigint | string | Uint8Array | Timestamp | readonly number[];

export interface TypedValue {
  readonly type: DataType;
  readonly value: Value;
}

/** On the wire, a zone is its offset in minutes plus this, which keeps it positive. */
export const OFFSET_BIAS = 1440;
