/**
 * Evaluates each argument of a lowering once. A lowering that repeated an argument would grow exponentially as
 * calls nest, and would run a volatile one twice.
 */

import { raw, type Sql, sql } from '../../engine/sql.js';
import { isConstant, type Typed } from './typed.js';

/** NUL cannot occur in SQL text (see `quote`), so users' text cannot forge a placeholder. */
const placeholder = (slot: number): Sql => raw(`\0${slot}\0`);

/** Inside these, DuckDB would evaluate an argument once per element, swallow its errors or reject a subquery. */
const CAPTURING = /\blambda |\btry\(/;

const SUBQUERY = /\((SELECT|WITH) /;

let slotsInUse = 0;

/** Gives `build` stand-ins that it may repeat freely. They are evaluated eagerly, so never pass a CASE branch. */
export function once<const Args extends readonly (Typed | undefined)[]>(
  args: Args,
  build: (args: { readonly [K in keyof Args]: undefined extends Args[K] ? Typed | undefined : Typed }) => Typed,
): Typed {
  const first = slotsInUse;
  const held: Typed[] = [];
  const standIns = args.map((arg): Typed | undefined => {
    if (!arg || arg.simple) return arg;
    return { type: arg.type, nullable: arg.nullable, simple: true, sql: placeholder(first + held.push(arg) - 1) };
  });
  slotsInUse += held.length;
  try {
    const body = build(standIns as Parameters<typeof build>[0]);
    if (held.length === 0 || isConstant(body)) return body;
    return { type: body.type, nullable: body.nullable, sql: substitute(body.sql, held, first) };
  } finally {
    slotsInUse = first;
  }
}

function substitute(body: Sql, held: readonly Typed[], first: number): Sql {
  const pieces = body.split('\0');
  const slots = pieces.filter((_, i) => i % 2 === 1).map((slot) => Number(slot) - first);
  const uses = slots.filter((slot) => slot >= 0);
  const used = [...new Set(uses)];
  const fill = (replacement: (slot: number) => Sql): Sql =>
    raw(
      pieces
        .map((piece, i) => {
          if (i % 2 === 0) return piece;
          return Number(piece) < first ? placeholder(Number(piece)) : replacement(Number(piece) - first);
        })
        .join(''),
    );
  const argument = (slot: number): Sql => (held[slot] as Typed).sql;
  const needsBinding = used.length < uses.length || (used.length > 0 && CAPTURING.test(body));
  // A lambda's body may hold no subquery.
  if (!needsBinding || SUBQUERY.test(body)) return fill(argument);
  const parameter = (slot: number): Sql => raw(`p${first + slot}`);
  return sql`invoke(lambda ${used.map(parameter)}: ${fill(parameter)}, ${used.map(argument)})`;
}
