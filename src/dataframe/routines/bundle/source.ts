/** A source file's syntax tree, and what the names in it refer to. */

import { readFile } from 'node:fs/promises';

import { parse } from '@babel/parser';
import * as t from '@babel/types';
import { transform } from 'esbuild';
import { DataFrameError, type Location } from '../../errors.js';

export interface Declaration {
  /** An import specifier, a variable's declarator, a function, a class or an enum; or else what has the parameter. */
  readonly node: t.Node;
  /** The statement that holds the node, unless the name is a parameter. */
  readonly statement?: t.Statement;
  readonly siblings?: readonly t.Statement[];
}

const binds = (node: t.Node, name: string): boolean => Object.hasOwn(t.getOuterBindingIdentifiers(node), name);

function declaredBy(given: t.Statement, name: string): Declaration | undefined {
  const isExport = t.isExportNamedDeclaration(given) || t.isExportDefaultDeclaration(given);
  const statement = (isExport ? given.declaration : given) as t.Statement | null;
  if (!t.isDeclaration(statement) || ('declare' in statement && statement.declare)) return undefined;
  const parts = t.isImportDeclaration(statement)
    ? statement.specifiers
    : t.isVariableDeclaration(statement)
      ? statement.declarations
      : [statement];
  const node = parts.find((part) => (t.isTSEnumDeclaration(part) ? part.id.name === name : binds(part, name)));
  return node && { node, statement };
}

function parametersOf(node: t.Node): readonly (t.Node | null | undefined)[] {
  if (t.isFunction(node)) return node.params;
  if (t.isCatchClause(node)) return [node.param];
  if (t.isForStatement(node)) return t.isVariableDeclaration(node.init) ? [node.init] : [];
  return t.isForXStatement(node) && t.isVariableDeclaration(node.left) ? [node.left] : [];
}

export class Source {
  private readonly parents = new Map<t.Node, t.Node>();

  private constructor(
    readonly path: string,
    private readonly text: string,
  ) {
    const { program } = parse(text, { sourceType: 'unambiguous', plugins: ['typescript'], errorRecovery: true });
    t.traverse(program, (node, ancestors) => {
      const parent = ancestors.at(-1);
      if (parent) this.parents.set(node, parent.node);
    });
  }

  static async read({ file: path }: Location): Promise<Source> {
    const text = await readFile(path, 'utf8').catch(() => {
      throw new DataFrameError(`A routine is bundled from the file that defines it, and ${path} cannot be read.`);
    });
    return new Source(path, text);
  }

  textOf(node: t.Node): string {
    return this.text.slice(node.start ?? 0, node.end ?? 0);
  }

  /** The last argument of the innermost call of two around a position. */
  handlerAt({ line, column }: Location): t.Node | undefined {
    const offset = this.text.split('\n', line - 1).reduce((sum, text) => sum + text.length + 1, column - 1);
    const calls = [...this.parents.keys()].filter(
      (node): node is t.CallExpression =>
        t.isCallExpression(node) &&
        node.arguments.length === 2 &&
        (node.start ?? 0) <= offset &&
        offset < (node.end ?? 0),
    );
    return calls.at(-1)?.arguments[1];
  }

  declarationOf(name: string, user: t.Node): Declaration | undefined {
    for (let scope = this.parents.get(user); scope; scope = this.parents.get(scope)) {
      if (parametersOf(scope).some((parameter) => parameter && binds(parameter, name))) return { node: scope };
      const siblings = t.isBlock(scope) ? scope.body : t.isSwitchCase(scope) ? scope.consequent : [];
      for (const statement of siblings) {
        const found = declaredBy(statement, name);
        if (found) return { ...found, siblings };
      }
    }
    return undefined;
  }

  /** The names that a node uses and does not declare. esbuild replaces just those, and drops the ones in types. */
  async freeNames(node: t.Node): Promise<string[]> {
    const define: Record<string, string> = {};
    t.traverseFast(node, (inner) => {
      if (t.isIdentifier(inner) && t.isValidIdentifier(inner.name)) define[inner.name] = `__free_${inner.name}`;
    });
    const text = t.isExpression(node) ? `export default (${this.textOf(node)})` : this.textOf(node);
    const { code } = await transform(text, { loader: 'ts', define, charset: 'utf8' });
    return [...new Set(Array.from(code.matchAll(/__free_([\p{ID_Continue}$]+)/gu), ([, name = '']) => name))];
  }
}
