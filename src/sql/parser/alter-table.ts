/** The actions of ALTER TABLE and ALTER VIEW that concern columns, constraints and policies. */

import type { ColumnChange, Constraint, ConstraintReference, TableAction, TagAction } from '../ast/table.js';
import type { Token } from '../lexer.js';
import {
  atConstraint,
  CONSTRAINT_TYPES,
  columnDefinition,
  constraint,
  constraintOptions,
  maskingUse,
  rowAccessUse,
} from './columns.js';
import { expression } from './expression.js';
import { columnList, ifExists, ifNotExists, objectName } from './names.js';
import { identifier, type Parser, stringValue } from './parser.js';
import { tagAction } from './tags.js';
import { typeName } from './type-name.js';

export const dropBehavior = (p: Parser): 'cascade' | 'restrict' | undefined =>
  p.choose({ CASCADE: 'cascade', RESTRICT: 'restrict' });

export function tableActions(p: Parser): (TableAction | TagAction)[] {
  const start = p.token;
  switch (p.expectAny('ADD', 'DROP', 'RENAME', 'ALTER', 'MODIFY')) {
    case 'ADD':
      return add(p, start);
    case 'DROP':
      return drop(p, start);
    case 'RENAME':
      return [rename(p, start)];
    default:
      if (!atConstraint(p)) return alterColumns(p);
      return [
        { kind: 'alterConstraint', constraint: reference(p), options: constraintOptions(p), span: p.span(start) },
      ];
  }
}

/** A list that may be in parentheses. */
const items = <T>(p: Parser, rule: () => T): T[] => (p.is('(') ? p.tuple(rule) : p.list(rule));

function add(p: Parser, start: Token): TableAction[] {
  if (p.accept('ROW', 'ACCESS', 'POLICY')) return [{ kind: 'addRowAccess', use: rowAccessUse(p), span: p.span(start) }];
  p.accept('COLUMN');
  return items(p, (): TableAction[] => {
    if (atConstraint(p)) return [addConstraint(constraint(p))];
    p.accept('COLUMN');
    const lenient = ifNotExists(p);
    const constraints: Constraint[] = [];
    const column = columnDefinition(p, constraints);
    if (!column.type) p.fail();
    return [{ kind: 'addColumn', column, ifNotExists: lenient, span: column.span }, ...constraints.map(addConstraint)];
  }).flat();
}

const addConstraint = (added: Constraint): TableAction => ({
  kind: 'addConstraint',
  constraint: added,
  span: added.span,
});

function reference(p: Parser): ConstraintReference {
  if (p.accept('CONSTRAINT')) return { name: identifier(p) };
  return { type: p.choose(CONSTRAINT_TYPES) ?? p.fail(), columns: columnList(p) };
}

function drop(p: Parser, start: Token): TableAction[] {
  if (p.accept('ALL', 'ROW', 'ACCESS', 'POLICIES')) return [{ kind: 'dropRowAccess', span: p.span(start) }];
  if (p.accept('ROW', 'ACCESS', 'POLICY')) {
    const dropped: TableAction = { kind: 'dropRowAccess', policy: objectName(p), span: p.span(start) };
    return p.accept(',', 'ADD') ? [dropped, ...add(p, p.previous)] : [dropped];
  }
  if (atConstraint(p)) {
    return [{ kind: 'dropConstraint', constraint: reference(p), behavior: dropBehavior(p), span: p.span(start) }];
  }
  p.accept('COLUMN');
  const lenient = ifExists(p);
  return items(p, () => {
    p.accept('COLUMN');
    const column = identifier(p);
    dropBehavior(p);
    return { kind: 'dropColumn', column, ifExists: lenient, span: column.span };
  });
}

function rename(p: Parser, start: Token): TableAction {
  const isConstraint = p.accept('CONSTRAINT');
  if (!isConstraint) p.accept('COLUMN');
  const name = identifier(p);
  p.expect('TO');
  const to = identifier(p);
  const span = p.span(start);
  return isConstraint ? { kind: 'renameConstraint', name, to, span } : { kind: 'renameColumn', column: name, to, span };
}

function alterColumns(p: Parser): (TableAction | TagAction)[] {
  return items(p, () => {
    p.accept('COLUMN');
    const column = identifier(p);
    const actions: (TableAction | TagAction)[] = [];
    do {
      const start = p.token;
      actions.push(
        tagAction(p, column) ?? { kind: 'alterColumn', column, change: columnChange(p), span: p.span(start) },
      );
    } while (!p.atTerminator && !p.is(',') && !p.is(')'));
    return actions;
  }).flat();
}

function columnChange(p: Parser): ColumnChange {
  p.refuseAny(['SET PROJECTION POLICY', 'UNSET PROJECTION POLICY'], 'ALTER … ');
  const nullable = p.choose({ 'SET NOT NULL': false, 'NOT NULL': false, 'DROP NOT NULL': true, NULL: true });
  if (nullable !== undefined) return { kind: 'nullable', nullable };
  if (p.accept('DROP', 'DEFAULT')) return { kind: 'default' };
  if (p.accept('SET', 'DEFAULT')) return { kind: 'default', default: p.sourced(expression) };
  if (p.accept('UNSET', 'COMMENT')) return { kind: 'comment' };
  if (p.accept('COMMENT')) return { kind: 'comment', comment: p.string() };
  if (p.accept('UNSET', 'MASKING', 'POLICY')) return { kind: 'masking', force: false };
  if (p.accept('SET', 'MASKING', 'POLICY'))
    return { kind: 'masking', masking: maskingUse(p), force: p.accept('FORCE') };
  p.acceptPhrase(['SET DATA TYPE', 'TYPE']);
  return { kind: 'type', type: typeName(p), collation: p.after('COLLATE', stringValue) };
}
