/** Writes a column of dates, times or timestamps as text, in SQL. `types/temporal` does the same for one value. */

import { joinSql, quote, type Sql, sql } from '../../../engine/sql.js';
import type { DataType } from '../../../types/data-type.js';
import { type Element, outputTokens, type Token } from '../../../types/temporal/model.js';
import { formatTemporal, fractionDigits, outputFormat } from '../../../types/temporal/output.js';
import type { Value } from '../../../types/value.js';
import { once } from '../once.js';
import { computed, isConstant, type Site, type Typed, typed } from '../typed.js';
import { MINUTE, offsetIn, timestampSql } from './calendar.js';
import { holding, type Int, plus, times } from './integers.js';
import { type Moment, momentOf, nanosOfSecond } from './moment.js';

/** The elements that strftime and strptime have. */
const DIRECTIVES: Readonly<Partial<Record<Element, string>>> = {
  YYYY: '%Y',
  YY: '%y',
  Y: '%-y',
  MMMM: '%B',
  MON: '%b',
  MM: '%m',
  MO: '%-m',
  DD: '%d',
  D: '%-d',
  DY: '%a',
  HH24: '%H',
  H24: '%-H',
  HH12: '%I',
  H12: '%-I',
  MI: '%M',
  ME: '%-M',
  SS: '%S',
  S: '%-S',
  AM: '%p',
};

const FRACTION_DIRECTIVES: Readonly<Record<number, string>> = { 3: '%g', 6: '%f' };

export function directiveOf(token: Exclude<Token, { kind: 'fraction' }>): string | undefined {
  return token.kind === 'literal' ? token.text.replaceAll('%', '%%') : DIRECTIVES[token.element];
}

const OFFSET_PATTERNS: Readonly<Partial<Record<Element, string>>> = { 'TZH:TZM': '%H:%M', TZHTZM: '%H%M', TZH: '%H' };

/** `shift` is the offset in microseconds, whose size is written as a time of day. */
function offsetSql(shift: Int, pattern: string): Sql {
  const signed = (sign: string): Sql => sql`strftime(make_timestamp(abs(${shift})), ${quote(sign + pattern)})`;
  return sql`CASE WHEN ${shift} = 0 THEN 'Z' WHEN ${shift} < 0 THEN ${signed('-')} ELSE ${signed('+')} END`;
}

/** A token as part of a strftime pattern, or else as SQL of its own. */
type Piece = { readonly pattern: string } | { readonly sql: Sql };

function pieceOf(token: Token, moment: Moment, shift: Int, type: DataType): Piece | undefined {
  if (token.kind === 'fraction') {
    const digits = token.digits ?? fractionDigits(type);
    const pattern = FRACTION_DIRECTIVES[digits];
    const nanos = sql`lpad(CAST(${nanosOfSecond(moment)} AS VARCHAR), 9, '0')`;
    return pattern === undefined ? { sql: sql`left(${nanos}, ${digits})` } : { pattern };
  }
  const offsetPattern = token.kind === 'element' && OFFSET_PATTERNS[token.element];
  if (offsetPattern) return { sql: offsetSql(shift, offsetPattern) };
  const pattern = directiveOf(token);
  return pattern === undefined ? undefined : { pattern };
}

/** Undefined for a model with an element that only the callback writes. */
function modelSql(moment: Moment, shift: Int, type: DataType, format: string): Sql | undefined {
  const pieces: Piece[] = [];
  for (const token of outputTokens(format)) {
    const piece = pieceOf(token, moment, shift, type);
    if (!piece) return undefined;
    const last = pieces.at(-1);
    if (last && 'pattern' in last && 'pattern' in piece)
      pieces.splice(-1, 1, { pattern: last.pattern + piece.pattern });
    else pieces.push(piece);
  }
  const wall = timestampSql(plus(moment.micros, shift));
  const parts = pieces.map((piece) => ('sql' in piece ? piece : sql`strftime(${wall}, ${quote(piece.pattern)})`));
  // Without a field of the value itself, the text would not be NULL where the value is.
  return pieces.some((piece) => 'pattern' in piece) ? sql`(${joinSql(parts, ' || ')})` : undefined;
}

/** Without a format, the session's output format applies. The result has `type`, whose length is not checked. */
export function temporalToText(value: Typed, type: DataType, site: Site, format?: Typed): Typed {
  const { parameters } = site.env;
  const byRow = (subject: Typed): Typed =>
    computed(site, format ? [subject, format] : [subject], type, (known: Value, model?: string) =>
      formatTemporal(known, value.type, parameters, model),
    );
  if (isConstant(value) || (format && typeof format.constant !== 'string')) return byRow(value);
  const model = outputFormat(value.type, parameters, format?.constant as string | undefined);
  return once([value], ([held]) => {
    const moment = momentOf(held, site);
    const write = (shift: Int): Typed => {
      const text = modelSql(moment, shift, value.type, model);
      return text ? typed(text, type, value.nullable) : byRow(held);
    };
    return moment.zone
      ? holding(offsetIn(moment.zone, moment.micros), write)
      : write(times(moment.offset ?? 0n, MINUTE));
  });
}
