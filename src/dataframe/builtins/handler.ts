/** Handler functions. Generated from the function entries by `npm test -- -u`. */
// biome-ignore-all format: one line for each function

import { scalar } from '../calls.js';

export const systemGetDefaultPythonArtifactRepository = /* @__PURE__ */ scalar('SYSTEM$GET_DEFAULT_PYTHON_ARTIFACT_REPOSITORY', 'Vvv', 'string');
