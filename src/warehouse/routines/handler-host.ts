/** All that a handler can do beyond computing, for one statement: log, read secrets, connect and run statements. */

import { readFile } from 'node:fs/promises';
import { type ExternalAccess, externalAccessOf } from '../../catalog/external-access.js';
import { type Routine, textProperty } from '../../catalog/objects.js';
import { bearerOf } from '../../compiler/functions/files.js';
import type { Site } from '../../compiler/values/typed.js';
import { convertVariant } from '../../compiler/values/variant/convert.js';
import { fixedColumn, type RawColumn } from '../../engine/raw-column.js';
import { accessRefused } from '../../errors/handlers.js';
import { fail, unsupported } from '../../errors/sql-error.js';
import { findFile } from '../../files/locations.js';
import { isScopedUrl, scopedFile } from '../../files/scoped-urls.js';
import type { HandlerHost } from '../../handlers/crew.js';
import type { Frame } from '../../handlers/frames.js';
import { Statements } from '../../handlers/javascript/statements.js';
import type { Ask, Response } from '../../handlers/messages.js';
import { dial } from '../../handlers/network/destinations.js';
import { type Route, spliceTo } from '../../handlers/network/gate.js';
import type { WorkerPool } from '../../handlers/pool.js';
import type { DataType } from '../../types/data-type.js';
import type { SessionParameters } from '../../types/parameters.js';
import { encodeVariant, type Variant } from '../../types/variant/index.js';
import { addToLog } from '../history/query-log.js';
import type { Evaluator, Nested } from '../run.js';
import type { Services } from '../services.js';
import { importsVersion, readImports } from './handler-imports.js';
import { type Door, doorOpeners, procedureSession } from './procedure-session.js';

/** The hosts by which `python/quinzee_worker/procedures.py` reaches the caller's session, or logs in to another. */
const CALLER = 'caller.invalid';
const WAREHOUSE = 'warehouse.invalid';

export class StatementHost implements HandlerHost {
  readonly pool: WorkerPool;
  readonly parameters: SessionParameters;
  readonly importsVersion: string;
  private readonly services: Services;
  private readonly access: ExternalAccess;
  private readonly statements: Statements | undefined;
  private site: Site | undefined;
  private readonly doors = new Map<string, Promise<Door>>();

  constructor(
    private readonly routine: Routine,
    private readonly evaluator: Evaluator,
    /** The frame of a procedure. */
    private readonly nested?: Nested,
  ) {
    this.services = evaluator.frame.session.services;
    this.importsVersion = importsVersion(routine, this.services.files);
    this.pool = this.services.workers;
    this.parameters = evaluator.parameters;
    this.access = externalAccessOf(routine, this.services.catalog);
    this.statements = nested && new Statements(nested);
  }

  log(message: string): void {
    addToLog(this.evaluator.record, this.routine, message);
  }

  store(document: Variant, type: DataType): string | null {
    if (type.kind === 'variant') return encodeVariant(document);
    this.site ??= { env: this.evaluator.env, span: { start: 0, end: 0, line: 1, column: 0 } };
    return convertVariant(document, type, this.site) as string | null;
  }

  spent(milliseconds: number): void {
    const { record } = this.evaluator;
    record.handlerMillis = (record.handlerMillis ?? 0) + milliseconds;
  }

  async imports(): Promise<string | undefined> {
    const files = await readImports(this.routine, this.services.files);
    return files.length ? this.pool.folderOf(files) : undefined;
  }

  async respond(ask: Ask, columns: readonly RawColumn[]): Promise<Frame<Response>> {
    const statements = () => this.statements ?? fail(unsupported('SQL in a function'));
    switch (ask.op) {
      case 'execute':
        return statements().execute(ask.text, ask.binds);
      case 'batch':
        return statements().batch(ask.queryId, ask.index);
      case 'secret':
        return this.secret(ask.alias);
      case 'file':
        return this.file(ask.location, ask.scoped);
      case 'fetch': {
        const { fetchFor } = await import('../../handlers/network/fetch.js');
        return fetchFor(ask, columns[0]?.data, this.access.destinations, this.evaluator.signal);
      }
    }
  }

  readonly route: Route = async (host, port) => {
    if (!this.nested || (host !== CALLER && host !== WAREHOUSE))
      return spliceTo(await dial(this.access.destinations, host, port));
    const open = doorOpeners.get(this.services) ?? fail(unsupported('Python procedures here'));
    const door = this.doors.get(host) ?? open(host === CALLER ? procedureSession(this.nested) : undefined);
    this.doors.set(host, door);
    return (await door).accept;
  };

  /** Ends the sessions that the procedure has opened. */
  async close(): Promise<void> {
    await Promise.allSettled([...this.doors.values()].map(async (door) => (await door).close()));
  }

  /** A function reads a stage path with its owner's rights, and a procedure with those that it runs under. */
  private async file(location: string, mustBeScoped: boolean): Promise<Frame<Response>> {
    if (mustBeScoped && !isScopedUrl(location))
      throw accessRefused(`'${location}' is not a scoped URL. For a stage path, pass require_scoped_url=False.`);
    const { files } = this.services;
    const resolver = this.nested?.resolver ?? this.evaluator.resolver.inside(this.routine);
    const { source } = isScopedUrl(location)
      ? scopedFile(files, location, bearerOf(this.evaluator.env))
      : findFile({ files, resolver }, location);
    const bytes = await readFile(source);
    return { message: { op: 'response' }, columns: [fixedColumn(bytes, 1)] };
  }

  private secret(alias: string): Frame<Response> {
    const secret = this.access.secrets.get(alias) ?? fail(accessRefused(`Secret '${alias}' is not among the SECRETS.`));
    const [type, text, username, password] = ['TYPE', 'SECRET_STRING', 'USERNAME', 'SECRET_PASSWORD'].map((name) =>
      textProperty(secret, name),
    );
    return { message: { op: 'response', value: { type: type?.toUpperCase(), text, username, password } }, columns: [] };
  }
}
