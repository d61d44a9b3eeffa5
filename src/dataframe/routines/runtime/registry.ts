/** Inside a procedure nothing can be bundled, so a routine is only called by its name. */

import { DataFrameError } from '../../errors.js';
import { readParts } from '../../syntax.js';
import type { Definition } from '../definition.js';

export async function registered({ options }: Definition): Promise<string[]> {
  if (options.name !== undefined) return readParts(options.name);
  throw new DataFrameError(
    'A routine that a procedure imports needs a name, and has to be registered or deployed first.',
  );
}
