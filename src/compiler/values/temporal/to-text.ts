/** Writes a column of dates, times or timestamps as text, in SQL. `types/temporal` does the same for one value. */

import { joinSql, quote, type Sql, type SqlPart, sql } from '../../../engine/sql.js';
import { type DataType, INTEGER, VARCHAR } from '../../../types/data-type.js';
import { type Element, FIELDS, outputTokens, type Token } from '../../../types/temporal/model.js';
import { formatTemporal, fractionDigits, outputFormat } from '../../../types/temporal/output.js';
import type { Value } from '../../../types/value.js';
import { once } from '../once.js';
import { computed, isConstant, type Site, type Typed, typed } from '../typed.js';
import { timestampSql } from './calendar.js';
import { type Moment, momentOf, nanosOfSecond, offsetOf, wallClockOf } from './moment.js';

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

const padded = (digits: SqlPart, width: number): Sql => sql`lpad(CAST(${digits} AS VARCHAR), ${width}, '0')`;

function offsetSql(moment: Moment, element: Element): Sql {
  return once([typed(sql`${offsetOf(moment)}`, INTEGER)], ([offset]) => {
    const hours = sql`if(${offset} < 0, '-', '+') || ${padded(sql`abs(${offset}) // 60`, 2)}`;
    const minutes = [quote(element === 'TZH:TZM' ? ':' : ''), padded(sql`abs(${offset}) % 60`, 2)];
    const text = joinSql(element === 'TZH' ? [hours] : [hours, ...minutes], ' || ');
    return typed(sql`if(${offset} = 0, 'Z', ${text})`, VARCHAR);
  }).sql;
}

/** A token as part of a strftime pattern, or else as SQL of its own. */
type Piece = { readonly pattern: string } | { readonly sql: Sql };

function pieceOf(token: Token, moment: Moment, type: DataType): Piece | undefined {
  if (token.kind === 'fraction') {
    const digits = token.digits ?? fractionDigits(type);
    const pattern = FRACTION_DIRECTIVES[digits];
    return pattern === undefined ? { sql: sql`left(${padded(nanosOfSecond(moment), 9)}, ${digits})` } : { pattern };
  }
  if (token.kind === 'element' && FIELDS[token.element] === 'offset') return { sql: offsetSql(moment, token.element) };
  const pattern = directiveOf(token);
  return pattern === undefined ? undefined : { pattern };
}

/** Undefined for a model with an element that only the callback writes. */
function modelSql(value: Typed, format: string, site: Site): Sql | undefined {
  const moment = momentOf(value, site);
  const pieces: Piece[] = [];
  for (const token of outputTokens(format)) {
    const piece = pieceOf(token, moment, value.type);
    if (!piece) return undefined;
    const last = pieces.at(-1);
    if (last && 'pattern' in last && 'pattern' in piece)
      pieces.splice(-1, 1, { pattern: last.pattern + piece.pattern });
    else pieces.push(piece);
  }
  const wall = timestampSql(wallClockOf(moment));
  const parts = pieces.map((piece) => ('sql' in piece ? piece : sql`strftime(${wall}, ${quote(piece.pattern)})`));
  return parts.length > 0 ? sql`(${joinSql(parts, ' || ')})` : undefined;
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
    const text = modelSql(held, model, site);
    return text ? typed(text, type, value.nullable) : byRow(held);
  });
}
