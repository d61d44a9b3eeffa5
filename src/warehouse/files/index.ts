/** The handlers of the statements that move, load and unload files. */

import { fail, unsupported } from '../../errors/sql-error.js';
import type { Handlers } from '../run.js';
import type { StatementRun } from '../statement-run.js';
import { copyFiles, list, remove } from './listing.js';
import { transferFiles } from './transfer.js';

export const fileHandlers = {
  putFiles: transferFiles,
  getFiles: transferFiles,
  listFiles: list,
  removeFiles: remove,
  copyFiles,
  copyIntoTable: () => fail(unsupported('COPY')),
  copyIntoLocation: () => fail(unsupported('COPY')),
  executeFile: () => fail(unsupported('EXECUTE IMMEDIATE FROM')),
  refreshStage: () => fail(unsupported('ALTER STAGE … REFRESH')),
} satisfies Handlers<StatementRun>;
