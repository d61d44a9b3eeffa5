/** Window functions. Generated from the function entries by `npm test -- -u`. */
// biome-ignore-all format: one line for each function

import { aggregate } from '../calls.js';

export const conditionalChangeEvent = /* @__PURE__ */ aggregate('CONDITIONAL_CHANGE_EVENT', 'C', 'count');
export const conditionalTrueEvent = /* @__PURE__ */ aggregate('CONDITIONAL_TRUE_EVENT', 'C', 'count');
export const cumeDist = /* @__PURE__ */ aggregate('CUME_DIST', '', 'number');
export const denseRank = /* @__PURE__ */ aggregate('DENSE_RANK', '', 'count');
export const firstValue = /* @__PURE__ */ aggregate('FIRST_VALUE', 'C', 'first');
export const interpolateBfill = /* @__PURE__ */ aggregate('INTERPOLATE_BFILL', 'C', 'first');
export const interpolateFfill = /* @__PURE__ */ aggregate('INTERPOLATE_FFILL', 'C', 'first');
export const lag = /* @__PURE__ */ aggregate('LAG', 'Cvv', 'first');
export const lastValue = /* @__PURE__ */ aggregate('LAST_VALUE', 'C', 'first');
export const lead = /* @__PURE__ */ aggregate('LEAD', 'Cvv', 'first');
export const nthValue = /* @__PURE__ */ aggregate('NTH_VALUE', 'CV', 'first');
export const ntile = /* @__PURE__ */ aggregate('NTILE', 'V', 'count');
export const percentRank = /* @__PURE__ */ aggregate('PERCENT_RANK', '', 'number');
export const rank = /* @__PURE__ */ aggregate('RANK', '', 'count');
export const ratioToReport = /* @__PURE__ */ aggregate('RATIO_TO_REPORT', 'C', 'numeric');
export const rowNumber = /* @__PURE__ */ aggregate('ROW_NUMBER', '', 'count');
