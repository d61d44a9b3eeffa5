/** Handler functions. Generated from the function entries by `npm test -- -u`. */

import { scalar } from '../calls.js';

export const systemGetDefaultPythonArtifactRepository = /* @__PURE__ */ scalar(
  'SYSTEM$GET_DEFAULT_PYTHON_ARTIFACT_REPOSITORY',
  'Vvv',
  'string',
);
