/** The handlers of the statements that are particular to streams, tasks, dynamic tables and pipes. */

import { ddl, type Handlers, status } from '../run.js';
import { alterDynamicTable, createDynamicTable } from './dynamic-tables.js';
import { createPipe, refreshPipe } from './pipes.js';
import { createStream } from './streams.js';
import { alterTask, createTask, executeTask } from './tasks.js';

export const pipelineHandlers = {
  createStream: ddl(createStream),
  createTask: ddl(createTask),
  alterTask: ddl(alterTask),
  executeTask,
  createDynamicTable: ddl(createDynamicTable),
  alterDynamicTable: ddl(alterDynamicTable),
  createPipe: ddl(createPipe),
  refreshPipe: (statement, run) => (run.describeOnly ? status() : refreshPipe(statement, run)),
} satisfies Handlers;
