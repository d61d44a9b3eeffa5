/** Primary, unique and foreign keys, which are recorded but not enforced. */

import { randomUUID } from 'node:crypto';
import type { Catalog } from '../../catalog/catalog.js';
import type { Change } from '../../catalog/change.js';
import type { Constraint, Table } from '../../catalog/objects.js';
import { nameParts } from '../../compiler/binder/names.js';
import { sameColumns } from '../../compiler/information-schema/facts.js';
import {
  alreadyExists,
  keyColumnsDiffer,
  noKeyToReference,
  noSuchConstraint,
  primaryKeyExists,
  stillReferenced,
} from '../../errors/ddl.js';
import { fail } from '../../errors/sql-error.js';
import type { Identifier } from '../../sql/ast/expression.js';
import type { ConstraintReference, Constraint as ConstraintSyntax } from '../../sql/ast/table.js';
import { quoteIfNeeded } from '../../sql/identifiers.js';
import type { Run } from '../run.js';
import { checkDistinct, columnNamed } from './columns.js';

const TYPES = { primaryKey: 'PRIMARY KEY', unique: 'UNIQUE', foreignKey: 'FOREIGN KEY' } as const;

const columnIds = (table: Table, names: readonly Identifier[]): number[] =>
  names.map((name) => columnNamed(table.columns, name).id);

const isAction = (option: string): boolean => option.startsWith('ON ') && !option.endsWith('NO ACTION');

function referencedTable(run: Run, table: Table, { table: name }: NonNullable<ConstraintSyntax['references']>): Table {
  const lookup = { action: 'CREATE TABLE', span: name.span };
  const written = nameParts(name, run.env);
  // An unqualified name is looked for beside the table that holds the key.
  const parts = written.length > 1 ? written : [...run.catalog.path(run.catalog.existing(table.parent)), ...written];
  if (run.resolver.container('table', parts, lookup).id === table.parent && parts.at(-1) === table.name) return table;
  const target = run.resolver.object('table', parts, lookup);
  run.resolver.rights.require(target, 'REFERENCES');
  return target;
}

function referenceOf(run: Run, table: Table, syntax: ConstraintSyntax): Constraint['references'] {
  if (!syntax.references) return undefined;
  const target = referencedTable(run, table, syntax.references);
  const named = columnIds(target, syntax.references.columns);
  const key = target.constraints.find(({ type, columns }) =>
    named.length ? type !== 'FOREIGN KEY' && sameColumns(columns, named) : type === 'PRIMARY KEY',
  );
  if (!key) throw noKeyToReference(quoteIfNeeded(target.name));
  if (key.columns.length !== syntax.columns.length) throw keyColumnsDiffer();
  return {
    table: target.id,
    columns: named.length ? named : key.columns,
  };
}

export function checkConstraintName(table: Table, name: string): void {
  if (table.constraints.some((constraint) => constraint.name === name)) throw alreadyExists(quoteIfNeeded(name));
}

export function addConstraint(change: Change, run: Run, table: Table, syntax: ConstraintSyntax): Table {
  // Snowflake accepts a foreign key that would act on a change, and leaves it out without a word.
  if (syntax.options.some(isAction)) return table;
  const type = TYPES[syntax.type];
  if (type === 'PRIMARY KEY' && table.constraints.some((constraint) => constraint.type === type)) {
    throw primaryKeyExists(quoteIfNeeded(table.name));
  }
  checkDistinct(
    syntax.columns.map(({ name }) => name),
    syntax.span,
  );
  const constraint: Constraint = {
    type,
    name: syntax.name?.name ?? `SYS_CONSTRAINT_${randomUUID()}`,
    columns: columnIds(table, syntax.columns),
    references: referenceOf(run, table, syntax),
    rely: syntax.options.includes('RELY'),
    comment: syntax.comment,
    createdAt: change.now,
  };
  checkConstraintName(table, constraint.name);
  return change.alter(table, { constraints: [...table.constraints, constraint] });
}

/** Adds the constraints of a CREATE. */
export function declareConstraints(change: Change, run: Run, table: Table, all: readonly ConstraintSyntax[]): Table {
  // A foreign key may reference a key of its own table that is written after it.
  const keysFirst = all.toSorted((a, b) => Number(a.type === 'foreignKey') - Number(b.type === 'foreignKey'));
  return keysFirst.reduce((current, syntax) => addConstraint(change, run, current, syntax), table);
}

export function findConstraint(table: Table, reference: ConstraintReference): Constraint {
  if ('name' in reference) {
    const { name } = reference.name;
    return (
      table.constraints.find((constraint) => constraint.name === name) ?? fail(noSuchConstraint(quoteIfNeeded(name)))
    );
  }
  const type = TYPES[reference.type];
  const columns = columnIds(table, reference.columns);
  const matches = (constraint: Constraint): boolean =>
    constraint.type === type && (!columns.length || sameColumns(constraint.columns, columns));
  return table.constraints.find(matches) ?? fail(noSuchConstraint(type));
}

/** Every foreign key of a live table, with that table. */
export function foreignKeys(catalog: Catalog): { readonly table: Table; readonly key: Constraint }[] {
  return [...catalog.all()].flatMap((table) =>
    table.kind === 'table'
      ? table.constraints.filter((key) => key.references && catalog.isLive(table)).map((key) => ({ table, key }))
      : [],
  );
}

function removeConstraint(change: Change, table: Table, constraint: Constraint): Table {
  return change.alter(table, { constraints: change.latest(table).constraints.filter((other) => other !== constraint) });
}

/** Drops a constraint, and with it the foreign keys that reference it, unless that is restricted. */
export function dropConstraint(change: Change, table: Table, constraint: Constraint, restrict: boolean): Table {
  const dependants = foreignKeys(change.catalog).filter(
    ({ key: { references } }) =>
      !constraint.references && references?.table === table.id && sameColumns(references.columns, constraint.columns),
  );
  if (restrict && dependants.length) throw stillReferenced(quoteIfNeeded(constraint.name));
  for (const dependant of dependants) removeConstraint(change, dependant.table, dependant.key);
  return removeConstraint(change, table, constraint);
}
