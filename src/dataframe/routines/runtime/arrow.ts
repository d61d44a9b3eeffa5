/** Stands in for the Arrow library, which needs more than Snowflake's JavaScript has. */

import { DataFrameError } from '../../errors.js';

export function arrowTable(): never {
  throw new DataFrameError('toArrow() is not available inside a procedure.');
}
