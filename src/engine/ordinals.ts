/** Numbers rows on any number of threads. DuckDB's `row_number` and `nextval` hold a whole query to one. */

import type { Connection, DataChunk, Vector } from '@duckdb/node-bindings';
import { fail } from '../errors/sql-error.js';
import { duckdb } from './duckdb.js';
import { registerScalar } from './registration.js';
import { raw, type Sql, sql } from './sql.js';

const NAME = raw('js_ordinal');

export class Ordinals {
  /** How many rows each counter has numbered, by its id. */
  readonly counters = new Map<number, { last: number }>();
  private isRegistered = false;

  constructor(private readonly connection: Connection) {}

  expression(id: number): Sql {
    if (!this.isRegistered) {
      // 64-bit integers, whose high halves stay zero.
      const halves = new Uint32Array(2 * duckdb.vector_size());
      const returns = duckdb.create_logical_type(duckdb.Type.BIGINT);
      const run = (counter: number, _: DataChunk, output: Vector, length: number): void => {
        const count = this.counters.get(counter) ?? fail(new Error('A counter was used after its release'));
        for (let row = 0; row < length; row++) halves[2 * row] = count.last + row + 1;
        count.last += length;
        duckdb.copy_data_to_vector(output, 0, halves.buffer, 0, 8 * length);
      };
      registerScalar(this.connection, { name: NAME, returns, volatile: true, run });
      this.isRegistered = true;
    }
    return sql`${NAME}(${id})`;
  }
}
