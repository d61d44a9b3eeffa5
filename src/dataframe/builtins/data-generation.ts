/** Data generation functions. Generated from the function entries by `npm test -- -u`. */
// biome-ignore-all format: one line for each function

import { scalar } from '../calls.js';

export const hash = /* @__PURE__ */ scalar('HASH', 'Cc*', 'numeric');
export const normal = /* @__PURE__ */ scalar('NORMAL', 'VVC', 'number');
export const random = /* @__PURE__ */ scalar('RANDOM', 'v', 'numeric');
export const randstr = /* @__PURE__ */ scalar('RANDSTR', 'CC', 'string');
export const seq1 = /* @__PURE__ */ scalar('SEQ1', 'v', 'count');
export const seq2 = /* @__PURE__ */ scalar('SEQ2', 'v', 'count');
export const seq4 = /* @__PURE__ */ scalar('SEQ4', 'v', 'count');
export const seq8 = /* @__PURE__ */ scalar('SEQ8', 'v', 'numeric');
export const uniform = /* @__PURE__ */ scalar('UNIFORM', 'VVC', 'number');
export const uuidString = /* @__PURE__ */ scalar('UUID_STRING', 'cv', 'string');
export const zipf = /* @__PURE__ */ scalar('ZIPF', 'VVC', 'number');
