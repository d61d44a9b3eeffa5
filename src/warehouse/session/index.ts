/** The handlers of the statements that change the session or begin and end its transactions. */

import type { StatementType } from '../../connection/connection.js';
import { roleNotAssigned, statementInOwnersRights } from '../../errors/session.js';
import type { Statement } from '../../sql/ast/statement.js';
import { queryType } from '../history/query-type.js';
import { EXECUTED, type Handler, type Handlers, type Run, status } from '../run.js';
import { Transaction } from '../transactions/transaction.js';
import { alterSession } from './parameters.js';
import { contextAfter, grantedRole } from './use.js';
import { setVariables } from './variables.js';

/** A statement with an effect and no data. A procedure may change the session only with its caller's full rights. */
const action =
  <S extends Statement>(type: StatementType, act: (statement: S, run: Run) => unknown): Handler<S> =>
  async (statement, run) => {
    if (type !== 'transaction' && run.frame.rights !== 'caller') throw statementInOwnersRights(queryType(statement));
    if (!run.describeOnly) await act(statement, run);
    return status(EXECUTED, type);
  };

export const sessionHandlers = {
  use: action('use', (statement, run) => Object.assign(run.frame.context, contextAfter(statement, run))),
  useSecondaryRoles: action('use', ({ roles }, run) => {
    if (roles === 'all' && run.frame.session.token?.role !== undefined) throw roleNotAssigned('ALL');
    run.frame.context.secondaryRoles = roles === 'all' ? roles : roles.map((name) => grantedRole(name, run));
  }),
  setVariables: action('session', setVariables),
  unsetVariables: action('session', ({ names }, run) => {
    for (const { name } of names) run.frame.session.variables.delete(name);
  }),
  alterSession: action('session', alterSession),
  begin: action('transaction', ({ name }, { frame, queryId }) =>
    frame.scope.begin(() => new Transaction(frame.session, name?.name ?? queryId)),
  ),
  commit: action('transaction', (_, { frame }) => frame.scope.commit()),
  rollback: action('transaction', (_, { frame }) => frame.scope.rollback()),
} satisfies Handlers;
