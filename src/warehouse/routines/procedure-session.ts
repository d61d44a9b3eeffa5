/** The inside of a procedure as the session of a driver, and the doors through which that driver comes in. */

import type { Socket } from 'node:net';
import { parametersAmong } from '../../types/parameters.js';
import { contextNames } from '../frame.js';
import { ownerRoleOf } from '../history/activity.js';
import type { Nested } from '../run.js';
import type { Services } from '../services.js';
import type { Session } from '../session.js';

/** What the wire protocol needs of a session. */
export type ClientSession = Pick<Session, 'id' | 'requester' | 'parameters' | 'names' | 'execute' | 'close'>;

export interface ProcedureSession extends ClientSession {
  readonly userId: number;
  /** The owner's role, if the procedure runs with its rights. */
  readonly ownerRole: number | undefined;
}

/** The wire protocol, for the connections that one call makes to this warehouse. */
export interface Door {
  accept(socket: Socket): void;
  close(): Promise<void>;
}

/** Any login gets the `caller`, if one is given. The entry point supplies this, since the server is a floor above. */
export const doorOpeners = new WeakMap<Services, (caller?: ProcedureSession) => Promise<Door>>();

export const procedureSession = (nested: Nested): ProcedureSession => ({
  id: nested.frame.session.id,
  userId: nested.frame.session.userId,
  requester: nested.frame.session,
  ownerRole: ownerRoleOf(nested.frame),
  get parameters() {
    return nested.frame.session.parameters;
  },
  names: () => contextNames(nested.frame, nested.resolver),
  execute: (text, { parameters = {}, ...options } = {}) =>
    nested.execute(text, { ...options, overrides: parametersAmong(parameters) }),
  close: () => nested.close(),
});
