/** History functions. Generated from the function entries by `npm test -- -u`. */
// biome-ignore-all format: one line for each function

import { scalar } from '../calls.js';

export const systemAbortSession = /* @__PURE__ */ scalar('SYSTEM$ABORT_SESSION', 'C', 'string');
export const systemAbortTransaction = /* @__PURE__ */ scalar('SYSTEM$ABORT_TRANSACTION', 'C', 'string');
export const systemCancelAllQueries = /* @__PURE__ */ scalar('SYSTEM$CANCEL_ALL_QUERIES', 'C', 'string');
export const systemCancelQuery = /* @__PURE__ */ scalar('SYSTEM$CANCEL_QUERY', 'C', 'string');
export const systemWait = /* @__PURE__ */ scalar('SYSTEM$WAIT', 'Cv', 'string');
