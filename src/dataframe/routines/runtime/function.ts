/** Runs the handler of a scalar function. */

import type { ValueType } from '../value-types.js';
import { argumentReader, type Handler, resultWriter, type Types } from './values.js';

export function adapt({ args: types, returns }: Types, handler: Handler): Handler {
  const [read, write] = [argumentReader(types), resultWriter(returns as ValueType)];
  return (...args) => (read(args) < 0 ? write(handler(...args)) : undefined);
}
