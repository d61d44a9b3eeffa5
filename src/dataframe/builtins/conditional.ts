/** Conditional functions. Generated from the function entries by `npm test -- -u`. */
// biome-ignore-all format: one line for each function

import { scalar } from '../calls.js';

export const booland = /* @__PURE__ */ scalar('BOOLAND', 'CC', 'boolean');
export const boolnot = /* @__PURE__ */ scalar('BOOLNOT', 'C', 'boolean');
export const boolor = /* @__PURE__ */ scalar('BOOLOR', 'CC', 'boolean');
export const boolxor = /* @__PURE__ */ scalar('BOOLXOR', 'CC', 'boolean');
export const coalesce = /* @__PURE__ */ scalar('COALESCE', 'CCc*', 'first');
export const decode = /* @__PURE__ */ scalar('DECODE', 'CVVv*', 'any');
export const equalNull = /* @__PURE__ */ scalar('EQUAL_NULL', 'CC', 'boolean');
export const greatest = /* @__PURE__ */ scalar('GREATEST', 'Cc*', 'first');
export const greatestIgnoreNulls = /* @__PURE__ */ scalar('GREATEST_IGNORE_NULLS', 'Cc*', 'first');
export const iff = /* @__PURE__ */ scalar('IFF', 'CVV', 'any');
export const ifnull = /* @__PURE__ */ scalar('IFNULL', 'CC', 'first');
export const least = /* @__PURE__ */ scalar('LEAST', 'Cc*', 'first');
export const leastIgnoreNulls = /* @__PURE__ */ scalar('LEAST_IGNORE_NULLS', 'Cc*', 'first');
export const nullif = /* @__PURE__ */ scalar('NULLIF', 'CC', 'first');
export const nullifzero = /* @__PURE__ */ scalar('NULLIFZERO', 'C', 'numeric');
export const nvl = /* @__PURE__ */ scalar('NVL', 'CC', 'first');
export const nvl2 = /* @__PURE__ */ scalar('NVL2', 'CCC', 'any');
export const regrValx = /* @__PURE__ */ scalar('REGR_VALX', 'CC', 'number');
export const regrValy = /* @__PURE__ */ scalar('REGR_VALY', 'CC', 'number');
export const zeroifnull = /* @__PURE__ */ scalar('ZEROIFNULL', 'C', 'numeric');
