/** The built-in variables that describe the latest SQL statement. */

import type { Result } from '../connection/connection.js';
import { BOOLEAN, INTEGER, VARCHAR } from '../types/data-type.js';
import { variable } from './symbols.js';

export class Status {
  readonly variables = {
    SQLROWCOUNT: variable(INTEGER, true),
    SQLFOUND: variable(BOOLEAN, true),
    SQLNOTFOUND: variable(BOOLEAN, true),
    ACTIVITY_COUNT: variable(INTEGER, true),
    SQLID: variable(VARCHAR, true),
  };

  /** After anything but DML, the first three are NULL. */
  record(result: Result | undefined): void {
    const { SQLROWCOUNT, SQLFOUND, SQLNOTFOUND, ACTIVITY_COUNT, SQLID } = this.variables;
    const changes = result?.changes;
    const changed = changes ? BigInt(changes.inserted + changes.updated + changes.deleted) : null;
    SQLROWCOUNT.value = changed;
    SQLFOUND.value = changed === null ? null : changed > 0n;
    SQLNOTFOUND.value = changed === null ? null : changed === 0n;
    ACTIVITY_COUNT.value = changed ?? (result?.statementType === 'select' ? BigInt(result.rows.count) : null);
    if (result) SQLID.value = result.queryId;
  }
}
