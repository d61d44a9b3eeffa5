/** SYSTEM$PIPE_STATUS. */

import { VARCHAR } from '../../../types/data-type.js';
import { constant } from '../../values/typed.js';
import { scalar } from '../entry.js';
import { fixed, text } from '../params.js';
import { objectIn } from './shared.js';

export const pipeStatus = scalar({
  names: ['SYSTEM$PIPE_STATUS'],
  params: [fixed(text)],
  bind([name], site) {
    const pipe = objectIn('pipe', name, site);
    const executionState = pipe.properties.PIPE_EXECUTION_PAUSED ? 'PAUSED' : 'RUNNING';
    return constant(
      JSON.stringify({ executionState, pendingFileCount: site.env.pipelines.pendingFileCount(pipe) }),
      VARCHAR,
    );
  },
});
