/**
 * Cuts a handler out of its file, with all that it uses: imports and functions as source, and variables as their
 * present values. Every piece stays on its line, so that a stack trace can point at the original.
 */

import { runInNewContext } from 'node:vm';
import * as t from '@babel/types';
import { quoteIdentifier } from '../../../sql/identifiers.js';
import { DataFrameError, locationOf } from '../../errors.js';
import { DEFINITION, type Definition, isRoutine } from '../definition.js';
import { capturedBy, dataSource } from './captured-values.js';
import { type Declaration, Source } from './source.js';

/** The name by which a routine that the handler uses can be called. */
export type NameRoutine = (definition: Definition) => Promise<readonly string[]>;

/** A function of the program, and its syntax. Values are read from its closure. */
interface Owner {
  readonly value: unknown;
  readonly node: t.Node;
}

export const ROUTINE_FACTORY = 'quinzee:definition';

const STANDARD_GLOBALS: readonly string[] = runInNewContext('Object.getOwnPropertyNames(globalThis)');

const cannotTravel = (path: readonly string[], reason: string): DataFrameError => {
  const [name, ...through] = path.map((part) => `'${part}'`);
  const chain = through.map((part) => `it needs ${part}, and `).join('');
  return new DataFrameError(`The routine uses ${name}, which cannot travel to the warehouse: ${chain}${reason}.`);
};

const NOT_DATA = 'it is neither plain data, nor a function or constant that can be rebuilt from its source';

const isCode = (node: t.Node | null | undefined): node is t.Function | t.Class => t.isFunction(node) || t.isClass(node);

function awaits(node: t.Node): boolean {
  let found = false;
  t.traverseFast(node, (inner) => {
    found ||= t.isAwaitExpression(inner);
    return t.isFunction(inner) ? t.traverseFast.skip : undefined;
  });
  return found;
}

class Closure {
  private readonly values: string[] = [];
  private readonly pieces = new Map<t.Node, string>();
  private readonly taken = new Map<string, t.Node | undefined>();

  constructor(
    private readonly source: Source,
    private readonly globals: readonly string[],
    private readonly nameRoutine: NameRoutine,
  ) {}

  add(node: t.Node, text: string): void {
    this.pieces.set(node, text);
  }

  async follow(node: t.Node, owner: Owner, path: readonly string[]): Promise<void> {
    for (const name of await this.source.freeNames(node)) {
      const declaration = this.source.declarationOf(name, node);
      if (this.taken.has(name)) {
        if (this.taken.get(name) !== declaration?.node) throw cannotTravel([name], 'two variables have that name');
      } else {
        this.taken.set(name, declaration?.node);
        await this.take(name, declaration, owner, [...path, name]);
      }
    }
  }

  text(): string {
    let [text, line] = [this.values.join(''), 1];
    for (const [node, piece] of [...this.pieces].sort(([a], [b]) => (a.start ?? 0) - (b.start ?? 0))) {
      const gap = Math.max(0, (node.loc?.start.line ?? 0) - line);
      text += `${'\n'.repeat(gap)}${piece};`;
      line += gap + piece.split('\n').length - 1;
    }
    return text;
  }

  private async take(name: string, declaration: Declaration | undefined, owner: Owner, path: string[]): Promise<void> {
    const { source } = this;
    if (t.isImportDeclaration(declaration?.statement)) {
      const specifier = source.textOf(declaration.node);
      const clause = t.isImportSpecifier(declaration.node) ? `{ ${specifier} }` : specifier;
      return this.add(declaration.node, `import ${clause} from ${source.textOf(declaration.statement.source)}`);
    }
    if (!declaration && this.globals.includes(name)) return;
    const isHandler = t.isIdentifier(owner.node, { name });
    const isInReach = source.declarationOf(name, owner.node)?.node === declaration?.node;
    const captured = isHandler ? owner : isInReach ? await capturedBy(owner.value, name) : undefined;
    if (declaration?.statement && !t.isVariableDeclarator(declaration.node)) {
      this.add(declaration.node, source.textOf(declaration.node));
      return this.follow(declaration.node, ownerOf(declaration.node, captured, owner), path.slice(0, -1));
    }
    const value = captured && (await this.valueSource(captured.value));
    if (value !== undefined) this.values.push(`let ${name} = ${value};`);
    else if (declaration) await this.rebuild(name, declaration, captured, owner, path);
    else throw cannotTravel(path, captured ? NOT_DATA : "Snowflake's JavaScript has no such global");
  }

  private async valueSource(value: unknown): Promise<string | undefined> {
    if (!isRoutine(value)) return dataSource(value);
    const { kind, options } = value[DEFINITION];
    const name = (await this.nameRoutine(value[DEFINITION])).map(quoteIdentifier).join('.');
    return `require('${ROUTINE_FACTORY}').defineRoutine('${kind}', ${JSON.stringify({ ...options, name })})`;
  }

  /** A constant that is no plain data is made again from its initialiser, unless the program went on to change it. */
  private rebuild(
    name: string,
    declaration: Declaration,
    captured: Pick<Owner, 'value'> | undefined,
    owner: Owner,
    path: string[],
  ) {
    const { node, statement, siblings = [] } = declaration;
    const init = t.isVariableDeclarator(node) && t.isVariableDeclaration(statement, { kind: 'const' }) && node.init;
    if (!init || awaits(init)) throw cannotTravel(path, NOT_DATA);
    const isUsedAlone = (other: t.Statement) => /^[\w$]+(?=\s*[.[])/.exec(this.source.textOf(other))?.[0] === name;
    if (siblings.some(isUsedAlone))
      throw cannotTravel(path, 'it is not plain data, and may have changed since it was made');
    this.add(node, `const ${this.source.textOf(node)}`);
    return this.follow(init, ownerOf(init, captured, owner), isCode(init) ? path.slice(0, -1) : path);
  }
}

const ownerOf = (node: t.Node, captured: Pick<Owner, 'value'> | undefined, fallback: Owner): Owner =>
  isCode(node) && captured ? { value: captured.value, node } : fallback;

export interface HandlerModule {
  readonly path: string;
  /** TypeScript whose default export is the handler. */
  readonly text: string;
  /** What the handler calls its parameters, where they are plain names. */
  readonly parameters: readonly (string | undefined)[];
}

function parameterNames(handler: t.Node, source: Source): (string | undefined)[] {
  const declared = t.isIdentifier(handler) ? source.declarationOf(handler.name, handler)?.node : handler;
  const code = t.isVariableDeclarator(declared) ? declared.init : declared;
  const method = t.isClass(code)
    ? code.body.body.find((member) => t.isClassMethod(member) && t.isIdentifier(member.key, { name: 'process' }))
    : code;
  return t.isFunction(method)
    ? method.params.map((parameter) => (t.isIdentifier(parameter) ? parameter.name : undefined))
    : [];
}

export async function handlerModule(definition: Definition, nameRoutine: NameRoutine): Promise<HandlerModule> {
  const location = locationOf(definition.origin);
  const source = location && (await Source.read(location));
  const node = location && source?.handlerAt(location);
  if (!source || !(isCode(node) || t.isIdentifier(node))) {
    throw new DataFrameError('A handler is written in the call that defines its routine, or named there.');
  }
  const network = definition.options.externalAccessIntegrations?.length ? ['fetch'] : [];
  const closure = new Closure(source, [...STANDARD_GLOBALS, 'snowflake', 'require', ...network], nameRoutine);
  closure.add(node, `export default (${source.textOf(node)})`);
  await closure.follow(node, { value: definition.handler, node }, []);
  return { path: source.path, text: closure.text(), parameters: parameterNames(node, source) };
}
