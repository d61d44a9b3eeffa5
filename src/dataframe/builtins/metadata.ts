/** Metadata functions. Generated from the function entries by `npm test -- -u`. */
// biome-ignore-all format: one line for each function

import { scalar } from '../calls.js';

export const generateColumnDescription = /* @__PURE__ */ scalar('GENERATE_COLUMN_DESCRIPTION', 'CV', 'any');
export const getDdl = /* @__PURE__ */ scalar('GET_DDL', 'VVv', 'any');
export const systemGetTag = /* @__PURE__ */ scalar('SYSTEM$GET_TAG', 'VVV', 'any');
