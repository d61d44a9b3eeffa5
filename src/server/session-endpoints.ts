/** Logging in and out, and renewing a session's token. */

import { SNOWFLAKE_VERSION } from '../compiler/functions/context.js';
import { loginTargetMissing } from '../errors/login.js';
import { unsupported } from '../errors/sql-error.js';
import type { Instance } from '../warehouse/instance.js';
import { Authenticator, type Credentials, isEnabled } from '../warehouse/login.js';
import type { ProcedureSession } from '../warehouse/routines/procedure-session.js';
import { field, type Json, type Reply, type Request } from './http.js';
import { type Login, Logins, MASTER_TOKEN_SECONDS, SESSION_TOKEN_SECONDS } from './logins.js';
import { clientParameters, success } from './replies.js';

const tokenOf = (request: Request): string => /Token="(.*)"/.exec(request.header('authorization'))?.[1] ?? '';

function credentialsOf(data: Json): Credentials {
  const text = (name: string): string => field(data, name, 'string') ?? '';
  const login = text('LOGIN_NAME');
  const authenticator = text('AUTHENTICATOR').toUpperCase() || 'SNOWFLAKE';
  switch (authenticator) {
    case 'SNOWFLAKE':
    case 'USERNAME_PASSWORD_MFA':
      return { kind: 'password', login, secret: text('PASSWORD') };
    case 'SNOWFLAKE_JWT':
      return { kind: 'jwt', login, secret: text('TOKEN') };
    case 'PROGRAMMATIC_ACCESS_TOKEN':
      return { kind: 'token', login, secret: text('TOKEN') };
    default:
      throw unsupported(`authenticator ${authenticator}`);
  }
}

/** The objects that a login may name, each with its name in the URL. */
const TARGETS = [
  ['database', 'databaseName'],
  ['schema', 'schemaName'],
  ['warehouse', 'warehouse'],
] as const;

export class SessionEndpoints {
  readonly logins: Logins;
  readonly authenticator: Authenticator;

  constructor(
    private readonly instance: Instance,
    /** The session that every login gets, without credentials. */
    private readonly caller?: ProcedureSession,
  ) {
    const { catalog, clock } = instance.services;
    this.authenticator = new Authenticator(catalog, clock);
    this.logins = new Logins(clock, (id) => {
      const user = catalog.get(id, 'user');
      // A procedure that a task calls has the task for its user.
      return user ? isEnabled(user) : caller !== undefined && catalog.record(id) !== undefined;
    });
  }

  loginOf(request: Request): Login {
    return this.logins.find(tokenOf(request));
  }

  private async authenticated(request: Request): Promise<Login> {
    const data = field(await request.json(), 'data', 'object') ?? {};
    const { user, token } = await this.authenticator.authenticate(credentialsOf(data));
    const requested = (name: string): string | undefined => request.query.get(name) ?? undefined;
    const parameters = field(data, 'SESSION_PARAMETERS', 'object');
    const login = this.logins.open(user.id, () =>
      this.instance.connect({
        user: user.name,
        token,
        role: requested('roleName'),
        database: requested('databaseName'),
        schema: requested('schemaName'),
        warehouse: requested('warehouse'),
        client: ['CLIENT_APP_ID', 'CLIENT_APP_VERSION'].map((name) => field(data, name, 'string')).join(' '),
        parameters,
      }),
    );
    // Go and .NET ask for this by default.
    if (String(parameters?.CLIENT_VALIDATE_DEFAULT_PARAMETERS) !== 'true') return login;
    const found = login.session.names();
    const [missing] = TARGETS.find(([kind, name]) => requested(name) && !found[kind]) ?? [];
    if (!missing) return login;
    await this.logins.close(login);
    throw loginTargetMissing(missing);
  }

  async logIn(request: Request): Promise<Reply> {
    const { caller } = this;
    const login = caller ? this.logins.open(caller.userId, () => caller) : await this.authenticated(request);
    const { session, masterToken } = login;
    const { database, schema, warehouse, role } = session.names();
    return success({
      token: this.logins.issueToken(login),
      validityInSeconds: SESSION_TOKEN_SECONDS,
      masterToken,
      masterValidityInSeconds: MASTER_TOKEN_SECONDS,
      serverVersion: SNOWFLAKE_VERSION,
      displayUserName: this.instance.services.catalog.record(login.user)?.name,
      sessionId: session.id,
      sessionInfo: { databaseName: database, schemaName: schema, warehouseName: warehouse, roleName: role },
      parameters: clientParameters(request, session.parameters),
    });
  }

  renew(request: Request): Reply {
    const login = this.logins.findByMasterToken(tokenOf(request));
    return success({
      sessionToken: this.logins.issueToken(login),
      validityInSecondsST: SESSION_TOKEN_SECONDS,
      masterToken: login.masterToken,
      validityInSecondsMT: MASTER_TOKEN_SECONDS,
      masterValidityInSeconds: MASTER_TOKEN_SECONDS,
      sessionId: login.session.id,
    });
  }

  async logOut(request: Request): Promise<Reply> {
    await this.logins.close(this.logins.owner(tokenOf(request)));
    return success();
  }
}
