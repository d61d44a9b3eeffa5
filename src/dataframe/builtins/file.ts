/** File functions. Generated from the function entries by `npm test -- -u`. */
// biome-ignore-all format: one line for each function

import { scalar } from '../calls.js';

export const buildScopedFileUrl = /* @__PURE__ */ scalar('BUILD_SCOPED_FILE_URL', 'VVc', 'any');
export const getAbsolutePath = /* @__PURE__ */ scalar('GET_ABSOLUTE_PATH', 'VV', 'any');
export const getRelativePath = /* @__PURE__ */ scalar('GET_RELATIVE_PATH', 'VV', 'any');
export const getStageLocation = /* @__PURE__ */ scalar('GET_STAGE_LOCATION', 'V', 'any');
