/** DuckDB's C API. It is required rather than imported, which spares Node a scan of the package for its exports. */

import { createRequire } from 'node:module';

export const duckdb: typeof import('@duckdb/node-bindings') = createRequire(import.meta.url)('@duckdb/node-bindings');
