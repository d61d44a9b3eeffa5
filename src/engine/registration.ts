/** Registers JavaScript functions with DuckDB. */

import type { Connection, DataChunk, LogicalType, Vector } from '@duckdb/node-bindings';
import { asSqlError } from '../errors/engine.js';
import { duckdb } from './duckdb.js';
import { debug, marked } from './failure.js';

/** A thrown error keeps only its message on the way through DuckDB. */
export function guarded<Args extends unknown[]>(work: (...args: Args) => void): (...args: Args) => void {
  return (...args) => {
    try {
      work(...args);
    } catch (error) {
      debug('%o', error);
      throw new Error(marked(asSqlError(error)));
    }
  };
}

export interface ScalarFunction {
  readonly name: string;
  readonly returns: LogicalType;
  readonly volatile: boolean;
  /** `id` is the first row's first argument. The other arguments may be of any type, and NULL. */
  run(id: number, input: DataChunk, output: Vector, length: number): void;
}

export function registerScalar(connection: Connection, { name, returns, volatile, run }: ScalarFunction): void {
  const scalar = duckdb.create_scalar_function();
  duckdb.scalar_function_set_name(scalar, name);
  duckdb.scalar_function_add_parameter(scalar, duckdb.create_logical_type(duckdb.Type.INTEGER));
  duckdb.scalar_function_set_varargs(scalar, duckdb.create_logical_type(duckdb.Type.ANY));
  duckdb.scalar_function_set_return_type(scalar, returns);
  duckdb.scalar_function_set_special_handling(scalar);
  if (volatile) duckdb.scalar_function_set_volatile(scalar);
  duckdb.scalar_function_set_function(
    scalar,
    guarded((_, input, output) => {
      const length = duckdb.data_chunk_get_size(input);
      if (length === 0) return;
      const id = duckdb.vector_get_data(duckdb.data_chunk_get_vector(input, 0), 4) as Buffer;
      run(id.readInt32LE(), input, output, length);
    }),
  );
  duckdb.register_scalar_function(connection, scalar);
  duckdb.destroy_scalar_function_sync(scalar);
}
