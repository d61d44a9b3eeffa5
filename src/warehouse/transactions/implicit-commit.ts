/** When DDL commits the open transaction. Snowflake's documentation says always, and its behaviour is finer. */

import type { CatalogCommit } from '../../catalog/catalog.js';
import { SqlError } from '../../errors/sql-error.js';
import type { ObjectKind } from '../../sql/ast/ddl.js';
import type { Statement } from '../../sql/ast/statement.js';
import type { Run } from '../run.js';

const CREATED_INSIDE: readonly ObjectKind[] = ['schema', 'sequence', 'stage', 'fileFormat', 'stream', 'task'];
const ALTERED_INSIDE: readonly ObjectKind[] = ['stage', 'fileFormat'];

/** A column that exists already, or does not exist: Snowflake finds these out only after it has committed. */
const LATE_ERRORS = ['001430', '001431'];

function leavesOpen(statement: Statement): boolean {
  if (statement.kind === 'createObject') return CREATED_INSIDE.includes(statement.objectKind);
  if (statement.kind === 'alter') return ALTERED_INSIDE.includes(statement.object.objectKind);
  return ['createRoutine', 'createPolicy', 'createStream', 'createTask'].includes(statement.kind);
}

/** A statement that does not compile, or that finds its table there already, commits nothing. */
export async function commitBefore(statement: Statement, run: Run, handle: (run: Run) => unknown): Promise<void> {
  const { scope } = run.frame;
  if (!scope.current || leavesOpen(statement)) return;
  let planned: CatalogCommit | undefined;
  try {
    planned = await run.rehearse(handle);
  } catch (error) {
    if (!(error instanceof SqlError && LATE_ERRORS.includes(error.code))) throw error;
  }
  if (statement.kind === 'createTable' && statement.existing === 'keep' && !planned?.statements.length) return;
  await scope.commit();
}
