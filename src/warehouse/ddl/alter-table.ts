/** The actions of ALTER TABLE and ALTER VIEW that concern columns and constraints. */

import type { Change } from '../../catalog/change.js';
import type { Constraint, Table, View } from '../../catalog/objects.js';
import { doesNotExist } from '../../errors/catalog.js';
import { alreadyExists, invalidOperation, noSuchColumn } from '../../errors/ddl.js';
import { unreachable } from '../../errors/sql-error.js';
import type { TableAction } from '../../sql/ast/table.js';
import { formatName, quoteIfNeeded } from '../../sql/identifiers.js';
import { Protection, policiesAfterRename, policyKindOf } from '../policies/attach.js';
import type { Run } from '../run.js';
import { addColumn, changeColumn, columnSite, dropColumn, replaceColumn } from './alter-columns.js';
import { columnNamed } from './columns.js';
import { addConstraint, checkConstraintName, dropConstraint, findConstraint } from './constraints.js';
import { tagsAfterRename } from './tags.js';

const RESHAPING = ['addColumn', 'dropColumn', 'renameColumn', 'addConstraint'];

const amend = (change: Change, table: Table, constraint: Constraint, fields: Partial<Constraint>): Table =>
  change.alter(table, {
    constraints: table.constraints.map((other) => (other === constraint ? { ...constraint, ...fields } : other)),
  });

export function alterTable(change: Change, run: Run, table: Table, action: TableAction): Table {
  if (table.dynamic && RESHAPING.includes(action.kind)) {
    throw invalidOperation('The columns of a dynamic table can be changed only by replacing it.', action.span);
  }
  const site = columnSite(change, run, table);
  const find = (name: string) => table.columns.find((column) => column.name === name);
  switch (action.kind) {
    case 'addColumn':
      return action.ifNotExists && find(action.column.name.name) ? table : addColumn(site, table, action.column);
    case 'dropColumn': {
      const column = find(action.column.name);
      if (!column && !action.ifExists) throw noSuchColumn(quoteIfNeeded(action.column.name), action.span);
      return column ? dropColumn(change, table, column) : table;
    }
    case 'renameColumn': {
      const column = find(action.column.name);
      if (!column) throw doesNotExist('Object', quoteIfNeeded(action.column.name), action.span);
      if (find(action.to.name)) throw alreadyExists(formatName([table.name, action.to.name]));
      change.update(table, {
        policies: policiesAfterRename(table, column.name, action.to.name),
        tags: tagsAfterRename(table, column.name, action.to.name),
      });
      return replaceColumn(change, table, { ...column, name: action.to.name });
    }
    case 'alterColumn':
      if (action.change.kind === 'masking') return new Protection(change, run, table).alter(action);
      return replaceColumn(
        change,
        table,
        changeColumn(site, table, columnNamed(table.columns, action.column), action.change),
      );
    case 'addConstraint':
      return addConstraint(change, run, table, action.constraint);
    case 'dropConstraint':
      return dropConstraint(change, table, findConstraint(table, action.constraint), action.behavior === 'restrict');
    case 'renameConstraint':
      checkConstraintName(table, action.to.name);
      return amend(change, table, findConstraint(table, action), { name: action.to.name });
    case 'alterConstraint': {
      const constraint = findConstraint(table, action.constraint);
      const rely = action.options.includes('RELY') || (constraint.rely && !action.options.includes('NORELY'));
      return amend(change, table, constraint, { rely });
    }
    case 'addRowAccess':
    case 'dropRowAccess':
      return new Protection(change, run, table).alter(action);
    default:
      return unreachable(action);
  }
}

export function alterView(change: Change, run: Run, view: View, action: TableAction): View {
  if (policyKindOf(action)) return new Protection(change, run, view).alter(action);
  if (action.kind !== 'alterColumn' || action.change.kind !== 'comment') {
    throw invalidOperation('The columns of a view can be changed only by replacing it.', action.span);
  }
  const target = columnNamed(view.columns, action.column);
  const { comment } = action.change;
  return change.alter(view, {
    columns: view.columns.map((column) => (column === target ? { ...column, comment } : column)),
  });
}
