/** The handlers of the statements that move, load and unload files. */

import { ddl, type Handlers } from '../run.js';
import type { StatementRun } from '../statement-run.js';
import { copyIntoTable } from './copy-into-table.js';
import { refreshStage } from './directory.js';
import { executeFile } from './execute-file.js';
import { copyFiles, list, remove } from './listing.js';
import { transferFiles } from './transfer.js';
import { copyIntoLocation } from './unload.js';

export const fileHandlers = {
  putFiles: transferFiles,
  getFiles: transferFiles,
  listFiles: list,
  removeFiles: remove,
  copyFiles,
  copyIntoTable,
  copyIntoLocation,
  executeFile,
  refreshStage: ddl(refreshStage),
} satisfies Handlers<StatementRun>;
