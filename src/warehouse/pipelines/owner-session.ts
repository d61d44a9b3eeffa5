/** Runs a statement as a task, dynamic table or pipe does: in a session of its own, with its owner's role alone. */

import type { CatalogObject } from '../../catalog/objects.js';
import type { RunningTask } from '../../compiler/pipelines.js';
import type { Result } from '../../connection/connection.js';
import { parametersAmong } from '../../types/parameters.js';
import { execute } from '../execute.js';
import type { Request } from '../request.js';
import type { Services } from '../services.js';
import { SessionState } from '../session-state.js';
import { warehouseOf } from './task-rules.js';

export async function executeAsOwner(
  services: Services,
  object: CatalogObject,
  request: Request,
  task?: RunningTask,
): Promise<Result> {
  const { catalog, scheduler } = services;
  const session = new SessionState(services, object.owner, 'Quinzee', {
    role: object.owner,
    secondaryRoles: [],
    database: catalog.record(object.parent)?.parent ?? null,
    schema: object.parent,
    warehouse: warehouseOf(catalog, object)?.id ?? null,
  });
  session.task = task;
  session.ownParameters = { ...parametersAmong(object.properties), AUTOCOMMIT: true };
  try {
    return await session.track(() => execute(session.frame, { ...request, parentSignal: scheduler.signal }));
  } finally {
    await session.close();
  }
}
