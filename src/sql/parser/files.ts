/** PUT, GET, LIST, REMOVE, COPY, and stages where a table could stand. */

import type { Property } from '../ast/ddl.js';
import type { Expr } from '../ast/expression.js';
import type { DirectoryTable, FileStatement, StagedFiles } from '../ast/files.js';
import type { Token } from '../lexer.js';
import { expression } from './expression.js';
import { selectAllFrom, tableAlias, tableName } from './from.js';
import { atPlaceholder, columnList, ifExists, objectName, stringLiteral, stringOrPlaceholder } from './names.js';
import { isString, type Parser } from './parser.js';
import { addProperty, flag, properties, propertyValue } from './properties.js';
import { query } from './query.js';

const LOCATION_TEXT = /^(?:'|\$\$)(?:@|\w+:\/\/)/;

export const atLocation = (p: Parser): boolean =>
  p.token.kind === 'location' || (isString(p.token) && LOCATION_TEXT.test(p.source(p.token)));

const location = (p: Parser): Expr =>
  p.token.kind === 'location' ? stringLiteral(p, p.token, p.source(p.advance())) : stringOrPlaceholder(p);

const localUrl = (p: Parser): string => (p.token.kind === 'location' ? p.source(p.advance()) : p.string());

export function transferFiles(p: Parser): FileStatement {
  const start = p.advance();
  const ends =
    start.key === 'PUT'
      ? ({ kind: 'putFiles', local: localUrl(p), location: location(p) } as const)
      : ({ kind: 'getFiles', location: location(p), local: localUrl(p) } as const);
  return { ...ends, options: properties(p), span: p.span(start) };
}

export function listFiles(p: Parser): FileStatement {
  const start = p.advance();
  const kind = start.key === 'LIST' || start.key === 'LS' ? 'listFiles' : 'removeFiles';
  return { kind, location: location(p), options: properties(p), span: p.span(start) };
}

function namedOption(p: Parser): Property {
  const start = p.token;
  const name = p.anyName();
  p.expect('=>');
  return { name, value: propertyValue(p), span: p.span(start) };
}

export function stagedFiles(p: Parser): StagedFiles {
  const start = p.token;
  const place = location(p);
  const options = p.is('(') ? p.enclosed('(', ')', namedOption) : [];
  return { kind: 'stagedFiles', location: place, options, alias: tableAlias(p), span: p.span(start) };
}

export function directoryTable(p: Parser): DirectoryTable {
  const start = p.advance();
  return { kind: 'directory', location: p.parenthesized(location), alias: tableAlias(p), span: p.span(start) };
}

/** HEADER alone means `HEADER = TRUE`. */
function copyOptions(p: Parser): Property[] {
  const options = properties(p);
  const start = p.token;
  if (!p.accept('HEADER')) return options;
  for (const option of [flag(p, start, 'HEADER'), ...properties(p)]) addProperty(options, option);
  return options;
}

function loadSource(p: Parser) {
  const start = p.token;
  if (p.is('(')) return p.parenthesized(query);
  return { kind: 'stagedFiles', location: location(p), options: [], span: p.span(start) } as const;
}

function unloadSource(p: Parser) {
  const start = p.token;
  if (p.is('(')) return p.parenthesized(query);
  return selectAllFrom({ kind: 'table', name: tableName(p), span: p.span(start) });
}

export function copy(p: Parser): FileStatement {
  const start = p.advance();
  const ofFiles = p.accept('FILES');
  p.expect('INTO');
  if (!ofFiles && !atLocation(p) && !atPlaceholder(p.token)) {
    const target = { table: objectName(p), columns: columnList(p), source: p.after('FROM', loadSource) };
    return { kind: 'copyIntoTable', ...target, options: copyOptions(p), span: p.span(start) };
  }
  const place = location(p);
  p.expect('FROM');
  if (ofFiles) {
    if (p.is('(')) p.refuse('COPY FILES from a query');
    return { kind: 'copyFiles', location: place, source: location(p), options: properties(p), span: p.span(start) };
  }
  const source = unloadSource(p);
  const early = properties(p);
  const partitionBy = p.after('PARTITION BY', expression);
  const options = [...early, ...copyOptions(p)];
  return { kind: 'copyIntoLocation', location: place, query: source, partitionBy, options, span: p.span(start) };
}

/** What follows `EXECUTE IMMEDIATE FROM`. */
export function executeFile(p: Parser, start: Token): FileStatement {
  const place = location(p);
  if (p.is('USING') || p.is('DRY_RUN')) p.refuse('EXECUTE IMMEDIATE FROM with a Jinja template');
  return { kind: 'executeFile', location: place, span: p.span(start) };
}

/** What follows `ALTER STAGE`, if it is a REFRESH. */
export const refreshStage = (p: Parser, start: Token): FileStatement | undefined =>
  p.attempt(() => {
    const stage = { ifExists: ifExists(p), name: objectName(p) };
    if (!p.accept('REFRESH')) return undefined;
    return { kind: 'refreshStage', ...stage, options: properties(p), span: p.span(start) };
  });
