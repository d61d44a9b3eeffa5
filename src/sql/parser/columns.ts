/** Definitions of columns and constraints, and the policies attached to them. */

import type { Mutable } from '../../common/mutable.js';
import type { Identifier } from '../ast/expression.js';
import type { ColumnDefinition, Constraint, ConstraintType, Identity, MaskingUse, RowAccessUse } from '../ast/table.js';
import { BARE_FUNCTIONS, wordSet } from '../identifiers.js';
import { expression } from './expression.js';
import { columnList, objectName } from './names.js';
import { identifier, integer, isName, type Parser, stringValue } from './parser.js';
import { refuseGovernance } from './properties.js';
import { tagClause } from './tags.js';
import { typeName } from './type-name.js';

export const CONSTRAINT_TYPES: Readonly<Record<string, ConstraintType>> = {
  'PRIMARY KEY': 'primaryKey',
  UNIQUE: 'unique',
  'FOREIGN KEY': 'foreignKey',
};

const REFERENTIAL_ACTIONS = ['CASCADE', 'SET NULL', 'SET DEFAULT', 'RESTRICT', 'NO ACTION'];
const CONSTRAINT_OPTIONS = [
  ...`ENFORCED, NOT ENFORCED, DEFERRABLE, NOT DEFERRABLE, INITIALLY DEFERRED, INITIALLY IMMEDIATE, ENABLE, DISABLE,
    VALIDATE, NOVALIDATE, RELY, NORELY, MATCH FULL, MATCH SIMPLE, MATCH PARTIAL`.split(/,\s+/),
  ...REFERENTIAL_ACTIONS.flatMap((action) => [`ON UPDATE ${action}`, `ON DELETE ${action}`]),
];

/** Words that follow a column's name when it has no type. */
const UNTYPED_OPTIONS = wordSet('COMMENT MASKING PROJECTION TAG DEFAULT PRIMARY CONSTRAINT');

export function constraintOptions(p: Parser): string[] {
  const options: string[] = [];
  for (let next = p.acceptPhrase(CONSTRAINT_OPTIONS); next; next = p.acceptPhrase(CONSTRAINT_OPTIONS)) {
    options.push(next);
  }
  return options;
}

export const atConstraint = (p: Parser): boolean =>
  p.is('CONSTRAINT') || p.is('PRIMARY', 'KEY') || p.is('FOREIGN', 'KEY') || p.is('UNIQUE') || p.is('CHECK');

/** A constraint of the table or, inline, of `column`. */
export function constraint(p: Parser, column?: Identifier): Constraint {
  const start = p.token;
  const name = p.after('CONSTRAINT', identifier);
  if (p.is('CHECK')) p.refuse('CHECK constraints');
  const type = p.choose(CONSTRAINT_TYPES) ?? (column && p.is('REFERENCES') ? 'foreignKey' : p.fail());
  const columns = column ? [column] : p.tuple(identifier);
  if (type === 'foreignKey') p.expect('REFERENCES');
  const references = type === 'foreignKey' ? { table: objectName(p), columns: columnList(p) } : undefined;
  const options = constraintOptions(p);
  const comment = column ? undefined : p.after('COMMENT', stringValue);
  return { type, name, columns, references, options, comment, span: p.span(start) };
}

/** What follows MASKING POLICY. */
export function maskingUse(p: Parser): MaskingUse {
  const start = p.token;
  return { policy: objectName(p), using: p.accept('USING') ? p.tuple(identifier) : [], span: p.span(start) };
}

/** What follows ROW ACCESS POLICY. */
export function rowAccessUse(p: Parser): RowAccessUse {
  const start = p.token;
  const policy = objectName(p);
  p.expect('ON');
  return { policy, on: p.enclosed('(', ')', identifier), span: p.span(start) };
}

function identity(p: Parser): Identity {
  const result: Mutable<Identity> = { start: 1n, increment: 1n };
  if (p.accept('(')) {
    result.start = integer(p);
    p.expect(',');
    result.increment = integer(p);
    p.expect(')');
  }
  for (;;) {
    const option = p.choose({
      'START WITH': 'start',
      START: 'start',
      'INCREMENT BY': 'increment',
      INCREMENT: 'increment',
    });
    if (!option) return { ...result, ordered: p.choose({ ORDER: true, NOORDER: false }) };
    p.accept('=');
    result[option] = integer(p);
  }
}

/** A column. Its inline constraints are added to `constraints`. */
export function columnDefinition(p: Parser, constraints: Constraint[]): ColumnDefinition {
  const start = p.token;
  if (BARE_FUNCTIONS.has(start.key)) p.fail();
  const name = identifier(p);
  const type = isName(p.token) && !UNTYPED_OPTIONS.has(p.token.key) ? typeName(p) : undefined;
  const column: Mutable<Omit<ColumnDefinition, 'span'>> = { name, type, notNull: false };
  for (;;) {
    refuseGovernance(p);
    if (p.is('AS') || p.is('GENERATED')) p.refuse('virtual columns');
    const tags = tagClause(p);
    if (tags) column.tags = tags;
    else if (p.accept('NOT', 'NULL')) column.notNull = true;
    else if (p.accept('NULL')) column.notNull = false;
    else if (p.accept('COLLATE')) column.collation = p.string();
    else if (p.accept('COMMENT')) column.comment = p.string();
    else if (p.accept('DEFAULT')) column.default = p.sourced(expression);
    else if (p.acceptAny('AUTOINCREMENT', 'IDENTITY')) column.identity = identity(p);
    else if (p.acceptPhrase(['WITH MASKING POLICY', 'MASKING POLICY'])) column.masking = maskingUse(p);
    else if (atConstraint(p) || p.is('REFERENCES')) constraints.push(constraint(p, name));
    else return { ...column, span: p.span(start) };
  }
}
