/** Conversion functions. Generated from the function entries by `npm test -- -u`. */
// biome-ignore-all format: one line for each function

import { scalar } from '../calls.js';

export const systemTypeof = /* @__PURE__ */ scalar('SYSTEM$TYPEOF', 'C', 'string');
export const toBinary = /* @__PURE__ */ scalar('TO_BINARY', 'Cv', 'binary');
export const toBoolean = /* @__PURE__ */ scalar('TO_BOOLEAN', 'C', 'boolean');
export const toChar = /* @__PURE__ */ scalar('TO_CHAR', 'Cv', 'string');
export const toDecimal = /* @__PURE__ */ scalar('TO_DECIMAL', 'Cvvv', 'numeric');
export const toDouble = /* @__PURE__ */ scalar('TO_DOUBLE', 'Cv', 'number');
export const toNumber = /* @__PURE__ */ scalar('TO_NUMBER', 'Cvvv', 'numeric');
export const toNumeric = /* @__PURE__ */ scalar('TO_NUMERIC', 'Cvvv', 'numeric');
export const toVarchar = /* @__PURE__ */ scalar('TO_VARCHAR', 'Cv', 'string');
export const tryToBinary = /* @__PURE__ */ scalar('TRY_TO_BINARY', 'Cv', 'binary');
export const tryToBoolean = /* @__PURE__ */ scalar('TRY_TO_BOOLEAN', 'C', 'boolean');
export const tryToDecimal = /* @__PURE__ */ scalar('TRY_TO_DECIMAL', 'Cvvv', 'numeric');
export const tryToDouble = /* @__PURE__ */ scalar('TRY_TO_DOUBLE', 'Cv', 'number');
export const tryToNumber = /* @__PURE__ */ scalar('TRY_TO_NUMBER', 'Cvvv', 'numeric');
export const tryToNumeric = /* @__PURE__ */ scalar('TRY_TO_NUMERIC', 'Cvvv', 'numeric');
