/** Errors in what a query's names, calls and clauses mean. */

import { compilationError, compilationErrorAt, type Span, SqlError } from './sql-error.js';

export const invalidIdentifier = (name: string, span: Span): SqlError =>
  compilationErrorAt('000904', '42000', `invalid identifier '${name}'`, span);

export const ambiguousColumn = (name: string, span: Span): SqlError =>
  compilationError('002028', '42601', `ambiguous column name '${name}'`, span);

export const unknownQualifier = (name: string, span: Span): SqlError =>
  compilationError('002003', '42S02', `Object '${name}' does not exist or not authorized.`, span);

export const duplicateAlias = (name: string, span: Span): SqlError =>
  compilationError('002027', '42601', `duplicate alias '${name}'`, span);

export const unknownStarColumn = (name: string, span: Span): SqlError =>
  compilationError('002091', '42601', `column '${name}' does not exist`, span);

export const noColumnsSelected = (span: Span): SqlError =>
  compilationError('001080', '42601', 'SELECT with no columns', span);

export const misplaced = (what: string, span: Span): SqlError =>
  compilationErrorAt('002016', '22000', `${what} is not allowed here.`, span);

export const bindNotSet = (name: string, span: Span): SqlError =>
  compilationErrorAt('002049', '42601', `Bind variable ${name} not set.`, span);

export const variableNotSet = (name: string, span: Span): SqlError =>
  compilationErrorAt('002211', '02000', `Session variable '$${name}' does not exist`, span);

export const unknownFunction = (name: string, span: Span): SqlError =>
  compilationError('002140', '42601', `Unknown function ${name}.`, span);

export const unknownUserFunction = (name: string, span: Span): SqlError =>
  compilationError('002141', '42601', `Unknown user-defined function ${name}.`, span);

export const unknownTableFunction = (name: string, span: Span): SqlError =>
  compilationError('002142', '42601', `Unknown table function ${name}`, span);

export const invalidArgumentTypes = (name: string, types: readonly string[], span: Span): SqlError =>
  compilationErrorAt('001044', '42P13', `Invalid argument types for function '${name}': (${types.join(', ')})`, span);

export const notEnoughArguments = (call: string, expected: number, got: number, span: Span): SqlError =>
  compilationErrorAt(
    '000938',
    '22023',
    `not enough arguments for function [${call}], expected ${expected}, got ${got}`,
    span,
  );

export const tooManyArguments = (call: string, expected: number, got: number, span: Span): SqlError =>
  compilationErrorAt(
    '000939',
    '22023',
    `too many arguments for function [${call}] expected ${expected}, got ${got}`,
    span,
  );

export const unmatchedNamedArguments = (names: readonly string[], name: string, span: Span): SqlError =>
  compilationErrorAt(
    '001044',
    '42P13',
    `named arguments [${names.join(', ')}] do not match any signature for function ${name}`,
    span,
  );

/** A call needs the value of its argument at `index`. The binder may yet find it, or else names the argument. */
export class ConstantNeeded extends SqlError {
  constructor(
    readonly index: number,
    error: SqlError,
  ) {
    super(error);
  }

  found(expr: string): ConstantNeeded {
    return new ConstantNeeded(this.index, new SqlError({ ...this, message: `${this.message}, found '${expr}'` }));
  }
}

/** Most functions count `position` from 1; one that does not also gives the argument's index. */
export const argumentNotConstant = (position: number, name: string, span: Span, index = position - 1): ConstantNeeded =>
  new ConstantNeeded(
    index,
    compilationError('001015', '22023', `argument ${position} to function ${name} needs to be constant`, span),
  );

export const modifierNotAllowed = (modifier: string, name: string, span: Span): SqlError =>
  compilationError(
    { DISTINCT: '001014', 'WITHIN GROUP': '002070' }[modifier] ?? '002069',
    '42601',
    `Function ${name} does not support ${modifier}.`,
    span,
  );

export const invalidPredicate = (type: string, expr: string, span: Span): SqlError =>
  compilationError('002034', '22000', `Invalid data type [${type}] for predicate [${expr}]`, span);

export const aggregateNotAllowed = (clause: string, call: string, span: Span): SqlError =>
  compilationError('002035', '42601', `Invalid aggregate function in ${clause} clause [${call}]`, span);

export const nestedAggregate = (inner: string, outer: string, span: Span): SqlError =>
  compilationError('002082', '42601', `Aggregate functions cannot be nested: [${inner}] nested in [${outer}]`, span);

export const notGrouped = (column: string, span: Span): SqlError =>
  compilationErrorAt(
    '001104',
    '42601',
    `'${column}' in select clause is neither an aggregate nor in the group by clause.`,
    span,
  );

export const invalidGroupBy = (expr: string, span: Span): SqlError =>
  compilationError('000979', '42601', `[${expr}] is not a valid group by expression`, span);

export const invalidOrderBy = (expr: string, span: Span): SqlError =>
  compilationError('002024', '42601', `[${expr}] is not a valid order by expression`, span);

export const tooManyGroupingSets = (limit: number, span: Span): SqlError =>
  compilationError('002083', '42601', `GROUP BY has more than ${limit} grouping sets.`, span);

export const windowNotAllowed = (call: string, span: Span): SqlError =>
  compilationError(
    '002036',
    '42601',
    `Window function [${call}] appears outside of SELECT, QUALIFY, and ORDER BY clauses.`,
    span,
  );

export const nestedWindow = (inner: string, span: Span): SqlError =>
  compilationError(
    '002062',
    '42601',
    `Window function [${inner}] may not be nested inside another window function.`,
    span,
  );

export const windowInAggregate = (inner: string, span: Span): SqlError =>
  compilationError('002063', '42601', `Window function [${inner}] may not appear inside an aggregate function.`, span);

export const windowRequired = (call: string, span: Span): SqlError =>
  compilationError('002064', '42601', `Missing window specification for function [${call}].`, span);

export const notAWindowFunction = (name: string, span: Span): SqlError =>
  compilationError('002060', '42601', `Invalid function type [${name}] for window function.`, span);

export const windowOrderRequired = (name: string, span: Span): SqlError =>
  compilationError(
    '002061',
    '42601',
    `Window function type [${name}] requires ORDER BY in window specification.`,
    span,
  );

export const invalidWindowFrame = (detail: string, span: Span): SqlError =>
  compilationErrorAt('002303', '0A000', detail, span);

export const frameWithoutOrder = (span: Span): SqlError =>
  compilationErrorAt('002305', '42601', 'Window frame requires an ORDER BY clause.', span);

export const invalidCondition = (type: string, expr: string, span: Span): SqlError =>
  compilationError(
    '001038',
    '22023',
    `Can not convert parameter '${expr}' of type [${type}] into expected type [BOOLEAN]`,
    span,
  );

export const qualifyWithoutWindow = (span: Span): SqlError =>
  compilationErrorAt('000992', '42601', 'found QUALIFY clause but no window function.', span);

export const setOperationWidth = (expected: number, got: number, branch: number, span: Span): SqlError =>
  compilationError(
    '001789',
    '42601',
    `invalid number of result columns for set operator input branches, expected ${expected}, got ${got} in branch ${branch}`,
    span,
  );

export const recursiveUnion = (span: Span): SqlError =>
  compilationError('001102', '42601', 'UNION not yet supported within a Recursive CTE', span);

export const unevenValues = (span: Span): SqlError =>
  compilationError('002012', '22000', 'Invalid number of columns in VALUES clause', span);

export const columnListWidth = (name: string, span: Span): SqlError =>
  compilationError(
    '001087',
    '42601',
    `Mismatch between number of columns produced by '${name}' and the number of aliases specified.`,
    span,
  );

export const invalidRowCount = (text: string, span: Span): SqlError =>
  compilationError('002010', '2201W', `Invalid row count '${text}' in limit clause`, span);

export const invalidSample = (detail: string, span: Span): SqlError =>
  compilationError('002029', '22023', `Sampling ${detail}`, span);

export const invalidJoin = (detail: string, span: Span): SqlError => compilationError('010002', '42601', detail, span);

export const invalidMatchSkip = (symbol: string): SqlError =>
  new SqlError({
    code: '100050',
    sqlState: '22023',
    message: `AFTER MATCH SKIP found no row of symbol ${symbol} after the first row of the match.`,
  });

export const starOutsideSelect = (span: Span): SqlError =>
  compilationError('002016', '22000', 'Use of * as a function argument is only allowed in the SELECT clause.', span);

export const staleView = (name: string, declared: number, produced: number, span: Span): SqlError =>
  compilationError(
    '002057',
    '42601',
    `View definition for '${name}' declared ${declared} column(s), but view query produces ${produced} column(s).`,
    span,
  );

export const viewExpansionFailed = (name: string, cause: SqlError, span: Span): SqlError =>
  compilationError('002037', '42601', `Failure during expansion of view '${name}': ${cause.message}`, span);

export const definitionCycle = (name: string, span: Span): SqlError =>
  compilationError('090222', '42601', `Detected a cycle in the definition of '${name}'.`, span);

export const returnTypeMismatch = (declared: string, actual: string, column?: string): SqlError =>
  compilationError(
    '090209',
    '42601',
    `Declared return type '${declared}'${column ? ` for column '${column}'` : ''} is incompatible with actual return type '${actual}'`,
  );

export const returnWidthMismatch = (): SqlError =>
  compilationError(
    '090210',
    '42601',
    'Mismatch between declared return signature column count and actual column count',
  );

export const unpivotTypeConflict = (column: string, span: Span): SqlError =>
  compilationError(
    '001090',
    '22000',
    `The type of column '${column}' conflicts with the type of other columns in the UNPIVOT list.`,
    span,
  );

export const unsupportedSubquery = (span: Span): SqlError =>
  compilationError('002031', '42601', 'Unsupported subquery type cannot be evaluated', span);
