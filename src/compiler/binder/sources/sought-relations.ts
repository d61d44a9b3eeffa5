/**
 * Reads from a WHERE clause which tables a query of INFORMATION_SCHEMA can be about, so that the others need no rows.
 * The clause is still applied, so the test may pass too many: it ignores case, and gives up on all but plain forms.
 */

import type { CatalogObject } from '../../../catalog/objects.js';
import { matchesLike } from '../../../common/like.js';
import type { Expr } from '../../../sql/ast/expression.js';
import type { Select, TableExpr, TableReference } from '../../../sql/ast/query.js';
import { nameOf, schemaOf } from '../../information-schema/facts.js';
import { builtinName } from '../calls/arguments.js';
import { bindExpr, operandsOf } from '../expressions/expression.js';
import { nameParts } from '../names.js';
import type { Scope } from '../scope.js';
import { findNode } from '../syntax-search.js';

type Test<T> = (item: T) => boolean;

const READERS = new Map([
  ['TABLE_NAME', nameOf],
  ['TABLE_SCHEMA', schemaOf],
]);

/** Other text changes case by rules on which JavaScript and the engine may differ. */
const isAscii = (text: string): boolean => /^[ -~]*$/.test(text);

/** Whether the reference's rows reach WHERE as they are, or with NULLs, which every form here rejects. */
const reaches = (item: TableExpr, reference: TableReference): boolean =>
  item === reference ||
  (item.kind === 'join' && item.type !== 'asof' && (reaches(item.left, reference) || reaches(item.right, reference)));

class Narrowing {
  constructor(
    private readonly select: Select,
    private readonly reference: TableReference,
    private readonly columns: readonly string[],
    private readonly scope: Scope,
  ) {}

  /** Undefined if any table may meet the condition. */
  of(condition: Expr): Test<CatalogObject> | undefined {
    if (condition.kind === 'inList' && !condition.negated) return this.among(condition.operand, condition.items);
    if (condition.kind === 'like') {
      const { operator, negated, escape: escaped, operand, patterns } = condition;
      const texts = operator === 'RLIKE' || negated || escaped ? undefined : this.texts(patterns);
      if (!texts || texts.some((text) => text.includes('\\'))) return undefined;
      const tests = texts.map(matchesLike);
      return this.testing(operand, (name) => tests.some((test) => test({ name })));
    }
    if (condition.kind !== 'binary') return undefined;
    const { operator, left, right } = condition;
    if (operator === '=') return this.among(left, [right]) ?? this.among(right, [left]);
    if (operator !== 'AND' && operator !== 'OR') return undefined;
    const operands = operandsOf(condition, operator);
    const tests = operands.flatMap((operand) => this.of(operand) ?? []);
    if (operator === 'AND') return tests.length ? (object) => tests.every((test) => test(object)) : undefined;
    return tests.length === operands.length ? (object) => tests.some((test) => test(object)) : undefined;
  }

  private among(operand: Expr, items: readonly Expr[]): Test<CatalogObject> | undefined {
    const texts = this.texts(items);
    const names = new Set(texts?.map((text) => text.toUpperCase()));
    return texts && this.testing(operand, (name) => names.has(name.toUpperCase()));
  }

  private testing(operand: Expr, test: Test<string>): Test<CatalogObject> | undefined {
    const read = READERS.get(this.columnOf(operand, true) ?? '');
    if (!read) return undefined;
    const { env } = this.scope;
    return (object) => {
      const name = read(object, env) ?? '';
      return test(name) || !isAscii(name);
    };
  }

  private uncased(expr: Expr): Expr {
    const changesCase = expr.kind === 'call' && ['UPPER', 'LOWER'].includes(builtinName(expr, this.scope));
    return changesCase && expr.args[0] ? this.uncased(expr.args[0].value) : expr;
  }

  /** The view's column that the operand surely reads. */
  private columnOf(operand: Expr, mayBeAlias: boolean): string | undefined {
    const { select, reference, columns, scope } = this;
    const expr = this.uncased(operand);
    if (expr.kind !== 'column') return undefined;
    const [name = '', qualifier, ...more] = nameParts(expr.name, scope.env).toReversed();
    const isAlone = select.from.length === 1 && select.from[0] === reference;
    const label = reference.alias?.name ?? nameParts(reference.name, scope.env).at(-1);
    if (qualifier === undefined ? !isAlone || scope.fields.parameters.has(name) : qualifier !== label || more.length)
      return undefined;
    if (columns.includes(name)) return name;
    const item = select.items.find((item) => item.kind === 'item' && item.alias?.name === name);
    return mayBeAlias && qualifier === undefined && item?.kind === 'item' ? this.columnOf(item.expr, false) : undefined;
  }

  /** Their values, if all are constant text with no collation. */
  private texts(exprs: readonly Expr[]): string[] | undefined {
    const texts = exprs.flatMap((expr) => {
      if (findNode(expr, ({ kind }) => ['column', 'position', 'query', 'star', 'spread', 'tuple'].includes(kind)))
        return [];
      const { type, constant } = bindExpr(this.uncased(expr), this.scope.with({ clause: 'where' }));
      return type.kind === 'text' && !type.collation && typeof constant === 'string' ? [constant] : [];
    });
    return texts.length === exprs.length && texts.every(isAscii) ? texts : undefined;
  }
}

/** A test that every table and view passes whose rows, in a view with these columns, the query may keep. */
export function soughtRelations(
  reference: TableReference,
  columns: readonly string[],
  scope: Scope,
): Test<CatalogObject> | undefined {
  const { reader: select } = scope.fields;
  if (!select?.where || select.hierarchy || reference.alias?.columns.length) return undefined;
  if (!select.from.some((item) => reaches(item, reference))) return undefined;
  return new Narrowing(select, reference, columns, scope).of(select.where);
}
