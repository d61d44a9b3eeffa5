/** The two sessions of a signed-in page, and the role that they share. */

import { quoteIdentifier } from '../sql/identifiers.js';
import { Client, type Executed } from './client.js';

export interface View {
  readonly element: HTMLElement;
  /** Called whenever the view comes to the front, with the rest of the address. */
  open(argument: string): void;
}

export class Workspace extends EventTarget {
  role = '';
  database: string | null = null;
  schema: string | null = null;

  private constructor(
    /** Runs what the user types. */
    readonly sheet: Client,
    /** Reads the catalog, and so leaves the sheet's transaction and LAST_QUERY_ID alone. */
    readonly browser: Client,
  ) {
    super();
  }

  static async logIn(user: string, password: string): Promise<Workspace> {
    const workspace = new Workspace(
      await Client.logIn(user, password, false),
      await Client.logIn(user, password, true),
    );
    await workspace.follow(await workspace.browser.execute('SELECT 1'));
    return workspace;
  }

  /** Takes note of where a statement has left the sheet, and tells listeners with a `context` event. */
  async follow({ finalRoleName, finalDatabaseName, finalSchemaName }: Executed): Promise<void> {
    if (this.role && this.role !== finalRoleName)
      await this.browser.execute(`USE ROLE ${quoteIdentifier(finalRoleName)}`);
    [this.role, this.database, this.schema] = [finalRoleName, finalDatabaseName, finalSchemaName];
    this.dispatchEvent(new Event('context'));
  }

  async roles(): Promise<string[]> {
    const [row] = await this.browser.list('SELECT CURRENT_AVAILABLE_ROLES() AS roles');
    return JSON.parse(row?.roles ?? '[]');
  }

  async useRole(role: string, withSecondary: boolean): Promise<void> {
    const secondary = `USE SECONDARY ROLES ${withSecondary ? 'ALL' : 'NONE'}`;
    await Promise.all([this.sheet.execute(secondary), this.browser.execute(secondary)]);
    await this.follow(await this.sheet.execute(`USE ROLE ${quoteIdentifier(role)}`));
  }

  logOut(): Promise<unknown> {
    return Promise.allSettled([this.sheet.logOut(), this.browser.logOut()]);
  }
}
