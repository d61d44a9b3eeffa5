/** The handlers of statements that read the catalog. */

import type { Environment, StoredResult } from '../../compiler/environment.js';
import type { StatementType } from '../../connection/connection.js';
import { eachRow, rowsOf } from '../../connection/rows.js';
import { at } from '../../errors/sql-error.js';
import type { ShowGrants } from '../../sql/ast/access.js';
import { VARCHAR } from '../../types/data-type.js';
import type { Handler, Handlers } from '../run.js';
import { describe, describeResult } from './describe.js';
import { show } from './show.js';
import { showCallerGrants } from './show-caller-grants.js';
import { showGrants } from './show-grants.js';

const reading =
  <S>(statementType: StatementType, read: (statement: S, env: Environment) => StoredResult): Handler<S> =>
  async (statement, run) => {
    const { columns, rows } = await run.compile((env) => read(statement, env));
    // The result is kept for RESULT_SCAN, so its cells are computed before the catalog changes.
    return { statementType, columns, rows: rowsOf(run.describeOnly ? [] : [...eachRow(rows)], columns.length) };
  };

export const metadataHandlers = {
  show: reading('show', show),
  showGrants: reading('show', (statement: ShowGrants, env) =>
    (statement.caller ? showCallerGrants : showGrants)(statement, env),
  ),
  describe: reading('describe', describe),
  async describeResult({ queryId, span }, run) {
    const id = at(await run.evaluate([queryId], {}, [VARCHAR]), 0).value;
    return { statementType: 'describe', ...describeResult(run.env.storedResult(String(id), span), run.env) };
  },
} satisfies Handlers;
