/**
 * Writes syntax trees as Snowflake SQL that parses back to the same tree. A column without an alias is named after its
 * text, so it may come back under another label.
 */

export { printExpr } from './printer/expression.js';
export { printQuery } from './printer/query.js';
