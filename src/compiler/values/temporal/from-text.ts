/** Reads a column of text as dates, times or timestamps. Rows in a plain form stay in SQL; the rest call back. */

import { EMPTY, joinSql, quote, type Sql, sql } from '../../../engine/sql.js';
import { type DataType, isTimestamp, timestampType } from '../../../types/data-type.js';
import { inputFormat, parseTemporal, tryParseTemporal } from '../../../types/temporal/input.js';
import { type Element, isAuto, type Token, tokenize } from '../../../types/temporal/model.js';
import { escapePattern } from '../../../types/temporal/reader.js';
import { once } from '../once.js';
import { computed, isConstant, type Site, type Typed, typed } from '../typed.js';
import { fromDate, fromTimestamp, MINUTE } from './calendar.js';
import { asBigint, holding, type Int, minus, truncated } from './integers.js';
import { type Moment, momentOf, onDay, placedResult, sessionZone, temporalResult, withScale } from './moment.js';
import { directiveOf } from './to-text.js';

/** Rows that pass `guard` mean to Snowflake just what DuckDB reads into `result`. */
interface PlainForm {
  readonly guard: Sql;
  readonly result: Typed;
}

/** Only days that exist in every year; 29 February is left to the callback. */
const ISO_DATE = String.raw`\d{4}-((0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)`;
const HOURS = String.raw`([01]\d|2[0-3])`;
const SIXTY = String.raw`[0-5]\d`;
const ISO_TIME = String.raw`${HOURS}:${SIXTY}:${SIXTY}(\.\d{1,9})?`;
const ISO_OFFSET = `(Z| ?[+-]${HOURS}(:?${SIXTY})?)`;
const SECOND_LENGTH = 'YYYY-MM-DD HH:MI:SS'.length;
const MICROSECOND_LENGTH = 'YYYY-MM-DD HH:MI:SS.123456'.length;

const matches = (text: Typed, pattern: string): Sql => sql`regexp_full_match(${text}, ${quote(pattern)})`;

const fromWallClock = (text: Typed, type: DataType, site: Site, wall: Moment): Typed =>
  placedResult(
    [text],
    type,
    () => sessionZone(site),
    () => withScale(wall, type),
  );

function isoSpare(text: Typed): Int {
  const present = sql`strlen(${text}) > ${MICROSECOND_LENGTH} AND regexp_matches(${text}, '\\.\\d{7}')`;
  const digits = sql`rpad(regexp_extract(${text}, '\\.\\d{6}(\\d+)', 1), 3, '0')`;
  return asBigint(sql`CASE WHEN ${present} THEN CAST(${digits} AS INTEGER) ELSE 0 END`);
}

function fromIsoWithOffset(text: Typed, type: DataType, { micros: wall, spare }: Moment): Typed {
  const instant = sql`epoch_us(CAST(replace(replace(${text}, ' +', '+'), ' -', '-') AS TIMESTAMPTZ))`;
  return holding({ sql: instant }, (micros) => {
    const offset = type.kind === 'timestamp_tz' && { offset: truncated(minus(wall, micros), MINUTE) };
    return temporalResult([text], type, () => withScale({ micros, spare, ...offset }, type));
  });
}

function detectedForms(text: Typed, type: DataType, site: Site): PlainForm[] {
  const form = (pattern: string, wall: Moment): PlainForm => ({
    guard: matches(text, pattern),
    result: fromWallClock(text, type, site, wall),
  });
  if (type.kind === 'time')
    return [form(ISO_TIME, momentOf(typed(sql`epoch_ns(CAST(${text} AS TIME_NS))`, type), site))];
  // DuckDB's casts to DATE and TIMESTAMP ignore an offset, as Snowflake's do.
  const anyOffset = `${ISO_DATE}([ T]${ISO_TIME}${ISO_OFFSET}?)?`;
  if (type.kind === 'date') {
    return [
      form(anyOffset, onDay(fromDate(sql`CAST(${text} AS DATE)`))),
      ...modelForms(text, type, 'MM/DD/YYYY', site),
    ];
  }
  const wall = { micros: fromTimestamp(sql`CAST(${text} AS TIMESTAMP)`), spare: isoSpare(text) };
  if (type.kind === 'timestamp_ntz') return [form(anyOffset, wall)];
  return [
    { guard: matches(text, `${ISO_DATE}[ T]${ISO_TIME}${ISO_OFFSET}`), result: fromIsoWithOffset(text, type, wall) },
    form(`${ISO_DATE}([ T]${ISO_TIME})?`, wall),
  ];
}

const FULL_WIDTH: Readonly<Partial<Record<Element, string>>> = {
  YYYY: String.raw`\d{4}`,
  MM: String.raw`\d\d`,
  MON: '[A-Za-z]{3}',
  DD: String.raw`\d\d`,
  HH24: HOURS,
  MI: SIXTY,
  SS: SIXTY,
};

function fullWidthPattern(token: Token): string | undefined {
  if (token.kind === 'element') return FULL_WIDTH[token.element];
  if (token.kind === 'fraction') return String.raw`\d{1,6}`;
  return /\d/.test(token.text) ? undefined : escapePattern(token.text);
}

/** Text whose every field has its full width, if the model states a whole date and only elements that strptime has. */
function modelForms(text: Typed, type: DataType, format: string, site: Site): PlainForm[] {
  const tokens = tokenize(format);
  const patterns = tokens.map(fullWidthPattern);
  if (patterns.includes(undefined) || type.kind === 'time') return [];
  const directives = tokens.map((token) => (token.kind === 'fraction' ? '%f' : directiveOf(token)));
  const fields = directives.filter((directive) => /^%\w$/.test(directive ?? '')).map((f) => (f === '%b' ? '%m' : f));
  const fractionIsLast = !fields.slice(0, -1).includes('%f');
  if (!fields.includes('%Y') || new Set(fields).size < fields.length || !fractionIsLast) return [];
  const wall = sql`try_strptime(${text}, ${quote(directives.join(''))})`;
  const guard = sql`${matches(text, patterns.join(''))} AND ${wall} IS NOT NULL`;
  return [{ guard, result: fromWallClock(text, type, site, { micros: fromTimestamp(wall), spare: 0n }) }];
}

/** The commonest form needs no pattern, which takes longer than the cast: DuckDB writes it back just as it was. */
function tryingWholeSeconds(text: Typed, type: DataType, site: Site, choose: (first: Sql) => Typed): Typed {
  const attempt = sql`CASE WHEN strlen(${text}) = ${SECOND_LENGTH} THEN TRY_CAST(${text} AS TIMESTAMP) END`;
  return once([typed(attempt, timestampType('timestamp_ntz', 0))], ([wall]) => {
    const result = fromWallClock(text, type, site, { micros: fromTimestamp(wall.sql), spare: 0n });
    return choose(sql`WHEN CAST(${wall} AS VARCHAR) = ${text} THEN ${result}`);
  });
}

/** Without a format, the session's input format applies. */
export function textToTemporal(value: Typed, type: DataType, site: Site, lenient: boolean, format?: Typed): Typed {
  const { parameters } = site.env;
  const parse = lenient ? tryParseTemporal : parseTemporal;
  const byRow = (text: Typed): Typed =>
    computed(site, format ? [text, format] : [text], type, (known: string, model?: string) =>
      parse(known, type, parameters, model),
    );
  const bind = ([text]: readonly [Typed]): Typed => {
    const model = inputFormat(type, parameters, format?.constant as string | undefined);
    const forms = isAuto(model) ? detectedForms(text, type, site) : modelForms(text, type, model, site);
    const branches = forms.map(({ guard, result }) => sql`WHEN ${guard} THEN ${result}`);
    const cases = joinSql([...branches, sql`WHEN ${text} IS NOT NULL THEN ${byRow(text)}`], ' ');
    const choose = (first: Sql): Typed => typed(sql`(CASE ${first} ${cases} END)`, type, lenient || value.nullable);
    return isAuto(model) && isTimestamp(type) ? tryingWholeSeconds(text, type, site, choose) : choose(EMPTY);
  };
  const inSql = !isConstant(value) && (!format || typeof format.constant === 'string');
  return inSql ? once([value], bind) : byRow(value);
}
