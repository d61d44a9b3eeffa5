/** Writes a column of dates, times or timestamps as text, in SQL. `types/temporal` does the same for one value. */

import { joinSql, quote, type Sql, sql } from '../../../engine/sql.js';
import { type DataType, VARCHAR } from '../../../types/data-type.js';
import { type Element, type Token, tokenize } from '../../../types/temporal/model.js';
import { formatTemporal, outputFormat } from '../../../types/temporal/output.js';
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

const FRACTION_DIRECTIVES: Readonly<Record<number, string>> = { 0: '', 3: '%g', 6: '%f' };

export function directiveOf(token: Token): string | undefined {
  if (token.kind === 'literal') return token.text.replaceAll('%', '%%');
  return token.kind === 'element' ? DIRECTIVES[token.element] : FRACTION_DIRECTIVES[token.digits];
}

const padded = (digits: Sql, width: number): Sql => sql`lpad(CAST(${digits} AS VARCHAR), ${width}, '0')`;

/** A token that strftime lacks. */
function tokenSql(token: Token, moment: Moment): Sql {
  if (token.kind !== 'element') {
    return sql`left(${padded(sql`${nanosOfSecond(moment)}`, 9)}, ${token.kind === 'fraction' ? token.digits : 0})`;
  }
  if (token.element === 'P') return sql`left(strftime(${timestampSql(wallClockOf(moment))}, '%p'), 1)`;
  return once([typed(sql`${offsetOf(moment)}`, VARCHAR)], ([offset]) => {
    const minutes = padded(sql`abs(${offset}) % 60`, 2);
    if (token.element === 'TZM') return typed(minutes, VARCHAR);
    const hours = sql`if(${offset} < 0, '-', '+') || ${padded(sql`abs(${offset}) // 60`, 2)}`;
    const rest = token.element === 'TZH' ? [] : [quote(token.element === 'TZH:TZM' ? ':' : ''), minutes];
    return typed(sql`if(${offset} = 0, 'Z', ${joinSql([hours, ...rest], ' || ')})`, VARCHAR);
  }).sql;
}

function modelSql(value: Typed, format: string, site: Site): Sql {
  const moment = momentOf(value, site);
  const pieces: Sql[] = [];
  let pattern = '';
  const flush = (): void => {
    if (pattern) pieces.push(sql`strftime(${timestampSql(wallClockOf(moment))}, ${quote(pattern)})`);
    pattern = '';
  };
  for (const token of tokenize(format)) {
    const directive = directiveOf(token);
    if (directive !== undefined) {
      pattern += directive;
    } else {
      flush();
      pieces.push(tokenSql(token, moment));
    }
  }
  flush();
  return sql`(CASE WHEN ${value} IS NOT NULL THEN ${joinSql(pieces.length > 0 ? pieces : [quote('')], ' || ')} END)`;
}

/** Without a format, the session's output format applies. The result has `type`, whose length is not checked. */
export function temporalToText(value: Typed, type: DataType, site: Site, format?: Typed): Typed {
  const { parameters } = site.env;
  if (isConstant(value) || (format && typeof format.constant !== 'string')) {
    const write = (known: Value, model?: string): string => formatTemporal(known, value.type, parameters, model);
    return computed(site, format ? [value, format] : [value], type, write);
  }
  const model = outputFormat(value.type, parameters, format?.constant as string | undefined);
  return once([value], ([held]) => typed(modelSql(held, model, site), type, value.nullable));
}
