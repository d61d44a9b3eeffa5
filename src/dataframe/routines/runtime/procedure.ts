/** Runs the handler of a procedure to its end, async though it is, before returning. */

import { Session } from '../../session.js';
import type { ValueType } from '../value-types.js';
import { ProcedureConnection } from './procedure-connection.js';
import { finish } from './promise.js';
import { argumentReader, type Handler, resultWriter, type Types } from './values.js';

export function adapt({ args: types, returns }: Types, handler: Handler): Handler {
  return (...args) => {
    const missing = argumentReader(types)(args);
    if (missing >= 0)
      throw new TypeError(`Argument ${missing + 1} is NULL. To take NULL, declare it as '${types[missing]}?'.`);
    return resultWriter(returns as ValueType)(finish(handler(new Session(new ProcedureConnection()), ...args)));
  };
}
