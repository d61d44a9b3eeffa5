/** The largest SQL that is accepted. Each limit is well above what Snowpark and dbt generate. */

/** Characters in one statement. */
export const MAX_STATEMENT_LENGTH = 64 * 1024 * 1024;

/** Levels of parentheses, subqueries, calls and Scripting blocks. A stack that runs out sooner gives the same error. */
export const MAX_NESTING = 1000;

/** Operators, joins or set operations in a row, each of which deepens the tree by one. */
export const MAX_CHAIN = 10_000;

/** Snowflake's own limit on the rows of VALUES and the items of any other list. */
export const MAX_LIST = 200_000;

/** Snowflake's own limit. */
export const MAX_IDENTIFIER_LENGTH = 255;
