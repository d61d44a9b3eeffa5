/** A session as its client holds it, and the context in which it starts. */

import { SYSTEM_ROLES } from '../catalog/bootstrap.js';
import type { Catalog } from '../catalog/catalog.js';
import { ACCOUNT, textProperty, type User } from '../catalog/objects.js';
import type { Connection, ExecuteOptions, Result } from '../connection/connection.js';
import type { Spool } from '../connection/rows.js';
import { doesNotExist } from '../errors/catalog.js';
import { loginRoleNotGranted } from '../errors/session.js';
import { fail, SqlError } from '../errors/sql-error.js';
import { parseObjectName } from '../sql/parse.js';
import { parametersAmong, type SessionParameters } from '../types/parameters.js';
import { execute } from './execute.js';
import { type Context, type ContextNames, contextNames, resolverOf } from './frame.js';
import type { Requester } from './history/query-log.js';
import type { Services } from './services.js';
import { SessionState, type Token } from './session-state.js';

type Settings = Readonly<Record<string, unknown>>;

/** Role, database, schema and warehouse are written as in SQL. What is not given comes from the user's defaults. */
export interface SessionOptions {
  /** The user's exact name. By default, the user who opened the warehouse. */
  readonly user?: string | undefined;
  readonly role?: string | undefined;
  readonly database?: string | undefined;
  readonly schema?: string | undefined;
  readonly warehouse?: string | undefined;
  readonly token?: Token | undefined;
  /** Lets PUT and GET use this machine's files. Only for a session whose statements come from this machine's user. */
  readonly localFiles?: boolean | undefined;
  /** What CURRENT_CLIENT reports. */
  readonly client?: string | undefined;
  /** Session parameters. Clients send settings of their own among them, which are passed over. */
  readonly parameters?: Settings | undefined;
}

export interface StatementOptions extends ExecuteOptions {
  /** For a caller that must know the id before the statement ends. */
  readonly queryId?: string | undefined;
  /** Session parameters for this statement alone. */
  readonly parameters?: Settings | undefined;
}

/** Clients also send names, such as `my-db`, that SQL would have to quote. */
function readName(text: string | null | undefined): string[] {
  if (!text) return [];
  try {
    return parseObjectName(text);
  } catch (error) {
    if (error instanceof SqlError) return [text];
    throw error;
  }
}

function startingRole(catalog: Catalog, user: User, { role: requested, token }: SessionOptions): number {
  const only = token?.role;
  const [written = ''] = readName(requested || textProperty(user, 'DEFAULT_ROLE'));
  const name = only === undefined || requested ? written : (catalog.get(only, 'role')?.name ?? '');
  const role = catalog.find(ACCOUNT, 'role', name);
  if (role && catalog.rolesOf(user.id).has(role.id) && (only ?? role.id) === role.id) return role.id;
  return requested || only !== undefined ? fail(loginRoleNotGranted(name)) : SYSTEM_ROLES.PUBLIC;
}

/**
 * A database, schema or warehouse that does not exist is no error: the session starts without one. Unlike USE DATABASE,
 * a login that names a database does not choose its PUBLIC schema.
 */
function startingContext(catalog: Catalog, user: User, options: SessionOptions): Context {
  const [databaseName = '', defaultSchema = options.database ? '' : 'PUBLIC'] = readName(
    options.database || textProperty(user, 'DEFAULT_NAMESPACE'),
  );
  const database = catalog.find(ACCOUNT, 'database', databaseName);
  const schema = database && catalog.find(database.id, 'schema', readName(options.schema).at(-1) ?? defaultSchema);
  const [warehouseName = ''] = readName(options.warehouse || textProperty(user, 'DEFAULT_WAREHOUSE'));
  const secondary = user.properties.DEFAULT_SECONDARY_ROLES;
  const hasOneRole = options.token?.role !== undefined || (Array.isArray(secondary) && secondary.length === 0);
  return {
    role: startingRole(catalog, user, options),
    secondaryRoles: hasOneRole ? [] : 'all',
    database: database?.id ?? null,
    schema: schema?.id ?? null,
    warehouse: catalog.find(ACCOUNT, 'warehouse', warehouseName)?.id ?? null,
  };
}

export class Session implements Connection {
  readonly takesRows = true;
  private readonly state: SessionState;
  private readonly localFiles: boolean | undefined;

  constructor(services: Services, options: SessionOptions) {
    const { catalog } = services;
    const user =
      options.user === undefined
        ? catalog.get(catalog.administrator, 'user')
        : catalog.find(ACCOUNT, 'user', options.user);
    if (!user) throw doesNotExist('User', options.user ?? '');
    const parameters = parametersAmong(options.parameters ?? {});
    this.state = new SessionState(
      services,
      user.id,
      options.client ?? 'Quinzee',
      startingContext(catalog, user, options),
      options.token,
    );
    this.state.ownParameters = parameters;
    this.localFiles = options.localFiles;
  }

  get id(): number {
    return this.state.id;
  }

  get requester(): Requester {
    return this.state;
  }

  get parameters(): SessionParameters {
    return this.state.parameters;
  }

  names(): ContextNames {
    return contextNames(this.state.frame, resolverOf(this.state.frame));
  }

  execute(text: string, options: StatementOptions = {}): Promise<Result> {
    const { state, localFiles } = this;
    return state.track(() =>
      execute(state.frame, {
        ...options,
        text,
        localFiles,
        overrides: options.parameters && parametersAmong(options.parameters),
      }),
    );
  }

  openSpool(): Spool {
    return this.state.services.engine.openSpool();
  }

  close(): Promise<void> {
    return this.state.close();
  }
}
