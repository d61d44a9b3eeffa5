/** A routine's code in a context of its own, and the wording of its failures. */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { types } from 'node:util';
import { compileFunction, constants, createContext, runInContext, Script } from 'node:vm';
import type { Failure, LoadRequest } from '../../messages.js';
import { type CreateRealm, HANDLER_FILE, handlerFrames, type Realm } from '../bridge.js';
import { outsideFor } from './outside.js';
import { ContractError, Values } from './values.js';

const realmScript = new Script(
  `(() => { ${readFileSync(join(__dirname, 'realm.js'), 'utf8')}; return realm.createRealm; })()`,
);

const COMPILATION_FAILED = '100131';

export class LoadedRoutine {
  readonly realm: Realm;
  readonly values: Values;
  // An ordinary context would send every read of a global through an interceptor.
  private readonly context = createContext(constants.DONT_CONTEXTIFY);
  private compiled: unknown;

  constructor(readonly definition: LoadRequest) {
    const createRealm: CreateRealm = realmScript.runInContext(this.context);
    const abilities = { statements: definition.shape === 'procedure', network: definition.hasNetwork };
    this.realm = createRealm(
      outsideFor(() => this.values),
      abilities,
    );
    this.values = new Values(this.realm);
  }

  /** A function, or the object of a table function. */
  get handler(): unknown {
    this.compiled ??= this.compile();
    return this.compiled;
  }

  failure(thrown: unknown): Failure {
    const { name, body, shape } = this.definition;
    if (this.realm.isApiError(thrown)) {
      const message = `Execution error in store procedure ${name}:\n${thrown.message}\nAt ${thrown.stack}\n`;
      return { message, code: String(thrown.code).padStart(6, '0'), sqlState: thrown.state };
    }
    if (thrown instanceof ContractError) return { message: `JavaScript execution error: ${thrown.message}` };
    const stack = types.isNativeError(thrown) ? String(thrown.stack) : '';
    const uncaught = `Uncaught ${String(thrown)} in ${name}`;
    const [, source, margin] = new RegExp(`^${HANDLER_FILE}:\\d+\\n(.*)\\n(\\s*)`).exec(stack) ?? [];
    if (this.compiled === undefined && source !== undefined) {
      const message = `JavaScript compilation error: ${uncaught} at '${source}' position ${margin?.length}`;
      return { message, code: COMPILATION_FAILED };
    }
    const frames = handlerFrames(stack);
    const [top] = frames;
    if (!top) return { message: `JavaScript execution error: ${uncaught}` };
    const line = body.split('\n')[top.line - 1] ?? '';
    // Snowflake points at the throw, where a stack points at the making of the error.
    const position = line.slice(0, top.position).replace(/throw\s+$/, '').length;
    const trace = frames.map((frame) => `${frame.name || name} line: ${frame.line - Number(shape === 'table')}`);
    const where = `at '${line}' position ${position}\nstackstrace: \n${trace.join('\n')}`;
    return { message: `JavaScript execution error: ${uncaught} ${where}` };
  }

  private compile(): unknown {
    const { name, body, shape, parameters } = this.definition;
    if (shape === 'table') return runInContext(`(${body}\n)`, this.context, { filename: HANDLER_FILE });
    const names = parameters.map((parameter) => parameter.name);
    const compiled = compileFunction(body, names, { parsingContext: this.context, filename: HANDLER_FILE });
    // A function may call itself by its SQL name.
    if (!(name in this.context)) this.context[name] = compiled;
    return compiled;
  }
}
