/** Errors of CREATE, ALTER and DROP. Names are given as SQL would write them. */

import { compilationError, inlineCompilationError, type Span, SqlError } from './sql-error.js';

export const alreadyExists = (name: string): SqlError =>
  compilationError('002002', '42710', `Object '${name}' already exists.`);

export const existsAsOther = (name: string, keyword: string): SqlError =>
  compilationError('001998', '42710', `Object '${name}' already exists as ${keyword}`);

export const existsUnseen = (title: string, name: string): SqlError =>
  compilationError(
    '003041',
    '42710',
    `${title} '${name}' already exists, but current role has no privileges on it. If this is unexpected and you ` +
      'cannot resolve this problem, contact your system administrator. ACCOUNTADMIN role may be required to manage ' +
      'the privileges on the object.',
  );

export const wrongObjectType = (found: string, specified: string): SqlError =>
  inlineCompilationError('002203', '02000', `Object found is of type '${found}', not specified type '${specified}'.`);

export const ambiguousOverload = (keyword: string, name: string): SqlError =>
  compilationError(
    '000949',
    '42723',
    `Cannot overload ${keyword} '${name}' as it would cause ambiguous ${keyword} overloading.`,
  );

export const signatureRequired = (keyword: string, name: string): SqlError =>
  new SqlError({
    code: '090208',
    sqlState: '42601',
    message: `Argument types of ${keyword.toLowerCase()} '${name}' must be specified.`,
  });

export const nothingToRestore = (title: string, name: string): SqlError =>
  new SqlError({ code: '090025', sqlState: '02000', message: `${title} ${name} did not exist or was purged.` });

export const invalidOperation = (detail: string, span?: Span): SqlError =>
  compilationError('000002', '42601', detail, span);

export const invalidProperty = (name: string, keyword: string, span: Span): SqlError =>
  compilationError('001420', '22023', `invalid property '${name}' for '${keyword}'`, span);

export const invalidPropertyValue = (name: string, value: string, span?: Span): SqlError =>
  compilationError('001422', '22023', `invalid value '${value}' for property '${name}'`, span);

export const daysTooMany = (what: 'retention' | 'extension', limit: number): SqlError =>
  compilationError('001048', '22023', `Exceeds maximum allowable ${what} time (${limit}).`);

export const notForServiceUser = (property: string): SqlError =>
  new SqlError({
    code: '511503',
    sqlState: '23001',
    message: `SQL execution error: Cannot set ${property} on users with TYPE=SERVICE.`,
  });

export const invalidWarehouseState = (name: string, action: 'suspended' | 'resumed'): SqlError =>
  new SqlError({
    code: action === 'suspended' ? '090064' : '090063',
    sqlState: '22000',
    message: `Invalid state. Warehouse '${name}' cannot be ${action}${action === 'resumed' ? ' since it is not suspended' : ''}.`,
  });

export const transientToPermanent = (): SqlError =>
  inlineCompilationError('002120', '0A000', 'Transient object cannot be cloned to a permanent object.');

export const temporaryToPermanent = (): SqlError =>
  inlineCompilationError(
    '002119',
    '0A000',
    'Temp table cannot be cloned to a permanent table; clone to a transient table instead.',
  );

export const duplicateColumn = (name: string, span?: Span): SqlError =>
  compilationError('002025', '42S21', `duplicate column name '${name}'`, span);

export const missingColumnSpecification = (span: Span): SqlError =>
  compilationError('002022', '42601', 'Missing column specification', span);

export const invalidColumnList = (span: Span): SqlError =>
  compilationError('002026', '42601', 'Invalid column definition list', span);

export const columnExists = (name: string, span: Span): SqlError =>
  compilationError('001430', '42601', `column '${name}' already exists`, span);

export const noSuchColumn = (name: string, span: Span): SqlError =>
  compilationError('001431', '42601', `column '${name}' does not exist`, span);

export const onlyColumn = (): SqlError => compilationError('001432', '42601', 'cannot drop all the columns of a table');

export const columnInKey = (column: string, key: string): SqlError =>
  compilationError('001433', '42601', `cannot drop column '${column}' which belongs to ${key}`);

export const defaultTypeMismatch = (column: string, span: Span): SqlError =>
  compilationError('002262', '22000', `Default value data type does not match data type for column ${column}`, span);

export const defaultOnBinary = (span: Span): SqlError =>
  inlineCompilationError('002260', '22000', "Default values are not allowed on 'BINARY' columns.", span);

export const invalidDefault = (text: string, span: Span): SqlError =>
  compilationError('002263', '22000', `Invalid column default expression [${text}]`, span);

export const backfilledDefault = (column: string): SqlError =>
  inlineCompilationError(
    '002264',
    '22000',
    `Dropping default value is not allowed for column '${column}' because the column was added after the table was created.`,
  );

export const cannotChangeType = (column: string, from: string, to: string, reason?: string): SqlError =>
  inlineCompilationError(
    '002108',
    '22000',
    `cannot change column ${column} from type ${from} to ${to}${reason ? ` because ${reason}.` : ''}`,
  );

export const columnHasNulls = (column: string): SqlError =>
  compilationError('001471', '42601', `Column '${column}' contains null values. Not null constraint cannot be added.`);

export const notNullNeedsDefault = (column: string, table: string): SqlError =>
  inlineCompilationError(
    '002200',
    '22023',
    `Non-nullable column '${column}' cannot be added to non-empty table '${table}' unless it has a non-null default value.`,
  );

export const defaultNotConstant = (column: string, table: string): SqlError =>
  inlineCompilationError(
    '002266',
    '22000',
    `Cannot add column '${column}' with non-constant default to non-empty table '${table}'.`,
  );

export const primaryKeyExists = (table: string): SqlError =>
  compilationError('001434', '42601', `primary key already exists for table '${table}'`);

export const noSuchConstraint = (name: string): SqlError =>
  compilationError('001450', '42601', `constraint '${name}' does not exist`);

export const noKeyToReference = (table: string): SqlError =>
  compilationError('001436', '42830', `Table '${table}' does not have a matching primary or unique key.`);

export const keyColumnsDiffer = (): SqlError =>
  compilationError('001437', '42830', 'Primary key and foreign key columns do not match.');

export const stillReferenced = (name: string): SqlError =>
  compilationError('001438', '2BP01', `Cannot drop '${name}' because a foreign key references it.`);

const NOT_MATERIALIZABLE = {
  join: ['002212', '42601', 'More than one table referenced in the view definition'],
  having: ['002222', '42601', 'HAVING not allowed in view definition.'],
  limit: ['002223', '42601', 'LIMIT not allowed in view definition.'],
  setOperation: ['002235', '0A000', 'Set operators not allowed in view definition.'],
  orderBy: ['002239', '0A000', 'ORDER BY not allowed in view definition.'],
} as const;

export function invalidMaterializedView(construct: keyof typeof NOT_MATERIALIZABLE, span: Span): SqlError {
  const [code, sqlState, reason] = NOT_MATERIALIZABLE[construct];
  return compilationError(code, sqlState, `Invalid materialized view definition. ${reason}`, span);
}

export const missingOptions = (names: readonly string[], span?: Span): SqlError =>
  compilationError('002029', '42601', `Missing option(s): [${names.join(', ')}]`, span);
