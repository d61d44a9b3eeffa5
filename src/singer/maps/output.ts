/** A stream as a target sees it. Several may be made from one table. */

import type { Schema } from '../catalog.js';
import type { Members } from '../datum.js';

export interface Output {
  readonly stream: string;
  readonly schema: Schema;
  readonly keyProperties: readonly string[] | null;
  /** Absent where records pass as they are. It gives undefined for a record to leave out. */
  readonly transform?: ((record: Members) => Members | undefined) | undefined;
}
